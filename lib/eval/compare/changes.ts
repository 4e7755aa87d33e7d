// What became of each prompt or task between two versions of a skill.
import type { Message } from "../../core/locale.ts";
import { FEWEST_RUNS_TO_COMPARE, type Gain, isBeyondNoise, pairedGain, type Tally } from "./statistics.ts";

/** One prompt or task, as one version did on it. */
export interface JudgedCase extends Tally {
  readonly outcome: "pass" | "fail" | "error";
}

/**
 * `fixed` and `broke` change the outcome, `better` and `worse` only the share of right runs. `noise` is a difference
 * that chance explains, and `error` means that one version could not be judged.
 */
export type Change = "fixed" | "broke" | "better" | "worse" | "noise" | "same" | "error";

export interface ComparedCase {
  /** The prompt, or the task's name. */
  readonly title: string;
  readonly file: string;
  readonly line: number;
  readonly before: JudgedCase;
  readonly after: JudgedCase;
}

export interface CaseChange extends ComparedCase {
  readonly change: Change;
  /** Whether it fails now, and the edit is to blame or cannot be cleared. */
  readonly isRegression: boolean;
}

export interface Comparison {
  /** As the user typed it. */
  readonly revision: string;
  /** Why there are no cases, such as that the skill is new. */
  readonly reason?: Message | undefined;
  /** In the order of today's result. */
  readonly cases: readonly CaseChange[];
  readonly overall?: Gain | undefined;
}

export const notCompared = (revision: string, reason: Message): Comparison => ({ revision, reason, cases: [] });

export const NEW_SKILL: Message = { en: "the skill is new", zh: "该技能是新增的" };

export function compareCases(revision: string, compared: readonly ComparedCase[]): Comparison {
  const overall = pairedGain(compared.map(({ before, after }) => [before, after]));
  const hasDropped = overall !== undefined && overall.high < 0;
  const cases = compared.map((found): CaseChange => {
    const { before, after } = found;
    const change = changeOf(before, after);
    // Many small losses can be a sure loss together, and with very few runs every loss would pass for noise.
    const isCleared = change === "noise" && !hasDropped && after.runs >= FEWEST_RUNS_TO_COMPARE;
    const isNew = before.outcome !== "fail" || change === "worse";
    return { ...found, change, isRegression: after.outcome === "fail" && isNew && !isCleared };
  });
  return { revision, cases, overall };
}

function changeOf(before: JudgedCase, after: JudgedCase): Change {
  if (before.outcome === "error" || after.outcome === "error") return "error";
  const difference = after.right * before.runs - before.right * after.runs;
  if (difference === 0) return "same";
  if (!isBeyondNoise(before, after)) return "noise";
  if (before.outcome === after.outcome) return difference > 0 ? "better" : "worse";
  return difference > 0 ? "fixed" : "broke";
}
