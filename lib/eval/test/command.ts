// The `test:` command of SKILL.test.yaml, which `skillz test` and `skillz check` both run.

import type { Diagnostic } from "../../core/diagnostic.ts";
import { textOf } from "../../core/files.ts";
import { findProgram } from "../../core/find-program.ts";
import type { Message } from "../../core/locale.ts";
import type { Environment } from "../../core/platform.ts";
import { runProcess } from "../../core/process.ts";
import { withoutModelKeys } from "../../model/keys.ts";
import type { Target } from "../../source/targets.ts";
import { MAX_TEST_FILE_BYTES } from "../spec/data-file.ts";
import { DataNode } from "../spec/data-node.ts";
import { parseSpec } from "../spec/spec.ts";
import { listTestFiles } from "../spec/test-files.ts";

export const TEST_MINUTES = 10;
const KEPT_BYTES = 16_000;

export interface TestCommand {
  readonly text: string;
  /** The skill's folder, where it runs. */
  readonly folder: string;
  readonly place: Pick<Diagnostic, "file" | "start">;
}

export interface ConfiguredTest {
  readonly command: TestCommand | undefined;
  /** Mistakes that keep a command from being read. */
  readonly problems: readonly Diagnostic[];
}

export function readTestCommand(target: Pick<Target, "kind" | "path">): ConfiguredTest {
  const files = listTestFiles(target);
  const source = parseSpec(files)?.source;
  if (!source) return { command: undefined, problems: [] };
  // A file that does not parse must not turn its tests off in silence.
  const file = files.get(source.file);
  const hidesCommand =
    source.problems.length > 0 && file && file.size <= MAX_TEST_FILE_BYTES && /^test *:/m.test(textOf(file));
  const problems = hidesCommand ? [...source.problems] : [];
  const node = new DataNode(source, problems).at("test");
  const text = node.given ? node.text() : undefined;
  const place = { file: source.file, start: source.locate(["test"]) };
  const command = text === undefined ? undefined : { text: withLocalPython(text), folder: target.path, place };
  return { command, problems };
}

/** One file serves a whole team, and on Windows `python3` is missing or only offers to install Python. */
export function withLocalPython(command: string, platform: NodeJS.Platform = process.platform): string {
  return platform === "win32" ? command.replace(/^\s*python3(?=\s|$)/, "python") : command;
}

/** Only a known one can be missing. Any other word that the shell does not find is a mistake, and fails. */
const RUNNER =
  /^\s*(?:\w+=\S* +)*(python[\d.]*|py|uvx?|pytest|poetry|pipx|tox|node|np[mx]|pnpm|bun|deno|(?:ba|z)?sh|bats|make|ruby|Rscript)(?:\s|$)/;

/** The program that the command starts with, where this machine lacks it. */
export function findMissingRunner({ text }: TestCommand, env: Environment): string | undefined {
  const runner = RUNNER.exec(text)?.[1];
  return runner && !findProgram(runner, env) ? runner : undefined;
}

export interface TestCommandResult {
  /** Undefined where it passed. */
  readonly failure: Diagnostic | undefined;
  /** Known only under `capture`. */
  readonly output: string;
}

export async function runTestCommand(
  { text, folder, place }: TestCommand,
  { env, capture, signal }: { readonly env: Environment; readonly capture: boolean; readonly signal: AbortSignal },
): Promise<TestCommandResult> {
  // Python would otherwise leave __pycache__ in the skill.
  const shell = { program: text, env: { ...withoutModelKeys(env), PYTHONDONTWRITEBYTECODE: "1" } };
  const limits = { signal, timeoutMs: TEST_MINUTES * 60_000, keptBytes: KEPT_BYTES };
  const { code, output, stopped } = await runProcess(shell, [], { cwd: folder, shell: true, capture, ...limits });
  if (code === 0 && !stopped) return { failure: undefined, output };
  const message: Message =
    stopped === "time"
      ? {
          en: `The test command did not end within ${TEST_MINUTES} minutes.`,
          zh: `测试命令未能在 ${TEST_MINUTES} 分钟内结束。`,
        }
      : { en: `The test command exited with code ${code}.`, zh: `测试命令以退出码 ${code} 结束。` };
  return { failure: { rule: "test-failed", severity: "error", ...place, message }, output };
}
