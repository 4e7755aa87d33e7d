import { type Locale, translate } from "../../core/locale.ts";
import type { Estimate } from "./estimate.ts";
import type { TriggerPlan } from "./plan.ts";
import type { TriggerResult } from "./trigger.ts";

/** To two places, where only all or nothing reads 1 or 0. */
function rounded(ratio: number | null): number | null {
  if (ratio === null || ratio === 0 || ratio === 1) return ratio;
  return Math.min(99, Math.max(1, Math.round(ratio * 100))) / 100;
}

function planJson({ lineup, entry, notice }: TriggerPlan, locale: Locale): object {
  return { rivals: lineup.listed.size - (entry ? 1 : 0), notice: notice && translate(notice, locale) };
}

/** A skill's `trigger` in the JSON of `trigger` and `check`. */
export function triggerJson(result: TriggerResult, locale: Locale): object {
  const { plan, precision, recall, f1, passed, failed, errors, runs, threshold } = result;
  const cases = result.cases.map(({ prompt, expected, rate, outcome, file, line, flaky, takenBy, runs }) => ({
    prompt,
    expected,
    rate: rounded(rate),
    outcome,
    file,
    line,
    flaky,
    takenBy,
    runs: runs.map((run) =>
      "error" in run ? { error: { code: run.error.code, message: translate(run.error.message, locale) } } : run,
    ),
  }));
  const scores = { precision: rounded(precision), recall: rounded(recall), f1: rounded(f1) };
  return { ...scores, passed, failed, errors, runs, threshold, ...planJson(plan, locale), cases };
}

export function estimateJson({ plan, cases }: Estimate, locale: Locale): object {
  return { estimate: true, ...planJson(plan, locale), cases };
}
