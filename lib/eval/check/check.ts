import { availableParallelism } from "node:os";
import { type Diagnostic, hasErrors } from "../../core/diagnostic.ts";
import { UsageError } from "../../core/errors.ts";
import type { Locale, Message } from "../../core/locale.ts";
import { cacheFolder, type Environment } from "../../core/platform.ts";
import { mapConcurrently } from "../../core/pool.ts";
import { lintTargets } from "../../lint/run.ts";
import { connectModel } from "../../model/connect.ts";
import { addUsage, type Model, NO_USAGE, type Usage } from "../../model/model.ts";
import { settingsFor } from "../../model/settings.ts";
import type { Target } from "../../source/targets.ts";
import { readTasks } from "../run/read-tasks.ts";
import { hasWork, NO_TASKS, runSuites, type Suite } from "../run/run.ts";
import type { Sandbox } from "../sandbox/room.ts";
import { openSandbox, withoutSandbox } from "../sandbox/sandbox.ts";
import { planTriggers } from "../trigger/plan.ts";
import { runTriggers } from "../trigger/trigger.ts";
import { planLayer, runLayer, strictly, triggerLayer } from "./layers.ts";
import { checkLocally, NOT_BUILT } from "./local.ts";
import { CHEAP, type Draft, draftOf, type Layer, layersOf, type Report, skipped } from "./result.ts";

interface Watch {
  readonly signal: AbortSignal;
  onProgress(done: number, total: number): void;
}

export interface CheckOptions {
  readonly env: Environment;
  readonly cwd: string;
  readonly locale: Locale;
  readonly model: string | undefined;
  readonly cheap: boolean;
  readonly strict: boolean;
  showPath(path: string): string;
  /** Runs one long step, under its name. */
  watch<T>(label: Message, job: (watch: Watch) => Promise<T>): Promise<T>;
  warn(message: Message): void;
}

/** A skill's row, filled in layer by layer. */
interface Row extends Pick<Suite, "target" | "staged"> {
  readonly draft: Draft;
}

/** Gives the one model of this check, or why there is none. */
type Connect = () => Promise<Model | Missing>;

/** Runs every layer that it can. Throws a UsageError for a bad key or model, and the reason of an abort. */
export async function checkSkills(targets: readonly Target[], options: CheckOptions): Promise<Report> {
  const rows = await options.watch({ en: "Skills", zh: "技能" }, (watch) => localRows(targets, options, watch));
  const configs = rows.map(({ target }) => target.config);
  let connection: ReturnType<Connect> | undefined;
  const connect: Connect = () =>
    (connection ??= orMissing(() => connectModel(settingsFor(configs, { model: options.model }), options.env)));
  const usage = addUsage(await addTrigger(rows, connect, options), await addRun(rows, connect, options));

  const skills = rows.map(({ draft }) => draft);
  for (const skill of options.strict ? skills : []) {
    for (const [id, layer] of layersOf(skill)) skill.layers[id] = strictly(layer);
  }
  const model = await connection;
  return {
    skills,
    cost: model && !("missing" in model) ? { model: { provider: model.provider, id: model.id }, usage } : undefined,
  };
}

function localRows(named: readonly Target[], { env, cwd, showPath }: CheckOptions, watch: Watch): Promise<Row[]> {
  let found: Promise<Sandbox> | undefined;
  const host = (): Promise<Sandbox> => (found ??= withoutSandbox({ env, cwd, projects: [] }));
  const linted = new Map(lintTargets(named, { showPath }).map(({ target, diagnostics }) => [target, diagnostics]));
  // Lint adds the skills inside skills, and leaves out those that it ignores.
  const targets = [...new Set([...named, ...linted.keys()])];
  let done = 0;
  const work = async (target: Target, signal: AbortSignal): Promise<Row> => {
    const { skill, staged, layers } = await checkLocally(target, linted.get(target), { env, signal, host });
    watch.onProgress(++done, targets.length);
    return { target, staged, draft: draftOf(showPath(target.path), target, skill, layers) };
  };
  return mapConcurrently(targets, work, { concurrency: availableParallelism(), signal: watch.signal });
}

async function addTrigger(rows: readonly Row[], connect: Connect, { env, watch, warn }: CheckOptions): Promise<Usage> {
  const plans = planTriggers(rows.map(({ target }) => target));
  const model = plans.some(({ status }) => status !== "empty") ? await connect() : undefined;
  const report =
    model && !("missing" in model)
      ? await watch({ en: "Trigger runs", zh: "触发测试" }, (watching) =>
          runTriggers(plans, { model, cacheFolder: cacheFolder(env), ...watching }),
        )
      : undefined;
  if (report?.cacheProblem) warn(report.cacheProblem);
  const results = new Map(report?.results.map((result) => [result.plan, result]));
  for (const [index, plan] of plans.entries()) {
    const draft = rows[index]?.draft;
    if (!draft) continue;
    draft.trigger = results.get(plan);
    if (draft.trigger) draft.layers.trigger = triggerLayer(draft.trigger);
    else if (model && "missing" in model && plan.status !== "empty")
      draft.layers.trigger = skippedFor(model, plan.problems);
    else draft.layers.trigger = planLayer(plan);
  }
  return report?.usage ?? NO_USAGE;
}

async function addRun(rows: readonly Row[], connect: Connect, options: CheckOptions): Promise<Usage> {
  const { env, cwd, locale, showPath } = options;
  const suites = rows.flatMap((row) => {
    const list = options.cheap ? undefined : readTasks(row.target);
    if (!list) row.draft.layers.run = skipped(CHEAP);
    else if (!hasWork(list)) row.draft.layers.run = skipped(NO_TASKS, list.problems);
    else if (!row.staged) row.draft.layers.run = skippedFor({ missing: NOT_BUILT }, list.problems);
    else return { ...row, ...list, staged: hasErrors(list.problems) ? undefined : row.staged };
    return [];
  });
  const skipAll = (why: Missing): Usage => {
    for (const { draft, problems } of suites) draft.layers.run = skippedFor(why, problems);
    return NO_USAGE;
  };
  if (suites.length === 0) return NO_USAGE;
  const model = await connect();
  if ("missing" in model) return skipAll(model);
  const projects = rows.map(({ target }) => target.workspace ?? target.path);
  const sandbox = await orMissing(() => openSandbox({ env, cwd, projects }));
  if ("missing" in sandbox) return skipAll(sandbox);

  const results = await options.watch({ en: "Task runs", zh: "任务运行" }, (watch) =>
    runSuites(suites, { model, sandbox, runs: 1, baseline: false, locale, showPath, ...watch }),
  );
  for (const [{ draft }, result] of results) {
    draft.run = result;
    draft.layers.run = runLayer(result);
  }
  return [...results.values()].map(({ usage }) => usage).reduce(addUsage);
}

interface Missing {
  readonly missing: Message;
}

/** A machine may lack a key or a sandbox without being at fault. */
async function orMissing<T>(get: () => T | Promise<T>): Promise<T | Missing> {
  try {
    return await get();
  } catch (error) {
    if (!(error instanceof UsageError && ["no_key", "no_sandbox"].includes(error.code))) throw error;
    const { wording, hint } = error;
    return { missing: hint ? { en: `${wording.en} ${hint.en}`, zh: wording.zh + hint.zh } : wording };
  }
}

/** A layer that cannot run fails nothing, so the mistakes in its tests are only warnings. */
function skippedFor({ missing }: Missing, problems: readonly Diagnostic[]): Layer {
  return skipped(
    missing,
    problems.map((problem) => ({ ...problem, severity: "warn" })),
  );
}
