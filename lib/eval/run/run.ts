import { buildSkill } from "../../build/build.ts";
import { hasErrors } from "../../core/diagnostic.ts";
import { toSkillzError } from "../../core/errors.ts";
import type { Locale, Message } from "../../core/locale.ts";
import { mapConcurrently } from "../../core/pool.ts";
import { addUsage, type Model, NO_USAGE } from "../../model/model.ts";
import { errorToDiagnostic } from "../../skill/skill.ts";
import type { StagedSkill } from "../../skill/stage.ts";
import type { Target } from "../../source/targets.ts";
import type { Sandbox } from "../sandbox/room.ts";
import { attempt } from "./attempt.ts";
import { newRecordFolder } from "./keep.ts";
import type { TaskList } from "./read-tasks.ts";
import { type Attempt, differenceOf, figuresOf, type RunResult, type TaskResult, worstOf } from "./result.ts";

export const NO_TASKS: Message = {
  en: "no tasks in SKILL.test.yaml or evals/evals.json",
  zh: "SKILL.test.yaml 和 evals/evals.json 中都没有任务",
};

export interface RunOptions {
  readonly model: Model;
  readonly sandbox: Sandbox;
  /** For each task, and as many again for the baseline. */
  readonly runs: number;
  readonly baseline: boolean;
  /** Of the transcripts that are kept. */
  readonly locale: Locale;
  readonly signal: AbortSignal;
  showPath(path: string): string;
  onProgress(done: number, total: number): void;
}

/** One skill's tasks. Without `staged`, `problems` says why they cannot be run. */
export interface Suite extends TaskList {
  readonly target: Target;
  readonly staged: StagedSkill | undefined;
}

export const hasWork = ({ tasks, problems }: TaskList): boolean => tasks.length > 0 || hasErrors(problems);

/** Builds the skill with only the essential rules: a task is about what the skill does, and lint about the rest. */
export async function prepareSuite(target: Target, list: TaskList): Promise<Suite> {
  if (hasErrors(list.problems)) return { ...list, target, staged: undefined };
  const { staged, diagnostics } = await buildSkill(target, { lint: false });
  return { ...list, target, staged, problems: [...list.problems, ...(staged ? [] : diagnostics)] };
}

/** A result for each suite. Throws a UsageError for a bad key or model, and the signal's reason once it is aborted. */
export async function runSuites<S extends Suite>(
  suites: readonly S[],
  options: RunOptions,
): Promise<Map<S, RunResult>> {
  const sheets = suites.map((suite) => ({ suite, ...openSheet(suite, options) }));
  const jobs = sheets.flatMap((sheet) => sheet.jobs);
  let done = 0;
  options.onProgress(done, jobs.length);
  const work = async (job: Job, stop: AbortSignal): Promise<void> => {
    await job(stop);
    options.onProgress(++done, jobs.length);
  };
  await mapConcurrently(jobs, work, { concurrency: options.model.concurrency, signal: options.signal });
  return new Map(sheets.map(({ suite, result }) => [suite, result()]));
}

type Job = (signal: AbortSignal) => Promise<void>;

/** A suite's runs, and its result once they have all ended. */
function openSheet(suite: Suite, options: RunOptions): { jobs: Job[]; result(): RunResult } {
  const { sandbox, locale } = options;
  const { staged } = suite;
  const diagnostics = [...suite.problems];
  let records: string | undefined;
  try {
    records = staged && newRecordFolder(suite.target, staged.name);
  } catch (error) {
    diagnostics.push(errorToDiagnostic(toSkillzError(error)));
  }

  let usage = NO_USAGE;
  const model: Model = {
    ...options.model,
    async send(request, signal) {
      const reply = await options.model.send(request, signal);
      usage = addUsage(usage, reply.usage);
      return reply;
    },
  };

  const jobs: Job[] = [];
  const rows: Omit<TaskResult, "outcome">[] = [];
  for (const [index, task] of suite.tasks.entries()) {
    if (!records) break;
    const [runs, baseline]: [Attempt[], Attempt[]] = [[], []];
    const sides = [
      { into: runs, side: "with-skill", skill: staged },
      ...(options.baseline ? [{ into: baseline, side: "baseline", skill: undefined }] : []),
    ];
    // The two sides take turns, so that a busy minute at the provider slows both alike.
    for (let run = 0; run < options.runs; run++) {
      for (const { into, side, skill } of sides) {
        const job = { task, skill, model, sandbox, locale, records, folder: `task-${index + 1}/${side}-${run + 1}` };
        jobs.push(async (signal) => {
          into[run] = await attempt({ ...job, signal });
        });
      }
    }
    rows.push({ name: task.name, file: task.file, line: task.line, prompt: task.prompt, runs, baseline });
  }

  function result(): RunResult {
    const tasks = rows.map((row) => ({ ...row, outcome: worstOf(row.runs) }));
    const [runs, baseline] = [tasks.flatMap((task) => task.runs), tasks.flatMap((task) => task.baseline)];
    const errors = [...runs, ...baseline].filter(({ outcome }) => outcome === "error");
    return {
      outcome: hasErrors(diagnostics) ? "fail" : worstOf([...runs, ...errors]),
      model: model.id,
      sandboxed: sandbox.confined,
      folder: records && options.showPath(records),
      ...figuresOf(runs),
      ...(options.baseline && { baseline: figuresOf(baseline), difference: differenceOf(tasks) }),
      errors: errors.length,
      usage,
      diagnostics,
      tasks,
    };
  }
  return { jobs, result };
}
