import { type Agent, metered, type Probe } from "../../agent/agent.ts";
import { oneLine, shorten } from "../../core/escape.ts";
import { sha256 } from "../../core/files.ts";
import type { Message } from "../../core/locale.ts";
import { ModelError, type Usage } from "../../model/model.ts";
import type { Comparison } from "../compare/changes.ts";
import { mapWithProgress, type Progress } from "../progress.ts";
import type { LabelledPrompt } from "../spec/prompts.ts";
import { AnswerCache } from "./cache.ts";
import type { TriggerPlan } from "./plan.ts";
import { type PromptRun, scorePrompt } from "./score.ts";
import { judgeTriggers, type TriggerVerdict } from "./verdict.ts";

export const TRIGGER_STEP: Message = { en: "Trigger runs", zh: "触发测试" };

export const DEFAULT_RUNS = 3;
const DEFAULT_THRESHOLD = 0.5;
const SHOWN_NAME = 64;

export interface MeasureSettings {
  readonly agent: Agent;
  /** For each prompt. It outranks a test file's own number. */
  readonly runs?: number | undefined;
  /** skillz's cache folder. Without one, nothing is read or kept. */
  readonly cacheFolder?: string | undefined;
}

export interface TriggerResult extends TriggerVerdict {
  readonly plan: TriggerPlan;
  readonly runs: number;
  readonly threshold: number;
  readonly since?: Comparison | undefined;
}

export interface TriggerMeasurement {
  /** For each plan that was ready. */
  readonly results: ReadonlyMap<TriggerPlan, TriggerResult>;
  /** What this call spent. Only requests that were answered count. */
  readonly usage: Usage;
  readonly requests: number;
  readonly uncounted: number;
  readonly cachedRuns: number;
  readonly cacheProblem: Message | undefined;
}

/** One run of one prompt. */
interface Job {
  readonly probe: Probe;
  readonly prompt: string;
  /** Its key in the cache. */
  readonly digest: string;
}

/** Asks the agent. Throws a UsageError for a bad key or model, and the signal's reason once it is aborted. */
export async function measureTriggers(
  plans: readonly TriggerPlan[],
  settings: MeasureSettings,
  progress: Progress,
): Promise<TriggerMeasurement> {
  const { agent, spent } = metered(settings.agent);
  const cache = settings.cacheFolder === undefined ? undefined : new AnswerCache(settings.cacheFolder, "trigger");
  let cachedRuns = 0;
  async function runJob(job: Job, signal: AbortSignal): Promise<PromptRun> {
    const cached = cache?.get(job.digest);
    if (cached) {
      cachedRuns++;
      return cached;
    }
    try {
      const unknown = new Set<string>();
      const onUnknownSkill = (name: string): void => void unknown.add(shorten(oneLine(name), SHOWN_NAME));
      const loaded = await job.probe.decide(job.prompt, { signal, onUnknownSkill });
      const decision = { loaded, ...(unknown.size > 0 && { unknown: [...unknown] }) };
      cache?.set(job.digest, decision);
      return decision;
    } catch (error) {
      if (error instanceof ModelError) return { error: { code: error.code, message: error.wording } };
      throw error;
    }
  }

  const scheduled = plans
    .filter(({ status }) => status === "ready")
    .map((plan) => {
      const runs = settings.runs ?? plan.runs ?? DEFAULT_RUNS;
      return { plan, runs, jobs: jobsByPrompt(agent, plan, runs) };
    });
  // Two versions of a skill that the agent cannot tell apart share their runs, so that no noise comes between them.
  const distinct = new Map(scheduled.flatMap(({ jobs }) => [...jobs.values()].flat()).map((job) => [job.digest, job]));
  if (agent.installed) {
    const count = [...distinct.keys()].filter((digest) => !cache?.get(digest)).length;
    if (count > 0)
      progress.note?.(
        agent.installed.estimate({ kind: "probe", count, tested: scheduled.map(({ plan }) => plan.name) }),
      );
  }
  const work = async (job: Job, signal: AbortSignal) => [job.digest, await runJob(job, signal)] as const;
  const finished = new Map(await mapWithProgress([...distinct.values()], work, agent.concurrency, progress));

  const results = scheduled.map(({ plan, runs, jobs }): TriggerResult => {
    const threshold = plan.threshold ?? DEFAULT_THRESHOLD;
    const cases = plan.prompts.map((prompt) => {
      const made = jobs.get(prompt)?.flatMap((job) => finished.get(job.digest) ?? []);
      const neverLoaded = new Array<PromptRun>(runs).fill({ loaded: [] });
      return scorePrompt(prompt, made ?? neverLoaded, nameIn(agent, plan) ?? plan.name, threshold);
    });
    return { plan, runs, threshold, ...judgeTriggers(plan, cases) };
  });
  const byPlan = new Map(results.map((result) => [result.plan, result]));
  return { results: byPlan, ...spent, cachedRuns, cacheProblem: cache?.problem };
}

/** Undefined for a skill that the model never sees. Whether an installed agent's does is for that agent to show. */
function nameIn(agent: Agent, { name, entry }: TriggerPlan): string | undefined {
  return agent.installed ? name : entry?.skill.name;
}

/** Empty for a skill that the model never sees: no request is needed to learn that it is never loaded. */
function jobsByPrompt(agent: Agent, plan: TriggerPlan, runs: number): Map<LabelledPrompt, Job[]> {
  const { catalog, prompts } = plan;
  const name = nameIn(agent, plan);
  if (name === undefined) return new Map();
  const probe = agent.probe(catalog, name);
  const jobsFor = ({ prompt }: LabelledPrompt): Job[] =>
    Array.from({ length: runs }, (_, run) => {
      return { probe, prompt, digest: sha256(JSON.stringify([probe.digest, prompt, run])) };
    });
  return new Map(prompts.map((prompt) => [prompt, jobsFor(prompt)]));
}
