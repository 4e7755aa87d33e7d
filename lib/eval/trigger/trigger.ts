import { sha256 } from "../../core/files.ts";
import type { Message } from "../../core/locale.ts";
import { mapConcurrently } from "../../core/pool.ts";
import { addUsage, type Model, ModelError, NO_USAGE, type Usage } from "../../model/model.ts";
import { DecisionCache } from "./cache.ts";
import { decide, type Question, scriptOf } from "./decide.ts";
import type { TriggerPlan } from "./plan.ts";
import { judge, type Run, type Scores, scoresOf, type TriggerCase } from "./score.ts";

const DEFAULT_RUNS = 3;
const DEFAULT_THRESHOLD = 0.5;

export interface TriggerOptions {
  readonly model: Model;
  /** For each prompt. It outranks a test file's own number. */
  readonly runs?: number | undefined;
  /** skillz's cache folder. Without one, nothing is read or kept. */
  readonly cacheFolder?: string | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Counts runs. */
  readonly onProgress?: ((done: number, total: number) => void) | undefined;
}

export interface TriggerResult extends Scores {
  readonly plan: TriggerPlan;
  readonly runs: number;
  readonly threshold: number;
  readonly cases: readonly TriggerCase[];
}

export interface TriggerReport {
  /** One for each plan that was ready, in their order. */
  readonly results: readonly TriggerResult[];
  /** What this call spent. Only requests that were answered count. */
  readonly usage: Usage;
  readonly requests: number;
  readonly cachedRuns: number;
  readonly cacheProblem: Message | undefined;
}

interface Job {
  readonly question: Question;
  readonly digest: string;
  /** Its place among its prompt's runs. */
  readonly into: Run[];
  readonly run: number;
}

/** Asks the model. Throws a UsageError for a bad key or model, and the signal's reason once it is aborted. */
export async function runTriggers(plans: readonly TriggerPlan[], options: TriggerOptions): Promise<TriggerReport> {
  const { model, cacheFolder, signal, onProgress } = options;
  const cache = cacheFolder === undefined ? undefined : new DecisionCache(cacheFolder);
  const sheets = plans
    .filter(({ status }) => status === "ready")
    .map((plan) => {
      const runs = options.runs ?? plan.runs ?? DEFAULT_RUNS;
      // A skill that the model never sees is never loaded, and no request is needed to learn that.
      const rows = plan.prompts.map((prompt) => ({ prompt, runs: new Array<Run>(runs).fill({ loaded: [] }) }));
      return { plan, runs, rows };
    });
  const jobs = sheets.flatMap(({ plan, rows }) => jobsOf(model, plan, rows));

  const spent = { usage: NO_USAGE, requests: 0, cachedRuns: 0 };
  const send: Model["send"] = async (request, stop) => {
    const reply = await model.send(request, stop);
    spent.requests++;
    spent.usage = addUsage(spent.usage, reply.usage);
    return reply;
  };
  async function play({ question, digest }: Job, stop: AbortSignal): Promise<Run> {
    const cached = cache?.get(digest);
    if (cached) spent.cachedRuns++;
    try {
      const loaded = cached ?? (await decide(send, question, stop));
      if (!cached) cache?.set(digest, loaded);
      return { loaded };
    } catch (error) {
      if (error instanceof ModelError) return { error: { code: error.code, message: error.wording } };
      throw error;
    }
  }
  let done = 0;
  onProgress?.(done, jobs.length);
  async function work(job: Job, stop: AbortSignal): Promise<void> {
    job.into[job.run] = await play(job, stop);
    onProgress?.(++done, jobs.length);
  }
  await mapConcurrently(jobs, work, { concurrency: model.concurrency, signal });

  const results = sheets.map(({ plan, runs, rows }): TriggerResult => {
    const threshold = plan.threshold ?? DEFAULT_THRESHOLD;
    const cases = rows.map((row) => judge(row.prompt, row.runs, plan.entry?.skill.name ?? plan.name, threshold));
    return { plan, runs, threshold, cases, ...scoresOf(cases) };
  });
  return { results, ...spent, cacheProblem: cache?.problem };
}

function jobsOf(
  { provider, endpoint, id }: Model,
  { lineup, entry }: TriggerPlan,
  rows: readonly { readonly prompt: { readonly prompt: string }; readonly runs: Run[] }[],
): Job[] {
  if (!entry) return [];
  const script = scriptOf(lineup);
  const skill = entry.skill.name;
  // The catalog is long, so it is hashed once and not for each run.
  const setting = sha256(JSON.stringify([provider, endpoint, id, script, skill]));
  return rows.flatMap(({ prompt: { prompt }, runs: into }) =>
    into.map((_, run) => {
      const digest = sha256(JSON.stringify([setting, prompt, run]));
      return { question: { lineup, script, skill, prompt }, digest, into, run };
    }),
  );
}
