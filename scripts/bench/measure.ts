import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { PROJECT } from "../project.ts";

export const BINARY = join(PROJECT, "dist/skillz");
export const NODE = Bun.which("node") ?? "node";

/** One row of the report. */
export interface Figure {
  readonly name: string;
  readonly value: number;
  /** Says what a ratio is to: `× node -e 0`. Or `ms`, `MB`. */
  readonly unit: string;
  /** The most that `value` may be. */
  readonly target?: number;
  readonly peakMegabytes?: number;
  readonly peakTarget?: number;
  readonly note?: string;
}

/** The default export of each `*.bench.ts` in this folder. It gets an empty folder that is removed afterwards. */
export type Benchmark = (folder: string) => AsyncIterable<Figure> | Iterable<Figure>;

export interface Job {
  readonly command: readonly string[];
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** Runs before each round, untimed. */
  readonly prepare?: () => void;
  /** The default is 0 alone. A job that fails otherwise stops the benchmark: it would look fast. */
  readonly exitCodes?: readonly number[];
}

export interface Timing {
  readonly milliseconds: number;
  readonly peakMegabytes: number;
}

export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "skillz-bench-")));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Inherits only the PATH. NODE_EXTRA_CA_CERTS, for one, triples Node's start-up and would flatter skillz. */
export const BARE_ENV: Readonly<Record<string, string>> = { PATH: process.env.PATH ?? "", HOME: scratchFolder() };

/** So that the next job is a first run. */
export const clearCache = (): void => rmSync(join(BARE_ENV.HOME ?? "", ".cache"), { recursive: true, force: true });

export function writeTree(folder: string, files: Readonly<Record<string, string | Uint8Array>>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** Another tool to compare with. It is no dependency of the project, since nothing else needs it. */
export function installPeer(
  folder: string,
  { name, version }: { readonly name: string; readonly version: string },
): void {
  const flags = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"];
  const npm = Bun.spawnSync(["npm", "install", ...flags, `${name}@${version}`]);
  if (!npm.success) throw new Error(`Could not install ${name}:\n${npm.stderr}`);
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

export const percentile95 = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(0.95 * values.length)] ?? Number.NaN;

export function timed(job: () => unknown): number {
  const started = performance.now();
  job();
  return performance.now() - started;
}

/** A command line that runs `command` under probe.ts. Its timing can be read once it has ended. */
export function probed(command: readonly string[]): { command: string[]; timing(): Timing } {
  const file = join(BARE_ENV.HOME ?? "", "timing.json");
  return {
    command: [process.execPath, "--no-env-file", join(import.meta.dir, "probe.ts"), file, ...command],
    timing: () => JSON.parse(readFileSync(file, "utf8")),
  };
}

export function timeOnce({ command, cwd = ".", env, prepare, exitCodes = [0] }: Job): Timing {
  prepare?.();
  const probe = probed(command);
  const run = Bun.spawnSync(probe.command, { cwd, env: { ...BARE_ENV, ...env }, stdout: "ignore" });
  if (!exitCodes.includes(run.exitCode)) throw new Error(`${command.join(" ")} exited ${run.exitCode}\n${run.stderr}`);
  return probe.timing();
}

/** Medians, with the jobs taking turns so that the machine's load falls on all alike. One round warms up. */
export function race<Name extends string>(jobs: Readonly<Record<Name, Job>>, rounds = 7): Record<Name, Timing> {
  const entries = Object.entries<Job>(jobs);
  const results = Array.from({ length: rounds + 1 }, () => entries.map(([, job]) => timeOnce(job))).slice(1);
  const timings = entries.map(([name], index) => {
    const own = results.flatMap((round) => round[index] ?? []);
    const peakMegabytes = Math.max(...own.map((timing) => timing.peakMegabytes));
    return [name, { milliseconds: median(own.map((timing) => timing.milliseconds)), peakMegabytes }];
  });
  return Object.fromEntries(timings);
}
