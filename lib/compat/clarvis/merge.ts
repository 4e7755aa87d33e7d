import type { SkillScope, SkillSource } from "./config.ts";
import type { SkillFrontmatter } from "./frontmatter.ts";

/** Where a skill was found. */
export interface SkillOrigin {
  source: SkillSource;
  scope: SkillScope;
  root: string;
  dir: string;
}

export interface SkillInfo extends SkillOrigin {
  name: string;
  description: string;
  /** The whole frontmatter. */
  metadata: SkillFrontmatter;
  allowedTools?: string[];
  userInvocable: boolean;
  /** Of its SKILL.md. */
  path: string;
  /** The skills of this name in earlier roots, nearest first. */
  shadowed?: SkillOrigin[];
}

export interface ResolvedSkill {
  info: SkillInfo;
  body: string;
}

/** One skill for each name. Takes a group for each root, and the last one wins. */
export function mergeSkills(groups: readonly (readonly ResolvedSkill[])[]): ResolvedSkill[] {
  const winners = new Map<string, ResolvedSkill>();
  for (const skill of groups.flat()) {
    const earlier = winners.get(skill.info.name);
    winners.set(skill.info.name, earlier ? shadowing(skill, earlier.info) : skill);
  }
  return [...winners.values()];
}

function shadowing(
  skill: ResolvedSkill,
  { source, scope, root, dir, shadowed: before = [] }: SkillInfo,
): ResolvedSkill {
  const all = [...(skill.info.shadowed ?? []), { source, scope, root, dir }, ...before];
  const shadowed = all.filter((origin) => origin.dir !== skill.info.dir);
  return shadowed.length > 0 ? { ...skill, info: { ...skill.info, shadowed } } : skill;
}
