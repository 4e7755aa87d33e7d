// `skillz run`: find the skills, build each, and give its tasks to an agent.

import { type AgentChoice, connectAgent } from "../../agent/connect.ts";
import { buildSkill } from "../../build/build.ts";
import { type Diagnostic, hasErrors } from "../../core/diagnostic.ts";
import { UsageError } from "../../core/errors.ts";
import type { Locale, Message } from "../../core/locale.ts";
import type { Skill } from "../../skill/skill.ts";
import { openTarget } from "../../source/open.ts";
import { findTargets, type Target } from "../../source/targets.ts";
import { FEWEST_RUNS_TO_COMPARE } from "../compare/statistics.ts";
import {
  CHEAP_REASON,
  findingsLayer,
  type Layer,
  type LayersReport,
  modelCost,
  skippedLayer,
  type TestedSkill,
  testedSkill,
} from "../layers.ts";
import { type EvalObserver, mapWithProgress } from "../progress.ts";
import { openSandbox, withoutSandbox } from "../sandbox/sandbox.ts";
import { assertRunCount } from "../spec/spec.ts";
import { withOnlyTasks } from "./choice.ts";
import { runLayer } from "./layer.ts";
import { hasNoTasks, NO_TASKS, readTasks } from "./read-tasks.ts";
import { runSuites, type SuiteResults, TASKS_STEP, type TaskSuite } from "./suites.ts";
import type { TaskList } from "./task.ts";

export interface RunSettings extends AgentChoice {
  readonly cwd: string;
  /** Of the transcripts that are kept. */
  readonly locale: Locale;
  /** For each task. The default is 1, or with `since` the fewest that can show a change. */
  readonly runs: number | undefined;
  /** Also runs each task without the skill. */
  readonly baseline: boolean;
  /** A Git revision to compare with. */
  readonly since: string | undefined;
  /** The names of the only tasks to run. Empty for all. */
  readonly tasks: readonly string[];
  readonly sandboxed: boolean;
  /** Reads the tasks and builds the skills, but runs nothing. */
  readonly cheap: boolean;
}

/** Each skill has the one layer `run`. */
export interface RunReport extends LayersReport {
  /** Whether some skill's tasks hold a mistake. */
  readonly hasInvalidTasks: boolean;
}

interface PreparedSkill {
  readonly target: Target;
  readonly skill: Skill;
  readonly suite: TaskSuite;
}

const UNCHANGED: Message = { en: "it is the same as in that revision", zh: "它与该版本相同" };

const UNCONFINED: Message = {
  en: "The model's commands run without a sandbox. They can read, change and send whatever you can.",
  zh: "模型的命令将在没有沙箱的情况下运行，可以读取、修改和发送你能访问的一切。",
};

const NO_SANDBOX_HINT: Message = {
  en: "Or pass --no-sandbox, which runs the model's commands with all your permissions.",
  zh: "也可以加上 --no-sandbox，但模型的命令将拥有你的全部权限。",
};

/** What `check` would skip is a UsageError here: no task at all, no key, no sandbox. */
export async function testTasks(
  words: readonly string[],
  settings: RunSettings,
  observer: EvalObserver,
): Promise<RunReport> {
  const { cwd, env, locale, baseline, since, runs = since === undefined ? 1 : FEWEST_RUNS_TO_COMPARE } = settings;
  assertRunCount(runs);
  const { targets, skipped } = findTargets(words, cwd);
  const all = targets.map((target) => ({ target, list: readTasks(target) }));
  if (all.every(({ list }) => hasNoTasks(list))) throw noTasks(all.flatMap(({ list }) => list.problems)[0]);
  const listed = withOnlyTasks(all, settings.tasks);
  const prepared = await observer.step({ label: { en: "Skills", zh: "技能" } }, (progress) =>
    mapWithProgress(listed, ({ target, list }) => prepareSkill(target, list), 1, progress),
  );
  const report = { skipped, hasInvalidTasks: listed.some(({ list }) => hasErrors(list.problems)) };
  const runnable = settings.cheap ? [] : prepared.filter(({ suite }) => suite.staged);
  if (runnable.length === 0) return { ...report, skills: prepared.map((one) => withRunLayer(one)) };

  const configs = runnable.map(({ target }) => target.config);
  const agent = await connectAgent(settings, configs);
  if (settings.sandboxed) agent.installed?.assertConfines();
  else observer.warn(UNCONFINED);
  const projects = targets.map(({ workspace, path }) => workspace ?? path);
  const sandbox = settings.sandboxed
    ? await openSandbox({ env, cwd, projects, alternative: NO_SANDBOX_HINT })
    : await withoutSandbox({ env, cwd });
  const run = (suites: readonly TaskSuite[]): Promise<SuiteResults> =>
    observer.step({ label: TASKS_STEP }, (progress) =>
      runSuites(suites, { agent, sandbox, runs, baseline, locale }, progress),
    );
  const { results, usage } = await (since === undefined
    ? run(runnable.map(({ suite }) => suite))
    : (await import("../compare/tasks.ts")).compareTasks(runnable, { revision: since, env, run }));
  return { ...report, skills: prepared.map((one) => withRunLayer(one, results)), cost: modelCost(agent, usage) };
}

/** Builds the skill with only the essential rules: a task is about what the skill does, and lint about the rest. */
async function prepareSkill(target: Target, list: TaskList): Promise<PreparedSkill> {
  const unbuilt = { ...list, location: target, staged: undefined };
  if (hasNoTasks(list) || hasErrors(list.problems)) {
    return { target, skill: openTarget(target), suite: unbuilt };
  }
  const { skill, staged, diagnostics } = await buildSkill(target, { lint: false });
  const suite = staged ? { ...unbuilt, staged } : { ...unbuilt, problems: [...list.problems, ...diagnostics] };
  return { target, skill, suite };
}

function withRunLayer({ target, skill, suite }: PreparedSkill, results?: SuiteResults["results"]): TestedSkill {
  const result = results?.get(suite);
  return testedSkill(target, skill, {
    run: result ? runLayer(result) : layerWithoutRuns(suite, results ? UNCHANGED : CHEAP_REASON),
  });
}

function layerWithoutRuns(suite: TaskSuite, reason: Message): Layer {
  if (hasNoTasks(suite)) return skippedLayer(NO_TASKS, suite.problems);
  return suite.staged ? skippedLayer(reason, suite.problems) : findingsLayer(suite.problems);
}

function noTasks(warning: Diagnostic | undefined): UsageError {
  const hint = warning
    ? { en: `${warning.file}: ${warning.message.en}`, zh: `${warning.file}：${warning.message.zh}` }
    : {
        en: "In a SKILL.test.yaml beside SKILL.md, list them under tasks, each with a prompt and checks.",
        zh: "请在 SKILL.md 旁的 SKILL.test.yaml 中，于 tasks 下列出任务，每个任务包含 prompt 和 checks。",
      };
  return new UsageError("no_spec", { en: "No tasks found.", zh: "没有找到任务。" }, { hint });
}
