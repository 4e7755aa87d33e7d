import type { Message } from "../../core/locale.ts";
import type { JudgedCase } from "../compare/changes.ts";
import type { Excuse } from "../excuse.ts";
import type { LabelledPrompt } from "../spec/prompts.ts";

export interface DecisionError {
  readonly code: string;
  readonly message: Message;
}

export interface Decision {
  /** In order. */
  readonly loaded: readonly string[];
  /** Names that the model made up, as small models often do. */
  readonly unknown?: readonly string[] | undefined;
}

/** One conversation: what it loaded, or why it gave no decision. */
export type PromptRun = Decision | { readonly error: DecisionError };

export interface TriggerCase extends LabelledPrompt {
  /** `error` where any run gave no decision. Such a prompt counts in no score. */
  readonly outcome: "pass" | "fail" | "error";
  readonly excuse?: Excuse | undefined;
  readonly runs: readonly PromptRun[];
  /** The runs that gave a decision, and those of them that loaded the skill. */
  readonly decided: number;
  readonly hits: number;
  /** Null where no run gave a decision. */
  readonly rate: number | null;
  /** Its runs disagree. */
  readonly flaky: boolean;
  /** The rivals that were loaded in place of the skill, with the number of runs, most first. */
  readonly takenBy: readonly { readonly name: string; readonly runs: number }[];
  /** Each cause once. */
  readonly errors: readonly DecisionError[];
}

/** A ratio with no denominator is null. */
export interface TriggerScores {
  readonly precision: number | null;
  readonly recall: number | null;
  readonly f1: number | null;
  /** Prompts, by outcome. */
  readonly passed: number;
  readonly failed: number;
  readonly errors: number;
}

const ratio = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);

export function scorePrompt(
  prompt: LabelledPrompt,
  runs: readonly PromptRun[],
  skill: string,
  threshold: number,
): TriggerCase {
  const decisions = runs.flatMap((run) => ("loaded" in run ? [run.loaded] : []));
  const errors = new Map(runs.flatMap((run) => ("error" in run ? [[run.error.message.en, run.error]] : [])));
  const misses = decisions.filter((loaded) => !loaded.includes(skill));
  const hits = decisions.length - misses.length;
  const rate = ratio(hits, decisions.length);
  const rivals = new Map<string, number>();
  for (const name of misses.flat()) rivals.set(name, (rivals.get(name) ?? 0) + 1);
  const fired = rate !== null && rate >= threshold;
  return {
    ...prompt,
    outcome: errors.size > 0 ? "error" : fired === prompt.expected ? "pass" : "fail",
    runs,
    decided: decisions.length,
    hits,
    rate,
    flaky: hits > 0 && misses.length > 0,
    takenBy: [...rivals].map(([name, count]) => ({ name, runs: count })).sort((a, b) => b.runs - a.runs),
    errors: [...errors.values()],
  };
}

export function judgedPrompt({ outcome, expected, hits, decided }: TriggerCase): JudgedCase {
  return { outcome, right: expected ? hits : decided - hits, runs: decided };
}

export function totalScores(cases: readonly TriggerCase[]): TriggerScores {
  const count = (outcome: TriggerCase["outcome"], expected?: boolean): number =>
    cases.filter((found) => found.outcome === outcome && (expected ?? found.expected) === found.expected).length;
  const [hits, misses, falseAlarms] = [count("pass", true), count("fail", true), count("fail", false)];
  return {
    precision: ratio(hits, hits + falseAlarms),
    recall: ratio(hits, hits + misses),
    f1: ratio(2 * hits, 2 * hits + misses + falseAlarms),
    passed: count("pass"),
    failed: count("fail"),
    errors: count("error"),
  };
}
