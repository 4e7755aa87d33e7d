// `skillz check`: every layer that can run on this machine, for each skill.
import { availableParallelism } from "node:os";
import type { Agent } from "../../agent/agent.ts";
import { connectAgent } from "../../agent/connect.ts";
import { type Diagnostic, hasErrors } from "../../core/diagnostic.ts";
import { UsageError } from "../../core/errors.ts";
import { joinSentences, type Locale, type Message } from "../../core/locale.ts";
import { relativePosix } from "../../core/paths.ts";
import { cacheFolder } from "../../core/platform.ts";
import { findLintScope, type LintScope } from "../../lint/plugin/run.ts";
import { type FindingOptions, type FindingsReport, lintRepository } from "../../lint/run.ts";
import { addUsage, NO_USAGE, type Usage } from "../../model/model.ts";
import { ENTRY_FILE } from "../../skill/manifest.ts";
import { loweredFirmRules } from "../../source/firm-rules.ts";
import type { Target } from "../../source/targets.ts";
import {
  CHEAP_REASON,
  emptyLayer,
  type Layer,
  type LayerId,
  type Layers,
  type LayersReport,
  modelCost,
  skippedLayer,
  testedSkill,
} from "../layers.ts";
import { type EvalObserver, mapWithProgress, type Progress } from "../progress.ts";
import { runLayer } from "../run/layer.ts";
import { hasNoTasks, NO_TASKS, readTasks } from "../run/read-tasks.ts";
import { runSuites, TASKS_STEP, type TaskSuite } from "../run/suites.ts";
import { openSandbox, withoutSandbox } from "../sandbox/sandbox.ts";
import { syntaxLayers } from "../syntax/layer.ts";
import { asBuilt, catalogHost } from "../trigger/choice.ts";
import { triggerLayer } from "../trigger/layer.ts";
import { measureTriggers, TRIGGER_STEP } from "../trigger/measure.ts";
import { triggerPlanner } from "../trigger/plan.ts";
import { readTriggerSubjects } from "../trigger/read-subjects.ts";
import { type CheckedFindings, withoutKnownFindings } from "./known.ts";
import { checkLocally, type LocalResult, NOT_BUILT } from "./local.ts";
import { withStaleOutput } from "./stale-output.ts";

export interface CheckSettings extends FindingOptions {
  /** Of the transcripts that are kept. */
  readonly locale: Locale;
  /** No installed agent is started unless it is named here. */
  readonly agent: string | undefined;
  readonly model: string | undefined;
  /** Skips the tasks. */
  readonly cheap: boolean;
  /** Layers that fail where they would be skipped. */
  readonly require?: readonly LayerId[] | undefined;
}

export interface CheckReport extends LayersReport, FindingsReport {
  readonly cacheProblem: Message | undefined;
}

/** A skill with the layers that have run so far. */
interface Checked extends Omit<LocalResult, "layers"> {
  readonly target: Target;
  readonly layers: Partial<Layers>;
}

/** A machine may lack a key or a sandbox without being at fault. The layers that need it are then skipped. */
interface Unavailable {
  readonly unavailable: Message;
}

interface CheckContext extends CheckSettings {
  readonly observer: EvalObserver;
  /** Gives the one agent of this check. It is not asked for where no skill has prompts or tasks. */
  connect(): Promise<Agent | Unavailable>;
}

