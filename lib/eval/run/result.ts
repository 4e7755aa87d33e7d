import type { TranscriptStep } from "../../agent/agent.ts";
import { type Diagnostic, hasErrors } from "../../core/diagnostic.ts";
import type { Message } from "../../core/locale.ts";
import type { Usage } from "../../model/model.ts";
import type { Comparison, JudgedCase } from "../compare/changes.ts";
import type { Excuse } from "../excuse.ts";

/** An `error` says nothing about the skill: a request failed, or the run could not be judged. */
export type TestOutcome = "pass" | "fail" | "error";

export interface CheckResult {
  readonly label: string;
  readonly line: number;
  readonly passed: boolean;
  readonly evidence: Message;
}

/** One run of one task. */
export interface TaskRun {
  readonly outcome: TestOutcome;
  /** The error, or the limit that the agent ran into. */
  readonly reason?: Message | undefined;
  readonly checks: readonly CheckResult[];
  readonly turns: number;
  /** The agent's, without the grader's. */
  readonly tokens: number;
  readonly seconds: number;
  readonly transcript: readonly TranscriptStep[];
  /** The files that the agent made or changed. */
  readonly outputs: readonly string[];
  /** Files that it made but that could not be kept or graded, because their names are not UTF-8. */
  readonly leftOut: readonly string[];
  /** Where this run is kept, relative to the result's folder. */
  readonly folder: string;
}

export interface TaskResult {
  readonly name: string;
  readonly file: string;
  readonly line: number;
  readonly prompt: string;
  /** Of the runs with the skill. It passes when each of them does. */
  readonly outcome: TestOutcome;
  readonly knownFailure?: boolean | undefined;
  readonly excuse?: Excuse | undefined;
  readonly runs: readonly TaskRun[];
  readonly baseline: readonly TaskRun[];
  /** With the version that --since names. */
  readonly earlier?: readonly TaskRun[] | undefined;
}

/** Means per run, over the runs that were judged. Null where none was. */
export interface RunFigures {
  readonly passRate: number | null;
  /** The share of its checks that passed. */
  readonly checkRate: number | null;
  readonly tokens: number | null;
  readonly seconds: number | null;
}

/** One skill's tasks, run. */
export interface SuiteResult extends RunFigures {
  readonly outcome: TestOutcome;
  /** Mistakes in the tasks, and what kept the skill from being built. After an error here, no task was run. */
  readonly diagnostics: readonly Diagnostic[];
  readonly model: string;
  readonly sandboxed: boolean;
  /** Where transcripts and outputs are kept. Absolute. */
  readonly folder?: string | undefined;
  /** Runs that ended in an error, the baseline's included. */
  readonly errors: number;
  /** Of every request, the grader's included. */
  readonly usage: Usage;
  readonly baseline?: RunFigures | undefined;
  /** The figures with the skill minus those without it. */
  readonly difference?: RunFigures | undefined;
  readonly since?: Comparison | undefined;
  readonly tasks: readonly TaskResult[];
}

export function worstOutcome(results: readonly { readonly outcome: TestOutcome }[]): TestOutcome {
  return (["fail", "error"] as const).find((bad) => results.some(({ outcome }) => outcome === bad)) ?? "pass";
}

export function judgedTask(runs: readonly TaskRun[]): JudgedCase {
  const count = (wanted: TestOutcome): number => runs.filter(({ outcome }) => outcome === wanted).length;
  return { outcome: worstOutcome(runs), right: count("pass"), runs: runs.length - count("error") };
}

/** Decides which failed tasks fail their skill. `isNew` says which of them a comparison blames on the edit. */
export function judgeTasks(
  { tasks: results, diagnostics }: Pick<SuiteResult, "tasks" | "diagnostics">,
  isNew: (index: number) => boolean = () => true,
): Pick<SuiteResult, "tasks" | "outcome"> {
  const tasks = results.map((task, index): TaskResult => {
    if (task.outcome !== "fail") return task;
    return { ...task, excuse: task.knownFailure ? "known-failure" : isNew(index) ? undefined : "not-new" };
  });
  const errors = tasks.flatMap(({ runs, baseline }) =>
    [...runs, ...baseline].filter(({ outcome }) => outcome === "error"),
  );
  const counted = [...tasks.filter(({ excuse }) => !excuse), ...errors];
  return { tasks, outcome: hasErrors(diagnostics) ? "fail" : worstOutcome(counted) };
}

const MEASURES: Readonly<Record<keyof RunFigures, (run: TaskRun) => number>> = {
  passRate: ({ outcome }) => Number(outcome === "pass"),
  checkRate: ({ checks }) => checks.filter(({ passed }) => passed).length / checks.length,
  tokens: ({ tokens }) => tokens,
  seconds: ({ seconds }) => seconds,
};

function mean(values: readonly (number | null)[]): number | null {
  const known = values.filter((value) => value !== null);
  return known.length === 0 ? null : Number((known.reduce((sum, value) => sum + value) / known.length).toFixed(4));
}

function eachFigure(compute: (key: keyof RunFigures) => number | null): RunFigures {
  return {
    passRate: compute("passRate"),
    checkRate: compute("checkRate"),
    tokens: compute("tokens"),
    seconds: compute("seconds"),
  };
}

export function meanFigures(runs: readonly TaskRun[]): RunFigures {
  const judged = runs.filter(({ outcome }) => outcome !== "error");
  return eachFigure((key) => mean(judged.map(MEASURES[key])));
}

/** Task by task, so that a task which only one side finished cannot tilt the comparison. */
export function differenceFromBaseline(tasks: readonly TaskResult[]): RunFigures {
  const pairs = tasks.map(({ runs, baseline }) => [meanFigures(runs), meanFigures(baseline)] as const);
  const less = (a: number | null, b: number | null): number | null => (a === null || b === null ? null : a - b);
  return eachFigure((key) => mean(pairs.map(([own, base]) => less(own[key], base[key]))));
}
