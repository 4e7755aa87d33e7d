// `skillz optimize`: search for a description on one part of the prompts, and measure it on the other.
import { join } from "node:path";
import { metered } from "../../agent/agent.ts";
import { connectAgent } from "../../agent/connect.ts";
import { UsageError } from "../../core/errors.ts";
import type { Message } from "../../core/locale.ts";
import { cacheFolder } from "../../core/platform.ts";
import { editFile } from "../../place/file.ts";
import type { Manifest } from "../../skill/manifest.ts";
import type { Gain } from "../compare/statistics.ts";
import { modelCost } from "../layers.ts";
import type { EvalObserver } from "../progress.ts";
import { assertRunCount } from "../spec/spec.ts";
import type { TriggerPlan } from "../trigger/plan.ts";
import type { TriggerCost, TriggerSettings } from "../trigger/trigger.ts";
import {
  type Attempt,
  firstError,
  gainBetween,
  type MeasuredSkill,
  searchDescriptions,
  takenPrompt,
} from "./search.ts";
import { FEWEST_HELD_OUT, promptKey, type Split, splitPrompts } from "./split.ts";
import { readOptimizedSubject } from "./subject.ts";
import { type NeighbourPrompt, Trials } from "./trials.ts";

const DEFAULT_CANDIDATES = 5;
const MAX_CANDIDATES = 50;

export interface OptimizeSettings extends Omit<TriggerSettings, "offline" | "since"> {
  /** The most descriptions to try. */
  readonly candidates: number | undefined;
  readonly write: boolean;
}

/**
 * Of a description that won on the training prompts: a `gain` on the held-out ones, one `within-noise`, `too-few` of
 * them to tell, or `no-gain`. Without one: `no-candidate` was better, or there was `nothing-to-fix`.
 */
export type OptimizeVerdict =
  "gain" | "within-noise" | "too-few" | "no-gain" | "no-candidate" | "nothing-to-fix" | "error";

interface Conclusion {
  readonly verdict: OptimizeVerdict;
  readonly heldOut?: Gain | undefined;
  /** What went wrong, or why the held-out prompts rule the description out. */
  readonly problem?: Message | undefined;
}

export interface OptimizeReport extends Conclusion {
  /** The skill's folder. */
  readonly path: string;
  readonly plan: TriggerPlan;
  readonly split: Split;
  readonly attempts: readonly Attempt[];
  readonly original: Manifest;
  /** The best candidate, with its gain over the original on the training prompts. */
  readonly chosen?: { readonly manifest: Manifest; readonly training: Gain | undefined } | undefined;
  /** Whether --write writes it. */
  readonly isRecommended: boolean;
  readonly written: boolean;
  readonly neighbourPrompts: number;
  readonly untestedRivals: number;
  readonly cost: TriggerCost;
  readonly cacheProblem: Message | undefined;
}

export async function optimizeDescription(
  word: string,
  settings: OptimizeSettings,
  observer: EvalObserver,
): Promise<OptimizeReport> {
  const { env, runs, candidates = DEFAULT_CANDIDATES } = settings;
  assertRunCount(runs);
  if (candidates > MAX_CANDIDATES) {
    throw new UsageError("bad_usage", {
      en: `--candidates must be at most ${MAX_CANDIDATES}.`,
      zh: `--candidates 不能超过 ${MAX_CANDIDATES}。`,
    });
  }
  const read = await readOptimizedSubject(word, settings);
  const { target, plan } = read;
  const split = splitPrompts(plan.prompts);
  // A neighbour's prompt must not bring a held-out one into the choice, and the author may want both skills to load.
  const reserved = new Set([...split.heldOut, ...plan.prompts.filter(({ expected }) => expected)].map(promptKey));
  const neighbours = read.neighbours.filter((prompt) => !reserved.has(promptKey(prompt)));

  const { agent, spent } = metered(await connectAgent(settings, [target.config]));
  const cache = settings.useCache ? cacheFolder(env) : undefined;
  const trials = new Trials({ ...read, agent, runs, cacheFolder: cache, observer });
  const prompts = split.training.length + neighbours.length;
  await trials.announce((candidates + 1) * prompts + 2 * split.heldOut.length);
  const { original, best, attempts } = await searchDescriptions(trials, {
    training: split.training,
    neighbours,
    candidates,
  });
  const conclusion =
    best === original ? withoutWinner(original, attempts) : await testOnHeldOut(trials, best, split, read.neighbours);

  const [before, after] = [original.skill.manifest, best.skill.manifest];
  const isRecommended = ["gain", "within-noise", "too-few"].includes(conclusion.verdict);
  const written = settings.write && isRecommended;
  const path = join(target.path, before.file);
  if (written) editFile({ path, newPath: path, before: before.bytes, after: after.bytes });
  return {
    ...conclusion,
    path: target.path,
    plan,
    split,
    attempts,
    original: before,
    chosen: best === original ? undefined : { manifest: after, training: gainBetween(original.cases, best.cases) },
    isRecommended,
    written,
    neighbourPrompts: read.neighbours.length,
    untestedRivals: read.untestedRivals,
    cost: {
      ...modelCost(agent, spent.usage, spent.uncounted),
      requests: spent.requests,
      cachedRuns: trials.cachedRuns,
    },
    cacheProblem: trials.cacheProblem,
  };
}

function withoutWinner({ cases }: MeasuredSkill, attempts: readonly Attempt[]): Conclusion {
  if (attempts.some(({ isError }) => !isError)) return { verdict: "no-candidate" };
  const problem = attempts[0]?.rejection ?? firstError(cases);
  return problem ? { verdict: "error", problem } : { verdict: "nothing-to-fix" };
}

async function testOnHeldOut(
  trials: Trials,
  { skill }: MeasuredSkill,
  split: Split,
  neighbours: readonly NeighbourPrompt[],
): Promise<Conclusion> {
  const before = await trials.measure(trials.original, split.heldOut);
  const after = await trials.measure(skill, split.heldOut);
  const heldOut = gainBetween(before, after);
  const { cases = 0, gain = 0, low = 0 } = heldOut ?? {};
  // Failed runs must not pass for a short list of prompts, with which --write writes.
  if (cases < Math.min(split.heldOut.length, FEWEST_HELD_OUT)) {
    return { verdict: "error", problem: firstError([...before, ...after]) };
  }
  const problem = takenPrompt(before, after, neighbours);
  if (problem || gain < 0) return { verdict: "no-gain", heldOut, problem };
  if (cases < FEWEST_HELD_OUT) return { verdict: "too-few", heldOut };
  return { verdict: low > 0 ? "gain" : gain > 0 ? "within-noise" : "no-gain", heldOut };
}
