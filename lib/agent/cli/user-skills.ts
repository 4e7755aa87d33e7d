import { readFileSync } from "node:fs";
import { fileOf } from "../../core/files.ts";
import { homeFolder } from "../../core/platform.ts";
import { ENTRY_FILE } from "../../skill/manifest.ts";
import { hostRoots } from "../../source/host-roots.ts";
import type { RootedSkill } from "../../source/roots.ts";
import { surveyHosts } from "../../source/survey.ts";
import type { SkillFiles } from "../agent.ts";
import type { InstalledCli } from "./installed.ts";

/** The skills in the user's home folder that the agent loads wherever it is started. */
export function findUserSkills({ driver: { host }, env }: InstalledCli): RootedSkill[] {
  const home = homeFolder(env);
  const bases = { project: home, home, env };
  const roots = hostRoots({ ...bases, project: "" }, [host]).filter(({ scope }) => scope === "user");
  return surveyHosts({ ...bases, hosts: [host], roots }).installed.flatMap(({ hosts }) => {
    const found = hosts.get(host);
    return found?.status === "loads" ? [found.skill] : [];
  });
}

export function entryOf({ name, entryPath }: RootedSkill): SkillFiles {
  return { name, files: new Map([[ENTRY_FILE, fileOf(readFileSync(entryPath))]]) };
}

/** The SKILL.md of each of the user's skills that has this name. */
export function twinsOf(tested: string, userSkills: readonly RootedSkill[]): string[] {
  return userSkills.filter(({ name }) => name === tested).map(({ entryPath }) => entryPath);
}
