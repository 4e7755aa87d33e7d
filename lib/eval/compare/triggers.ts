// `trigger --since`: puts today's prompts to today's catalog, and to the catalog of an earlier revision.

import type { Environment } from "../../core/platform.ts";
import { remembered } from "../../core/remembered.ts";
import type { Skill } from "../../skill/skill.ts";
import { openTarget } from "../../source/open.ts";
import type { Target } from "../../source/targets.ts";
import { openTested } from "../trigger/choice.ts";
import type { TriggerMeasurement, TriggerResult } from "../trigger/measure.ts";
import type { TriggerPlan, TriggerSubject } from "../trigger/plan.ts";
import type { OpenedTarget, ReadSubject } from "../trigger/read-subjects.ts";
import { judgedPrompt, type TriggerCase } from "../trigger/score.ts";
import { judgeTriggers } from "../trigger/verdict.ts";
import { compareCases, NEW_SKILL, notCompared } from "./changes.ts";
import { withEarlierSkills } from "./earlier.ts";

export interface TriggerComparer {
  readonly revision: string;
  readonly env: Environment;
  readonly agent: string | undefined;
  planFor(subject: TriggerSubject): TriggerPlan;
  measure(plans: readonly TriggerPlan[]): Promise<TriggerMeasurement>;
}

/** The rivals go back in time too, since an edit to one skill can take another's prompts. */
export function compareTriggers(
  subjects: readonly (ReadSubject & { readonly plan: TriggerPlan })[],
  { revision, env, agent, planFor, measure }: TriggerComparer,
): Promise<TriggerMeasurement> {
  const ready = subjects.filter(({ plan }) => plan.status === "ready");
  const tested = ready.map(({ target }) => target);
  const rivals = [...new Set(ready.map(({ offeredTargets }) => offeredTargets))].flat().map(({ target }) => target);
  return withEarlierSkills({ revision, env, tested, rivals }, async (earlierOf) => {
    // Opened as today's are, so that an unchanged skill gives the same runs.
    const opened = new Map<Target, Skill>();
    for (const earlier of subjects.flatMap(({ target }) => earlierOf(target) ?? [])) {
      opened.set(earlier, await openTested(earlier, { agent }));
    }
    const open = remembered((target: Target) => opened.get(target) ?? openTarget(target));
    function earlierSkill({ target, skill }: OpenedTarget): Skill | undefined {
      const earlier = earlierOf(target);
      return earlier === target ? skill : earlier && open(earlier);
    }
    const earlierOffered = remembered((offered: readonly OpenedTarget[]) =>
      offered.flatMap((one) => earlierSkill(one) ?? []),
    );
    const pairs = ready.map((subject) => {
      const { plan, promptSet, offeredTargets } = subject;
      const skill = earlierSkill(subject);
      return { plan, earlier: skill && planFor({ skill, promptSet, offered: earlierOffered(offeredTargets) }) };
    });
    const measured = await measure(pairs.flatMap(({ plan, earlier }) => (earlier ? [plan, earlier] : [plan])));
    const results = pairs.flatMap(({ plan, earlier }) => {
      const today = measured.results.get(plan);
      return today ? [[plan, withComparison(today, earlier && measured.results.get(earlier), revision)] as const] : [];
    });
    return { ...measured, results: new Map(results) };
  });
}

function withComparison(today: TriggerResult, earlier: TriggerResult | undefined, revision: string): TriggerResult {
  if (!earlier) return { ...today, since: notCompared(revision, NEW_SKILL) };
  const compared = today.cases.map((found, index) => {
    const before = judgedPrompt(earlier.cases[index] as TriggerCase);
    return { title: found.prompt, file: found.file, line: found.line, before, after: judgedPrompt(found) };
  });
  const since = compareCases(revision, compared);
  return {
    ...today,
    since,
    ...judgeTriggers(today.plan, today.cases, (index) => since.cases[index]?.isRegression ?? true),
  };
}
