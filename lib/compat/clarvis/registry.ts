import { inNameOrder } from "../../catalog/entries.ts";
import { skillSearcher } from "../../source/roots-search.ts";
import type { SkillConfig } from "./config.ts";
import { SkillError, unknownSkill } from "./errors.ts";
import { announce, type SkillDiagnostic, toSkillDiagnostic } from "./findings.ts";
import type { SkillInfo } from "./merge.ts";
import { findResource, listResources, type SkillResource } from "./resources.ts";
import { type Discovery, discover } from "./scan.ts";

export interface SkillContent extends SkillInfo {
  body: string;
  resources: SkillResource[];
}

export interface SkillMatch extends SkillInfo {
  /** Comparable only within one result. */
  score: number;
}

export interface SearchSkillsOptions {
  /** 10 by default. */
  limit?: number | undefined;
}

/** The skills as they were at one moment. Only resources are looked up afresh. */
export interface SkillRegistry {
  readonly size: number;
  /** In name order. */
  list(): SkillInfo[];
  get(name: string): SkillContent | undefined;
  resource(name: string, rel: string): string;
  /** Best first. The query may be a user's whole request. */
  search(query: string, options?: SearchSkillsOptions): SkillMatch[];
  diagnostics(): SkillDiagnostic[];
}

export function discoverSkills(config: SkillConfig): SkillRegistry {
  return createRegistry(discover(config), config);
}

/** Warns of the findings, or throws for them in strict mode. */
export function createRegistry(
  { skills, findings }: Discovery,
  { strict, followSymlinks }: SkillConfig,
): SkillRegistry {
  announce(findings, strict);
  const byName = new Map(skills.map((skill) => [skill.name, skill]));
  const infos = inNameOrder(skills.map(({ info }) => info));
  const search = skillSearcher(skills);
  return {
    size: byName.size,
    list: () => [...infos],
    get(name) {
      const skill = byName.get(name);
      if (!skill) return undefined;
      const listing = listResources(skill, followSymlinks);
      announce(listing.findings, false);
      if (listing.findings.some(({ rule, file }) => rule === "private-key" && file === skill.info.path))
        return undefined;
      return { ...skill.info, body: skill.body(), resources: listing.resources };
    },
    resource(name, rel) {
      const skill = byName.get(name);
      if (!skill) throw unknownSkill(name, byName.keys());
      return findResource(skill, rel, followSymlinks);
    },
    search(query, { limit = 10 } = {}) {
      if (typeof query !== "string" || !(limit >= 0)) {
        throw new SkillError("invalid_input", {
          en: "A search takes a string, and a limit of 0 or more.",
          zh: "搜索需要一个字符串，且 limit 不能小于 0。",
        });
      }
      return search(query, limit).map(({ skill, score }) => ({ ...skill.info, score }));
    },
    diagnostics: () => findings.map(toSkillDiagnostic),
  };
}