/** Throws a UsageError for a bad key or model, and the reason of an abort. */
export async function checkSkills(
  words: readonly string[],
  settings: CheckSettings,
  observer: EvalObserver,
): Promise<CheckReport> {
  const { cwd, env, strict, verbose } = settings;
  const scope = findLintScope(words, cwd);
  const { targets, skipped } = scope;
  const configs = targets.map(({ config }) => config);
  let connection: Promise<Agent | Unavailable> | undefined;
  const connect = () =>
    (connection ??= orUnavailable(() =>
      connectAgent({ env, agent: settings.agent, modelSettings: { model: settings.model } }, configs),
    ));
  const context = { ...settings, observer, connect };

  const local = await observer.step({ label: { en: "Skills", zh: "技能" } }, async (progress) => {
    const found = await runLocalLayers(scope, settings, progress);
    return withStaleOutput(await withoutKnownFindings(found, scope, settings, progress.signal));
  });
  const triggered = await addTriggerLayer(local.skills, context);
  const ran = await addRunLayer(triggered.skills, context);

  const agent = await connection;
  return {
    skills: ran.skills.map(({ target, skill, layers }) => {
      const required = failOnSkips(layers, settings.require ?? []);
      return testedSkill(target, skill, strict ? failOnWarnings(required) : required);
    }),
    skipped,
    cost:
      agent && !("unavailable" in agent)
        ? modelCost(agent, addUsage(triggered.usage, ran.usage), triggered.uncounted)
        : undefined,
    files: local.files,
    known: local.known,
    loweredInVain: loweredFirmRules(targets),
    strict,
    verbose,
    cacheProblem: triggered.cacheProblem,
  };
}

async function runLocalLayers(
  scope: LintScope,
  { env, cwd, hosts }: CheckSettings,
  progress: Progress,
): Promise<CheckedFindings<Checked>> {
  let unconfined: ReturnType<typeof withoutSandbox> | undefined;
  const openUnconfined = () => (unconfined ??= withoutSandbox({ env, cwd }));
  const { skills, files } = lintRepository(scope, { hosts, showPath: (path) => relativePosix(cwd, path) });
  const linted = new Map(skills.map(({ target, diagnostics }) => [target, diagnostics]));
  const work = async (target: Target, signal: AbortSignal): Promise<Checked> => ({
    target,
    ...(await checkLocally(target, linted.get(target), { env, signal, openUnconfined })),
  });
  const checked = await mapWithProgress(scope.targets, work, availableParallelism(), progress);
  const syntax = await syntaxLayers(checked, env, progress.signal);
  const withSyntax = checked.map((skill, index) => ({
    ...skill,
    layers: { ...skill.layers, ...(syntax[index] && { syntax: syntax[index] }) },
  }));
  return { skills: withSyntax, files };
}

async function addTriggerLayer(
  skills: readonly Checked[],
  { env, observer, connect, agent: installed }: CheckContext,
): Promise<{ skills: Checked[]; usage: Usage; uncounted: number | undefined; cacheProblem: Message | undefined }> {
  const planFor = triggerPlanner(catalogHost({ agent: installed }));
  const tested =
    installed === undefined ? skills : skills.map((one) => ({ ...one, skill: asBuilt(one.skill, one.staged) }));
  const planned = readTriggerSubjects(tested).map((subject) => ({ ...subject, plan: planFor(subject) }));
  const plans = planned.map(({ plan }) => plan);
  const agent = plans.some(({ status }) => status !== "empty") ? await connect() : undefined;
  const measured =
    agent && !("unavailable" in agent)
      ? await observer.step({ label: TRIGGER_STEP }, (progress) =>
          measureTriggers(plans, { agent, cacheFolder: cacheFolder(env) }, progress),
        )
      : undefined;
  const withLayer = planned.map(({ plan }, index) => {
    const skill = skills[index] as Checked;
    const trigger =
      agent && "unavailable" in agent && plan.status !== "empty"
        ? unavailableLayer(agent.unavailable, plan.problems)
        : triggerLayer(plan, measured?.results.get(plan));
    return { ...skill, layers: { ...skill.layers, trigger } };
  });
  return {
    skills: withLayer,
    usage: measured?.usage ?? NO_USAGE,
    uncounted: measured?.uncounted,
    cacheProblem: measured?.cacheProblem,
  };
}

async function addRunLayer(
  skills: readonly Checked[],
  context: CheckContext,
): Promise<{ skills: Checked[]; usage: Usage }> {
  const planned = skills.map((skill) => ({
    skill,
    work: context.cheap ? skippedLayer(CHEAP_REASON) : readSuite(skill),
  }));
  const suites = planned.flatMap(({ work }) => ("tasks" in work ? [work] : []));
  const { layers, usage } = await runSuiteLayers(suites, skills, context);
  const withLayer = planned.map(({ skill, work }) => {
    const run = "tasks" in work ? layers.get(work) : work;
    return { ...skill, layers: { ...skill.layers, ...(run && { run }) } };
  });
  return { skills: withLayer, usage };
}

