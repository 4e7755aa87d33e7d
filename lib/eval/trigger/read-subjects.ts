import { remembered } from "../../core/remembered.ts";
import type { Skill } from "../../skill/skill.ts";
import { openTarget } from "../../source/open.ts";
import { findTargets, type Target } from "../../source/targets.ts";
import { promptReader } from "../spec/prompts.ts";
import type { TriggerSubject } from "./plan.ts";

export interface OpenedTarget {
  readonly target: Target;
  readonly skill: Skill;
}

export interface ReadSubject extends OpenedTarget, TriggerSubject {
  /** The skills of `offered`, with where each lies. */
  readonly offeredTargets: readonly OpenedTarget[];
}

/** Reads each skill's prompts, and the skills that it competes with: the other tested ones, its workspace's and `rivals`. */
export function readTriggerSubjects<Tested extends OpenedTarget>(
  tested: readonly Tested[],
  rivals: readonly Target[] = [],
): (Tested & ReadSubject)[] {
  const testedPaths = new Set(tested.map(({ target }) => target.path));
  const readOffered = remembered((workspace: string | undefined) => {
    const others = [...(workspace ? findTargets([], workspace).targets : []), ...rivals];
    const opened = others
      .filter(({ path }) => !testedPaths.has(path))
      .map((target) => ({ target, skill: openTarget(target) }));
    const offeredTargets = [...tested, ...opened];
    return { offeredTargets, offered: offeredTargets.map(({ skill }) => skill) };
  });
  const readPrompts = promptReader();
  return tested.map((one) => ({
    ...one,
    promptSet: readPrompts(one.target, one.skill.name),
    ...readOffered(one.target.workspace),
  }));
}
