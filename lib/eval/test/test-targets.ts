// What `skillz test` does, once or on each change.
import { join, relative, sep } from "node:path";
import { findTestedPackages } from "../../build/test/packages.ts";
import { runUnitTests, type TestRun } from "../../build/test/run.ts";
import { refreshEditorTypes } from "../../build/types.ts";
import { PROJECT_FILE, watchedRoots, watchRoots } from "../../build/watch.ts";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { type SkillzError, toSkillzError } from "../../core/errors.ts";
import type { Environment } from "../../core/platform.ts";
import { type Executable, runProcess } from "../../core/process.ts";
import type { SkippedSkill } from "../../source/targets.ts";
import { readTestCommand, runTestCommand } from "./command.ts";

export interface TestTargetsOptions {
  readonly cwd: string;
  readonly env: Environment;
  readonly signal: AbortSignal;
  /** Keeps the runner's output for the report. Otherwise the runner prints as it goes. */
  readonly capture: boolean;
  /** Gives each package a run, and so counts, of its own. One run for all is quicker. */
  readonly separately: boolean;
}

/** Of one skill's test command. It has failed if there is a diagnostic. */
export interface TestCommandRun {
  readonly path: string;
  /** Undefined where it could not be read. */
  readonly command: string | undefined;
  readonly diagnostics: readonly Diagnostic[];
  readonly output: string;
}

export interface UnitTestReport {
  /** Each with the folders of the packages that it covered. */
  readonly runs: readonly (TestRun & { readonly paths: readonly string[] })[];
  readonly commands: readonly TestCommandRun[];
  readonly skipped: readonly SkippedSkill[];
  readonly interrupted?: (SkillzError & { readonly exitCode?: number }) | undefined;
}

export async function testTargets(word: string | undefined, options: TestTargetsOptions): Promise<UnitTestReport> {
  const { cwd, separately, signal } = options;
  const { packages, skipped } = findTestedPackages(word, cwd);
  await refreshEditorTypes(packages.map(({ workspace }) => workspace));
  const runs = [];
  for (const group of separately ? packages.map((one) => [one]) : [packages]) {
    runs.push({ paths: group.map(({ path }) => path), ...(await runUnitTests(group, options)) });
  }
  const commands: TestCommandRun[] = [];
  for (const { path } of packages) {
    const { command, problems } = readTestCommand({ kind: "folder", path });
    if (signal.aborted || (!command && problems.length === 0)) continue;
    const { failure, output = "" } = (command && (await runTestCommand(command, options))) ?? {};
    commands.push({ path, command: command?.text, diagnostics: failure ? [failure] : problems, output });
  }
  return { runs, commands, skipped, interrupted: signal.aborted ? toSkillzError(signal.reason) : undefined };
}

export interface WatchTestsOptions {
  readonly cwd: string;
  readonly signal: AbortSignal;
  /** This binary, with the flags of each run. Bun caches what it has resolved for good, so each run is a new process. */
  readonly skillz: Executable;
  /** Called when a run has ended. */
  onIdle(): void;
}

const SOURCE_FOLDERS = ["src", "assets", "references", "scripts"];

/** Other files are not watched, so that a test which writes one does not start itself again. */
function isSource(parts: readonly string[]): boolean {
  return (
    !parts.includes("dist") &&
    !parts.some((part) => part === ".venv" || part === "__pycache__") &&
    parts.some(
      (part) =>
        SOURCE_FOLDERS.includes(part) ||
        PROJECT_FILE.test(part) ||
        /\.(?:[cm]?ts|py|sh|bats)$|^SKILL\.(?:md|test\.ya?ml)$/.test(part),
    )
  );
}

/** Runs the tests now, and after each change to sources, resources or dependencies, until the signal is aborted. */
export async function watchTests(word: string | undefined, options: WatchTestsOptions): Promise<undefined> {
  const { cwd, signal, skillz, onIdle } = options;
  const { packages } = findTestedPackages(word, cwd);
  const roots = watchedRoots(packages);
  const isIgnored = (path: string): boolean => !roots.some((root) => isSource(relative(root, path).split(sep)));
  const watcher = await watchRoots(roots, isIgnored, signal);
  watcher.poll([...roots, ...packages.map(({ path }) => path)].map((folder) => join(folder, "node_modules")));
  try {
    while (!signal.aborted) {
      await runProcess(skillz, ["test", "--", ...(word === undefined ? [] : [word])], { cwd, signal });
      if (!signal.aborted) onIdle();
      await watcher.next();
    }
  } finally {
    await watcher.close();
  }
}
