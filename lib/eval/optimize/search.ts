// Climbs from one description to a better one. Nothing here is given the held-out prompts.
import { oneLine } from "../../core/escape.ts";
import type { Message } from "../../core/locale.ts";
import { ModelError } from "../../model/model.ts";
import { type Gain, pairedGain } from "../compare/statistics.ts";
import { promptTitle } from "../run/task.ts";
import type { LabelledPrompt } from "../spec/prompts.ts";
import { judgedPrompt, type TriggerCase } from "../trigger/score.ts";
import { type DescribedSkill, withDescription } from "./candidate.ts";
import { isAlwaysRight, type Setback } from "./questions.ts";
import { promptKey } from "./split.ts";
import type { NeighbourPrompt, Trials } from "./trials.ts";

/** One description that was asked for. */
export interface Attempt {
  /** Absent where the model gave none. */
  readonly description?: string;
  /** Against the best description so far, on the training prompts. Absent where it was not run. */
  readonly training?: Gain | undefined;
  /** Absent where it became the best so far. */
  readonly rejection?: Message | undefined;
  /** The rejection is the agent's failure, and says nothing of a description. */
  readonly isError?: boolean;
}

export interface MeasuredSkill {
  readonly skill: DescribedSkill;
  readonly cases: readonly TriggerCase[];
}

export interface SearchRequest {
  readonly training: readonly LabelledPrompt[];
  readonly neighbours: readonly NeighbourPrompt[];
  /** The most descriptions to ask for. */
  readonly candidates: number;
}

const TRIED_BEFORE: Message = { en: "It was tried before.", zh: "该描述已经试过。" };
const NO_BETTER: Message = { en: "It is no better.", zh: "它没有更好。" };

export const firstError = (cases: readonly TriggerCase[]): Message | undefined =>
  cases.flatMap(({ errors }) => errors)[0]?.message;

/** Both hold the same prompts, in the same order. */
export function gainBetween(before: readonly TriggerCase[], after: readonly TriggerCase[]): Gain | undefined {
  return pairedGain(before.map((found, index) => [judgedPrompt(found), judgedPrompt(after[index] as TriggerCase)]));
}

export async function searchDescriptions(
  trials: Trials,
  { training, neighbours, candidates }: SearchRequest,
): Promise<{ original: MeasuredSkill; best: MeasuredSkill; attempts: Attempt[] }> {
  const original = { skill: trials.original, cases: await trials.measure(trials.original, training) };
  let best: MeasuredSkill = original;
  const attempts: Attempt[] = [];

  /** The checks go from the cheapest to the dearest. */
  async function tryDescription(description: string): Promise<Attempt> {
    const tried = [original.skill.manifest.description, ...attempts.map((attempt) => attempt.description)];
    if (tried.some((text) => oneLine(text ?? "") === description)) return { description, rejection: TRIED_BEFORE };
    const skill = withDescription(original.skill, description);
    const objection = trials.objectionTo(skill);
    if (objection) return { description, rejection: objection };
    const cases = await trials.measure(skill, training);
    const gain = gainBetween(best.cases, cases);
    // The prompts that got no decision may be the very ones that it breaks, so its lead has to outweigh them.
    const lost = cases.filter(({ decided }, index) => decided === 0 && best.cases[index]?.decided);
    if (!gain || (lost.length > 0 && Math.round(gain.gain * gain.cases) <= lost.length)) {
      return { description, rejection: firstError([...lost, ...best.cases]), isError: true };
    }
    if (gain.gain <= 0) return { description, training: gain, rejection: NO_BETTER };
    const rejection = await neighbourObjection(trials, skill, neighbours);
    if (!rejection) best = { skill, cases };
    return { description, training: gain, rejection };
  }

  while (attempts.length < candidates && !best.cases.every(isAlwaysRight)) {
    const setbacks = attempts.flatMap(({ description, rejection }): Setback[] =>
      description && rejection ? [{ description, problem: rejection.en }] : [],
    );
    try {
      attempts.push(await tryDescription(await trials.propose(best.skill, best.cases, setbacks)));
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      attempts.push({ rejection: error.wording, isError: true });
    }
  }
  return { original, best, attempts };
}

/** Runs the original only on the prompts that the candidate does not leave alone. */
async function neighbourObjection(
  trials: Trials,
  candidate: DescribedSkill,
  neighbours: readonly NeighbourPrompt[],
): Promise<Message | undefined> {
  const after = (await trials.measure(candidate, neighbours)).filter(({ outcome }) => outcome !== "pass");
  const suspects = neighbours.filter(({ prompt }) => after.some((found) => found.prompt === prompt));
  return takenPrompt(await trials.measure(trials.original, suspects), after, neighbours);
}

/** Names a neighbour's prompt that the original left alone, and that the candidate takes or gives no decision on. */
export function takenPrompt(
  before: readonly TriggerCase[],
  after: readonly TriggerCase[],
  neighbours: readonly NeighbourPrompt[],
): Message | undefined {
  for (const [index, { prompt, expected, outcome }] of after.entries()) {
    const owner = neighbours.find((neighbour) => promptKey(neighbour) === promptKey({ prompt }))?.owner;
    const earlier = before[index]?.outcome;
    if (!owner || expected || outcome === "pass" || earlier === "fail" || earlier === outcome) continue;
    const [title, name] = [promptTitle(prompt), oneLine(owner)];
    return outcome === "fail"
      ? { en: `It takes "${title}" from ${name}.`, zh: `它抢走了 ${name} 的“${title}”。` }
      : { en: `It could not be checked on "${title}" of ${name}.`, zh: `无法用 ${name} 的“${title}”检查它。` };
  }
  return undefined;
}
