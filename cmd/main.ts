import { VERSION } from "../lib/core/version.ts";

const argv = process.argv.slice(2);

// Answered before anything else is loaded: installers and shims ask this often.
if (argv.length === 1 && (argv[0] === "--version" || argv[0] === "-v")) console.log(VERSION);
else {
  const { dispatch } = await import("./cli/dispatch.ts");
  const system = process.platform === "win32" ? (await import("./cli/windows.ts")).setUpWindows() : process;
  // process.exit() would cut output that a slow pipe has not taken yet.
  process.exitCode = await dispatch(argv, system);
}
