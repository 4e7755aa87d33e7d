import { UsageError } from "../lib/core/errors.ts";
import { MAX_RUNS } from "../lib/eval/spec/runs.ts";
import type { Flags } from "./cli/command.ts";

/** Of `trigger`, `run` and `check`. */
export const REPORT_FLAGS = {
  junit: { value: "FILE", description: { en: "Also write a JUnit report", zh: "同时写出 JUnit 报告" } },
  html: { value: "FILE", description: { en: "Also write a report as one web page", zh: "同时写出单文件网页报告" } },
} as const satisfies Flags;

export function assertRuns(runs = 0): void {
  if (runs <= MAX_RUNS) return;
  const wording = { en: `--runs must be at most ${MAX_RUNS}.`, zh: `--runs 不能超过 ${MAX_RUNS}。` };
  throw new UsageError("bad_usage", wording);
}
