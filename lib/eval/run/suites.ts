import { type Agent, metered } from "../../agent/agent.ts";
import { toSkillzError } from "../../core/errors.ts";
import type { Locale, Message } from "../../core/locale.ts";
import { withScratch } from "../../core/scratch.ts";
import { addUsage, NO_USAGE, type Usage } from "../../model/model.ts";
import { errorToDiagnostic } from "../../skill/skill.ts";
import type { StagedSkill } from "../../skill/stage.ts";
import { mapWithProgress, type Progress } from "../progress.ts";
import { withSkillPackages } from "../sandbox/python.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { SkillLocation } from "./inputs.ts";
import { createRecordFolder } from "./keep.ts";
import {
  differenceFromBaseline,
  judgeTasks,
  meanFigures,
  type SuiteResult,
  type TaskRun,
  worstOutcome,
} from "./result.ts";
import { runTask, type TaskJob } from "./run-task.ts";
import type { Task, TaskList } from "./task.ts";

export const TASKS_STEP: Message = { en: "Task runs", zh: "任务运行" };

export interface SuiteSettings {
  readonly agent: Agent;
  readonly sandbox: Sandbox;
  /** For each task, and as many again for the baseline. */
  readonly runs: number;
  readonly baseline: boolean;
  /** Of the transcripts that are kept. */
  readonly locale: Locale;
}

/** One skill's tasks. Without `staged`, `problems` says why they cannot be run. */
export interface TaskSuite extends TaskList {
  /** Its runs are kept there. */
  readonly location: SkillLocation;
  readonly staged: StagedSkill | undefined;
  /** Another version, which gets the same tasks. */
  readonly earlier?: StagedSkill | undefined;
}

export interface SuiteResults {
  readonly results: ReadonlyMap<TaskSuite, SuiteResult>;
  readonly usage: Usage;
}

interface ScheduledSuite extends Pick<SuiteResult, "diagnostics" | "folder"> {
  readonly suite: TaskSuite;
  readonly spent: { readonly usage: Usage };
  readonly tasks: readonly { readonly task: Task; readonly jobs: readonly TaskJob[] }[];
}

/** Throws a UsageError for a bad key or model, and the signal's reason once it is aborted. */
export function runSuites(
  suites: readonly TaskSuite[],
  settings: SuiteSettings,
  progress: Progress,
): Promise<SuiteResults> {
  return withScratch(async (scratch) => {
    const scheduled: ScheduledSuite[] = [];
    for (const suite of suites) scheduled.push(await scheduleSuite(suite, settings, scratch, progress.signal));
    return runScheduled(scheduled, settings, progress);
  });
}

async function runScheduled(
  scheduled: readonly ScheduledSuite[],
  settings: SuiteSettings,
  progress: Progress,
): Promise<SuiteResults> {
  const jobs = scheduled.flatMap(({ tasks }) => tasks.flatMap((task) => task.jobs));
  const { installed } = settings.agent;
  if (installed && jobs.length > 0)
    progress.note?.(
      installed.estimate({ kind: "task", count: jobs.length, tested: jobs.map(({ skillName }) => skillName) }),
    );
  const work = async (job: TaskJob, signal: AbortSignal) => [job, await runTask(job, signal)] as const;
  const finished = new Map(await mapWithProgress(jobs, work, settings.agent.concurrency, progress));
  return {
    results: new Map(scheduled.map((one) => [one.suite, suiteResult(one, finished, settings)])),
    usage: scheduled.map(({ spent }) => spent.usage).reduce(addUsage, NO_USAGE),
  };
}

/** Makes the suite's record folder, installs its Python packages in `scratch`, and lists its runs. */
async function scheduleSuite(
  suite: TaskSuite,
  settings: SuiteSettings,
  scratch: string,
  signal: AbortSignal,
): Promise<ScheduledSuite> {
  const { locale } = settings;
  const { staged, earlier, problems } = suite;
  const { agent, spent } = metered(settings.agent);
  const withoutRuns = { suite, spent, diagnostics: problems, tasks: [] };
  if (!staged) return withoutRuns;
  let records: string;
  try {
    records = createRecordFolder(suite.location, staged.name);
  } catch (error) {
    return { ...withoutRuns, diagnostics: [...problems, errorToDiagnostic(toSkillzError(error))] };
  }
  const own = await withSkillPackages(settings.sandbox, staged.files, scratch, signal);
  const before = earlier && (await withSkillPackages(settings.sandbox, earlier.files, scratch, signal));
  const versions = [staged, ...(earlier ? [earlier] : []), ...(settings.baseline ? [undefined] : [])];
  const tasks = suite.tasks.map((task, index) => {
    const jobs: TaskJob[] = [];
    // The versions alternate, so that a busy minute at the provider slows all alike.
    for (let run = 1; run <= settings.runs; run++) {
      for (const skill of versions) {
        const folder = `task-${index + 1}/${skill === staged ? "with-skill" : skill ? "earlier" : "baseline"}-${run}`;
        // The baseline has the skill's packages too, so that only the skill makes the difference.
        const { sandbox } = (skill === earlier && before) || own;
        jobs.push({ task, skill, skillName: (skill ?? staged).name, agent, sandbox, locale, records, folder });
      }
    }
    return { task, jobs };
  });
  return { ...withoutRuns, diagnostics: [...problems, ...own.problems], folder: records, tasks };
}

function suiteResult(
  { suite, diagnostics, folder, spent, tasks: scheduled }: ScheduledSuite,
  finished: ReadonlyMap<TaskJob, TaskRun>,
  settings: SuiteSettings,
): SuiteResult {
  const runsOf = (jobs: readonly TaskJob[]): TaskRun[] => jobs.flatMap((job) => finished.get(job) ?? []);
  const tasks = scheduled.map(({ task: { name, file, line, prompt, knownFailure }, jobs }) => {
    const runs = runsOf(jobs.filter(({ skill }) => skill === suite.staged));
    const baseline = runsOf(jobs.filter(({ skill }) => !skill));
    const earlier = suite.earlier && runsOf(jobs.filter(({ skill }) => skill === suite.earlier));
    return { name, file, line, prompt, knownFailure, runs, baseline, earlier, outcome: worstOutcome(runs) };
  });
  const [runs, baseline] = [tasks.flatMap((task) => task.runs), tasks.flatMap((task) => task.baseline)];
  const errors = [...runs, ...baseline].filter(({ outcome }) => outcome === "error");
  return {
    ...judgeTasks({ tasks, diagnostics }),
    model: settings.agent.id,
    sandboxed: settings.sandbox.confined,
    folder,
    ...meanFigures(runs),
    ...(settings.baseline && { baseline: meanFigures(baseline), difference: differenceFromBaseline(tasks) }),
    errors: errors.length,
    usage: spent.usage,
    diagnostics,
  };
}
