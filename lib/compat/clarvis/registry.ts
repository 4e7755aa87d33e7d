import { inNameOrder } from "../../catalog/entries.ts";
import { createSearchIndex, type SearchDocument, type SearchIndex } from "../../search/search.ts";
import type { SkillConfig } from "./config.ts";
import { SkillError, unknownSkill } from "./errors.ts";
import { announce, type SkillDiagnostic, toSkillDiagnostic } from "./findings.ts";
import type { ResolvedSkill, SkillInfo } from "./merge.ts";
import { listResources, resourceOf, type SkillResource } from "./resources.ts";
import { type Scan, scanRoots } from "./scan.ts";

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
  return admitScan(scanRoots(config), config);
}

/** Warns of a scan's findings, or throws for them in strict mode. */
export function admitScan(scan: Scan, { strict, followSymlinks }: SkillConfig): SkillRegistry {
  announce(scan.findings, strict);
  return registryOf(scan, followSymlinks);
}

export function registryOf({ skills, findings }: Omit<Scan, "fingerprint">, followSymlinks: boolean): SkillRegistry {
  const byName = new Map(skills.map((skill) => [skill.info.name, skill]));
  const infos = inNameOrder(skills.map(({ info }) => info));
  let index: SearchIndex | undefined;
  return {
    size: byName.size,
    list: () => [...infos],
    get(name) {
      const skill = byName.get(name);
      if (!skill) return undefined;
      const listing = listResources(skill.info, followSymlinks);
      announce(listing.findings, false);
      return { ...skill.info, body: skill.body, resources: listing.resources };
    },
    resource(name, rel) {
      const skill = byName.get(name);
      if (!skill) throw unknownSkill(name, byName.keys());
      return resourceOf(skill.info, rel, followSymlinks);
    },
    search(query, { limit = 10 } = {}) {
      if (typeof query !== "string" || !(limit >= 0)) {
        throw new SkillError("invalid_input", {
          en: "A search takes a string, and a limit of 0 or more.",
          zh: "搜索需要一个字符串，且 limit 不能小于 0。",
        });
      }
      index ??= createSearchIndex(documentsOf(skills));
      return index.find(query, { limit }).flatMap(({ id, score }) => {
        const skill = byName.get(id);
        return skill ? [{ ...skill.info, score }] : [];
      });
    },
    diagnostics: () => findings.map(toSkillDiagnostic),
  };
}

/** One at a time, so that the bodies are never all decoded at once. */
function* documentsOf(skills: readonly ResolvedSkill[]): Generator<SearchDocument> {
  for (const { info, body } of skills) yield { id: info.name, name: info.name, description: info.description, body };
}