/** A skill's tasks, or its skipped layer where it has none to run. */
function readSuite({ target, staged }: Checked): TaskSuite | Layer {
  const list = readTasks(target);
  if (hasNoTasks(list)) return emptyLayer(NO_TASKS, list.problems);
  if (!staged) return unavailableLayer(NOT_BUILT, list.problems);
  return { ...list, location: target, staged: hasErrors(list.problems) ? undefined : staged };
}

async function runSuiteLayers(
  suites: readonly TaskSuite[],
  skills: readonly Checked[],
  { env, cwd, locale, observer, connect }: CheckContext,
): Promise<{ layers: Map<TaskSuite, Layers["run"]>; usage: Usage }> {
  const skipAll = ({ unavailable }: Unavailable) => ({
    layers: new Map(suites.map((suite) => [suite, unavailableLayer(unavailable, suite.problems)])),
    usage: NO_USAGE,
  });
  if (suites.length === 0) return { layers: new Map(), usage: NO_USAGE };
  const agent = await connect();
  if ("unavailable" in agent) return skipAll(agent);
  const projects = skills.map(({ target }) => target.workspace ?? target.path);
  const sandbox = await orUnavailable(() => {
    agent.installed?.assertConfines();
    return openSandbox({ env, cwd, projects });
  });
  if ("unavailable" in sandbox) return skipAll(sandbox);
  // An installed agent finds that its own sandbox is missing only once it is started.
  const ran = await orUnavailable(() =>
    observer.step({ label: TASKS_STEP }, (progress) =>
      runSuites(suites, { agent, sandbox, runs: 1, baseline: false, locale }, progress),
    ),
  );
  if ("unavailable" in ran) return skipAll(ran);
  const { results, usage } = ran;
  return { layers: new Map([...results].map(([suite, result]) => [suite, runLayer(result)])), usage };
}

async function orUnavailable<T>(get: () => T | Promise<T>): Promise<T | Unavailable> {
  try {
    return await get();
  } catch (error) {
    if (!(error instanceof UsageError && ["no_key", "no_sandbox"].includes(error.code))) throw error;
    return { unavailable: joinSentences(error.wording, error.hint) };
  }
}

/** A layer that cannot run fails nothing, so the mistakes in its tests are only warnings. */
function unavailableLayer(reason: Message, problems: readonly Diagnostic[]): Layer {
  const warnings = problems.map((problem): Diagnostic => ({ ...problem, severity: "warn" }));
  return skippedLayer(reason, warnings);
}

function failOnSkips(layers: Partial<Layers>, required: readonly LayerId[]): Partial<Layers> {
  const failed = required.flatMap((id) => {
    const { outcome, reason, diagnostics = [] } = layers[id] ?? {};
    if (outcome !== "skip" || !reason) return [];
    const message = {
      en: `The ${id} layer is required, and could not run: ${reason.en}`,
      zh: `${id} 层是必需的，但未能运行：${reason.zh}`,
    };
    const failure: Diagnostic = { rule: "layer-required", severity: "error", file: ENTRY_FILE, message };
    return [[id, { outcome: "fail", diagnostics: [...diagnostics, failure] }]];
  });
  return { ...layers, ...Object.fromEntries(failed) };
}

/** A skipped layer fails too, if it has something to warn of. */
function failOnWarnings(layers: Partial<Layers>): Partial<Layers> {
  const strictly = (layer: Layer<unknown>): Layer<unknown> =>
    layer.diagnostics.some(({ severity }) => severity === "warn")
      ? { ...layer, outcome: "fail", reason: undefined }
      : layer;
  return Object.fromEntries(Object.entries(layers).map(([id, layer]) => [id, strictly(layer)]));
}
