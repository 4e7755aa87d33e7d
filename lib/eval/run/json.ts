import { type Locale, translate } from "../../core/locale.ts";
import { diagnosticJson } from "../../report/findings.ts";
import type { Attempt, RunResult } from "./result.ts";

export function attemptJson(attempt: Attempt, locale: Locale): object {
  return {
    ...attempt,
    reason: attempt.reason && translate(attempt.reason, locale),
    checks: attempt.checks.map((check) => ({ ...check, evidence: translate(check.evidence, locale) })),
  };
}

export function runJson(result: RunResult, locale: Locale): object {
  const attempts = (list: readonly Attempt[]): object[] => list.map((attempt) => attemptJson(attempt, locale));
  return {
    ...result,
    diagnostics: result.diagnostics.map((diagnostic) => diagnosticJson(diagnostic, locale)),
    tasks: result.tasks.map((task) => ({ ...task, runs: attempts(task.runs), baseline: attempts(task.baseline) })),
  };
}
