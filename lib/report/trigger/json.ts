import { diagnosticJson } from "../../core/diagnostic.ts";
import { type Locale, translate } from "../../core/locale.ts";
import type { TriggerEstimate } from "../../eval/trigger/estimate.ts";
import type { TriggerResult } from "../../eval/trigger/measure.ts";
import { NO_PROMPTS, type TriggerPlan } from "../../eval/trigger/plan.ts";
import type { TriggerCost, TriggerReport } from "../../eval/trigger/trigger.ts";
import { comparisonJson } from "../comparison.ts";
import type { View } from "../reporter.ts";
import { skippedJson } from "../skipped.ts";

export function triggerJson({ skills, skipped, cost }: TriggerReport, view: View): object {
  const { locale, showPath } = view;
  return {
    skills: skills.map(({ path, name, plan, result, estimate }) => ({
      path: showPath(path),
      name,
      trigger: result ? triggerResultJson(result, locale) : estimate ? estimateJson(estimate, locale) : null,
      skipped: plan.status === "empty" ? translate(NO_PROMPTS, locale) : undefined,
      diagnostics: plan.problems.map((problem) => diagnosticJson(problem, locale)),
    })),
    ...(cost && costJson(cost)),
    skipped: skippedJson(skipped, view),
  };
}

export function costJson({ model, requests, cachedRuns, usage, uncounted }: TriggerCost): object {
  return { model, usage: { requests, cachedRuns, tokens: usage, uncountedRuns: uncounted || undefined } };
}

/** To two places, where only all or nothing reads 1 or 0. */
function rounded(ratio: number | null): number | null {
  if (ratio === null || ratio === 0 || ratio === 1) return ratio;
  return Math.min(99, Math.max(1, Math.round(ratio * 100))) / 100;
}

function planJson({ rivals, notice }: TriggerPlan, locale: Locale): object {
  return { rivals, notice: notice && translate(notice, locale) };
}

/** A skill's `trigger` in the JSON of `trigger` and `check`. */
export function triggerResultJson(result: TriggerResult, locale: Locale): object {
  const { plan, precision, recall, f1, passed, failed, errors, runs, threshold } = result;
  const cases = result.cases.map(({ prompt, expected, rate, outcome, file, line, flaky, takenBy, runs, ...marks }) => ({
    prompt,
    expected,
    rate: rounded(rate),
    outcome,
    excuse: marks.excuse,
    knownFailure: marks.knownFailure,
    modelWritten: marks.modelWritten,
    file,
    line,
    flaky,
    takenBy,
    runs: runs.map((run) =>
      "error" in run ? { error: { code: run.error.code, message: translate(run.error.message, locale) } } : run,
    ),
  }));
  const scores = { precision: rounded(precision), recall: rounded(recall), f1: rounded(f1) };
  const belowMinimum = result.shortfalls.map(({ minimum }) => minimum.score);
  return {
    outcome: result.outcome,
    ...scores,
    belowMinimum,
    passed,
    failed,
    errors,
    runs,
    threshold,
    since: result.since && comparisonJson(result.since, locale),
    ...planJson(plan, locale),
    cases,
  };
}

function estimateJson({ plan, cases }: TriggerEstimate, locale: Locale): object {
  return { estimate: true, ...planJson(plan, locale), cases };
}
