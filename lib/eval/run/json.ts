import { type Locale, translate } from "../../core/locale.ts";
import type { Attempt, RunResult } from "./result.ts";

export function attemptJson(attempt: Attempt, locale: Locale): object {
  return {
    ...attempt,
    reason: attempt.reason && translate(attempt.reason, locale),
    checks: attempt.checks.map((check) => ({ ...check, evidence: translate(check.evidence, locale) })),
  };
}

/** Without the diagnostics, which the layer adds to. */
export function runJson({ diagnostics: _, ...result }: RunResult, locale: Locale): object {
  const attempts = (list: readonly Attempt[]): object[] => list.map((attempt) => attemptJson(attempt, locale));
  return {
    ...result,
    tasks: result.tasks.map((task) => ({ ...task, runs: attempts(task.runs), baseline: attempts(task.baseline) })),
  };
}
