// What `check`, `trigger` and `run` share.
import type { EvalObserver } from "../../lib/eval/progress.ts";
import type { Context, Flags } from "../cli/command.ts";
import { REPORT_FILE_FLAGS } from "../cli/flags.ts";
import { withProgress } from "../cli/progress.ts";

export const JUNIT_AND_HTML_FLAGS = {
  junit: REPORT_FILE_FLAGS.junit,
  html: REPORT_FILE_FLAGS.html,
} as const satisfies Flags;

export function terminalObserver(context: Context): EvalObserver {
  return { step: (step, job) => withProgress(context, step, job), warn: context.terminal.warn };
}
