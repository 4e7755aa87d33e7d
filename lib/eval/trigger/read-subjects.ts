import type { Skill } from "../../skill/skill.ts";
import { openTarget } from "../../source/open.ts";
import { findTargets, type Target } from "../../source/targets.ts";
import { memoized } from "../memoized.ts";
import { promptReader } from "../spec/prompts.ts";
import type { TriggerSubject } from "./plan.ts";

export interface OpenedTarget {
  readonly target: Target;
  readonly skill: Skill;
}

/** Reads each skill's prompts, and the skills that it competes with: the other tested ones, its workspace's and `rivals`. */
export function readTriggerSubjects<Tested extends OpenedTarget>(
  tested: readonly Tested[],
  rivals: readonly Target[] = [],
): (Tested & TriggerSubject)[] {
  const opened = new Map(tested.map(({ target, skill }) => [target.path, skill]));
  const readOffered = memoized((workspace: string | undefined) => {
    const others = [...(workspace ? findTargets([], workspace).targets : []), ...rivals];
    return [...opened.values(), ...others.filter(({ path }) => !opened.has(path)).map((other) => openTarget(other))];
  });
  const readPrompts = promptReader();
  return tested.map((one) => ({
    ...one,
    promptSet: readPrompts(one.target, one.skill.name),
    offered: readOffered(one.target.workspace),
  }));
}
