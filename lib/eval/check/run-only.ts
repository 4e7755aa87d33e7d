import { type Diagnostic, hasErrors } from "../../core/diagnostic.ts";
import { UsageError } from "../../core/errors.ts";
import type { Environment } from "../../core/platform.ts";
import { connectModel } from "../../model/connect.ts";
import { addUsage } from "../../model/model.ts";
import { type ModelSettings, settingsFor } from "../../model/settings.ts";
import { openTarget } from "../../source/open.ts";
import type { Target } from "../../source/targets.ts";
import { readTasks } from "../run/read-tasks.ts";
import { hasWork, NO_TASKS, prepareSuite, type RunOptions, runSuites, type Suite } from "../run/run.ts";
import type { Sandbox } from "../sandbox/room.ts";
import { openSandbox, type Surroundings, withoutSandbox } from "../sandbox/sandbox.ts";
import { findingsLayer, runLayer } from "./layers.ts";
import { CHEAP, type Draft, draftOf, type Report, skipped } from "./result.ts";

export interface RunOnlyOptions extends Omit<RunOptions, "model" | "sandbox"> {
  readonly env: Environment;
  readonly cwd: string;
  readonly settings: ModelSettings;
  readonly confined: boolean;
  readonly cheap: boolean;
}

/**
 * The run layer alone. What `check` would skip is a UsageError here: no task at all, no key, no sandbox. `invalid`
 * says that some skill's tasks hold a mistake.
 */
export async function runSkills(
  targets: readonly Target[],
  options: RunOnlyOptions,
): Promise<Report & { invalid: boolean }> {
  const { env, cwd, showPath } = options;
  const rows = targets.map((target) => ({
    target,
    list: readTasks(target),
    draft: draftOf(showPath(target.path), target, openTarget(target), {}),
  }));
  if (!rows.some(({ list }) => hasWork(list))) throw noTasks(rows.flatMap(({ list }) => list.problems)[0]);
  const suites: (Suite & { draft: Draft })[] = [];
  for (const { target, list, draft } of rows) {
    const suite = hasWork(list) ? await prepareSuite(target, list) : undefined;
    if (!suite) draft.layers.run = skipped(NO_TASKS, list.problems);
    else if (!suite.staged) draft.layers.run = findingsLayer(suite.problems);
    else if (options.cheap) draft.layers.run = skipped(CHEAP, suite.problems);
    else suites.push({ ...suite, draft });
  }
  const report = { skills: rows.map(({ draft }) => draft), invalid: rows.some(({ list }) => hasErrors(list.problems)) };
  if (suites.length === 0) return report;

  const model = connectModel(
    settingsFor(
      suites.map(({ target }) => target.config),
      options.settings,
    ),
    env,
  );
  const around = { env, cwd, projects: targets.map(({ workspace, path }) => workspace ?? path) };
  const sandbox = await (options.confined ? demandSandbox(around) : withoutSandbox(around));
  const results = await runSuites(suites, { ...options, model, sandbox });
  for (const [{ draft }, result] of results) {
    draft.run = result;
    draft.layers.run = runLayer(result);
  }
  const usage = [...results.values()].map((result) => result.usage).reduce(addUsage);
  return { ...report, cost: { model: { provider: model.provider, id: model.id }, usage } };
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

async function demandSandbox(around: Surroundings): Promise<Sandbox> {
  try {
    return await openSandbox(around);
  } catch (error) {
    if (!(error instanceof UsageError && error.hint)) throw error;
    const hint = {
      en: `${error.hint.en} Or pass --no-sandbox, which lets the model's commands do all that you can.`,
      zh: `${error.hint.zh}也可以加上 --no-sandbox，但模型的命令将拥有你的全部权限。`,
    };
    throw new UsageError(error.code, error.wording, { hint });
  }
}
