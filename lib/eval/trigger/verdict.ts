// Which wrong prompts fail a skill.
import type { Excuse } from "../excuse.ts";
import type { TestOutcome } from "../run/result.ts";
import type { Minimum, PromptSet } from "../spec/prompts.ts";
import { type TriggerCase, type TriggerScores, totalScores } from "./score.ts";

/** A score that is below its minimum. */
export interface Shortfall {
  readonly minimum: Minimum;
  readonly reached: number;
}

export interface TriggerVerdict extends TriggerScores {
  readonly outcome: TestOutcome;
  readonly cases: readonly TriggerCase[];
  readonly shortfalls: readonly Shortfall[];
}

/** The scores count every wrong prompt, excused or not. `isNew` says which of them a comparison blames on the edit. */
export function judgeTriggers(
  { minimums = [] }: Pick<PromptSet, "minimums">,
  scored: readonly TriggerCase[],
  isNew: (index: number) => boolean = () => true,
): TriggerVerdict {
  const scores = totalScores(scored);
  const shortfalls = minimums.flatMap((minimum) => {
    const reached = scores[minimum.score];
    return reached !== null && reached < minimum.share ? [{ minimum, reached }] : [];
  });
  function excuseOf({ knownFailure, expected }: TriggerCase, index: number): Excuse | undefined {
    if (knownFailure) return "known-failure";
    const minimum = minimums.find(({ score }) => score === (expected ? "recall" : "precision"));
    if (minimum && !shortfalls.some((found) => found.minimum === minimum)) return "minimum-met";
    return isNew(index) ? undefined : "not-new";
  }
  const cases = scored.map((found, index) =>
    found.outcome === "fail" ? { ...found, excuse: excuseOf(found, index) } : found,
  );
  const fails = shortfalls.length > 0 || cases.some(({ outcome, excuse }) => outcome === "fail" && !excuse);
  return { ...scores, cases, shortfalls, outcome: fails ? "fail" : scores.errors > 0 ? "error" : "pass" };
}
