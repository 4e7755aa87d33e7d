import type { OfferedCatalog } from "../../agent/agent.ts";
import { remembered } from "../../core/remembered.ts";
import { createSearchIndex, type SearchIndex } from "../../search/search.ts";
import type { LabelledPrompt } from "../spec/prompts.ts";
import type { TriggerPlan } from "./plan.ts";

export interface EstimatedCase extends LabelledPrompt {
  /** The skill's place among those that share a word with the prompt. Null where it shares none. */
  readonly rank: number | null;
  /** The best three of the rivals that rank higher. */
  readonly outrankedBy: readonly string[];
  /** Only for a prompt that should load the skill. A shared word is no sign that one will load it wrongly. */
  readonly concern: "no-match" | "outranked" | null;
}

export interface TriggerEstimate {
  readonly plan: TriggerPlan;
  readonly cases: readonly EstimatedCase[];
}

/** Ranks by words, over what the model would see. One for each plan that is ready. */
export function estimateTriggers(plans: readonly TriggerPlan[]): Map<TriggerPlan, TriggerEstimate> {
  const indexFor = remembered(indexOf);
  const estimatePlan = (plan: TriggerPlan): TriggerEstimate => ({
    plan,
    cases: plan.prompts.map((prompt) => estimate(indexFor(plan.catalog), prompt, plan.entry?.skill.name)),
  });
  return new Map(plans.filter(({ status }) => status === "ready").map((plan) => [plan, estimatePlan(plan)]));
}

function indexOf({ listed }: OfferedCatalog): SearchIndex {
  return createSearchIndex([...listed].map(([name, { description }]) => ({ id: name, name, description })));
}

function estimate(index: SearchIndex, prompt: LabelledPrompt, skill: string | undefined): EstimatedCase {
  const hits = index.search(prompt.prompt);
  const own = hits.find(({ id }) => id === skill);
  const above = own ? hits.filter(({ score }) => score > own.score) : hits;
  const concern = !own ? "no-match" : above.length > 0 ? "outranked" : null;
  return {
    ...prompt,
    rank: own ? above.length + 1 : null,
    outrankedBy: above.slice(0, 3).map(({ id }) => id),
    concern: prompt.expected ? concern : null,
  };
}
