import type { Skill } from "../../skill/skill.ts";
import type { Subject } from "../rule.ts";

/** Lets rules share one scan. Only the latest skill's is kept, so memory does not grow with the number of skills. */
export function oncePerSkill<Result>(scan: (subject: Subject) => Result): (subject: Subject) => Result {
  let latest: { skill: Skill; result: Result } | undefined;
  return (subject) => {
    if (latest?.skill !== subject.skill) latest = { skill: subject.skill, result: scan(subject) };
    return latest.result;
  };
}
