// Runs a command, and writes its time and peak memory to a file: probe.ts FILE COMMAND…
// A child's peak counts from that of its parent, so it must be started by a process as small as this one.
const [file = "", ...command] = process.argv.slice(2);
// Ctrl-C is how a server is stopped, and its timing must still be written.
process.on("SIGINT", () => {});
const started = performance.now();
const { exitCode, resourceUsage } = Bun.spawnSync(command, { stdio: ["inherit", "inherit", "inherit"] });
const timing = { milliseconds: performance.now() - started, peakMegabytes: resourceUsage.maxRSS / 2 ** 20 };
await Bun.write(file, JSON.stringify(timing));
process.exitCode = exitCode ?? 1;

export {};
