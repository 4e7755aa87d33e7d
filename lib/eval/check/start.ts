import { join } from "node:path";
import { fileOf, filesOf, textOf } from "../../core/files.ts";
import type { Message } from "../../core/locale.ts";
import type { ProcessResult } from "../../core/process.ts";
import { BUNDLE_FILE } from "../../skill/shipping.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { WorkFolder, type WorkFolderContents } from "../sandbox/work-folder.ts";

const SECONDS = 10;

// A script exits with 1 both after its own usage message and after a crash, so this preload records a crash in a file.
const CRASH_RECORDER = `process.on("uncaughtExceptionMonitor", (error) => require("fs").writeFileSync(__dirname + "/crash", [error?.code, error].filter(Boolean).join(" ")));`;
/** Thrown by a script that has loaded, and only objects to its arguments. */
const USAGE = /^(?:ERR_PARSE_ARGS_|USER_INPUT_ERROR)|\busage\b|用法/i;
/** A script's own top-level catch can turn these into a tidy exit, but it has still not loaded. */
const BROKEN = /Cannot find (?:module|package).*|\bReferenceError\b.*|Dynamic require of.*/;

export interface StartResult extends ProcessResult {
  /** Undefined where the script has started. */
  readonly failure: Message | undefined;
}

/** Starts an unpacked skill's script with --help, far from the project and its node_modules. */
export function startScript(
  skill: NonNullable<WorkFolderContents["skill"]>,
  node: string,
  sandbox: Sandbox,
  signal: AbortSignal,
): Promise<StartResult> {
  return WorkFolder.with(
    sandbox,
    { inputs: filesOf([["record-crash.cjs", fileOf(CRASH_RECORDER)]]), skill },
    async (workFolder) => {
      const args = ["--require", "./record-crash.cjs", join(workFolder.skillsPath, skill.name, BUNDLE_FILE), "--help"];
      const finished = await workFolder.runProgram(node, args, { timeoutMs: SECONDS * 1000, signal });
      const crash = workFolder.file("crash");
      return { ...finished, failure: failureOf(finished, crash && textOf(crash)) };
    },
  );
}

function failureOf({ code, output, stopped }: ProcessResult, crash: string | undefined): Message | undefined {
  // A server that ignores --help is still running at the limit, so it has loaded.
  if (stopped || code === 0) return undefined;
  const cause = crash === undefined ? BROKEN.exec(output)?.[0] : USAGE.test(crash) ? undefined : crash.split("\n")[0];
  if (cause !== undefined)
    return { en: `The packed script crashes on load: ${cause}`, zh: `打包后的脚本在加载时崩溃：${cause}` };
  if (code > 128 && code < 160) {
    return {
      en: `The packed script was killed by signal ${code - 128}.`,
      zh: `打包后的脚本被信号 ${code - 128} 终止。`,
    };
  }
  if (output.trim() !== "") return undefined;
  return {
    en: `The packed script exits with code ${code} and says nothing.`,
    zh: `打包后的脚本以退出码 ${code} 结束，且没有任何输出。`,
  };
}
