// A host's verdict on a skill where it lies, on this computer. `skillz hosts` and `skillz list` both come here.
import { join } from "node:path";
import { resolveRealPath } from "../core/disk.ts";
import { isWithin } from "../core/paths.ts";
import type { Environment } from "../core/platform.ts";
import { findUnmetNeed } from "../hosts/gates.ts";
import { hostVerdicts, type Verdicts } from "../hosts/load.ts";
import { HOSTS, type HostId } from "../hosts/table.ts";
import { type Dropped, drop, hide, type Verdict } from "../hosts/verdict.ts";
import type { Skill } from "../skill/skill.ts";
import { ignoreFileFinder } from "./ignore-files.ts";

/** Where a skill lies in a folder that a host reads. */
export interface PlaceInRoot {
  readonly root: string;
  /** The names that lead from the root to the skill's folder. */
  readonly route: readonly string[];
  readonly realPath: string;
  readonly insideSkill: boolean;
  readonly inPlugin?: boolean;
  /** What the skill's folder holds, where that is known already. */
  readonly names?: readonly string[] | undefined;
}

/** A host with no place is taken to have the skill as a real folder, directly in one that it reads. */
export type PlacedJudge = (
  hosts: readonly HostId[],
  skill: Skill,
  placeFor: (host: HostId) => PlaceInRoot | Dropped | undefined,
) => Verdicts;

/** Make one for each run: it remembers the ignore files that it has read. */
export function placedJudge(env: Environment): PlacedJudge {
  const ignoreFinders = new Map<HostId, ReturnType<typeof ignoreFileFinder>>();

  function findIgnoring(host: HostId, { root, route, names }: PlaceInRoot): Dropped | undefined {
    const { ignoreFiles } = HOSTS[host].scan;
    if (!ignoreFiles) return undefined;
    const find = ignoreFinders.get(host) ?? ignoreFileFinder(ignoreFiles);
    ignoreFinders.set(host, find);
    const file = find(root, route, names);
    if (!file) return undefined;
    return drop("ignored", { en: `${file} in the skills folder ignores it`, zh: `skills 文件夹中的 ${file} 忽略了它` });
  }

  function withGates(host: HostId, skill: Skill, verdict: Verdict): Verdict {
    const { gateKeys } = HOSTS[host].loader;
    if (!gateKeys || !verdict.loads) return verdict;
    const unmet = findUnmetNeed(skill.manifest?.data.metadata, gateKeys, env);
    return unmet ? hide(verdict, unmet) : verdict;
  }

  return (hosts, skill, placeFor) => {
    const verdicts = new Map<HostId, Verdict>();
    for (const [host, verdict] of hostVerdicts(hosts, skill)) {
      const place = placeFor(host);
      const missed =
        place && ("loads" in place ? place : (findOutOfReach(host, skill, place) ?? findIgnoring(host, place)));
      verdicts.set(host, missed ?? withGates(host, skill, verdict));
    }
    return verdicts;
  };
}

/** Why the host's own walk of the root never comes to this folder. */
function findOutOfReach(host: HostId, skill: Skill, place: PlaceInRoot): Dropped | undefined {
  const { scan } = HOSTS[host];
  const { route, realPath } = place;
  if (place.insideSkill && !scan.nestedSkills) {
    return drop("inside-skill", { en: "it lies inside another skill", zh: "它位于另一个技能内部" });
  }
  if (route.length > ((place.inPlugin && scan.pluginDepth) || scan.depth)) {
    return drop("too-deep", { en: "it lies too many folders deep", zh: "它所在的文件夹层级太深" });
  }
  if (!scan.dotDirectories && route.some((name) => name.startsWith("."))) {
    return drop("folder-hidden", { en: "a folder's name starts with a dot", zh: "文件夹名以点开头" });
  }
  if (!scan.linkedFolders && !isWithin(resolveRealPath(place.root), realPath)) {
    return drop("folder-linked", {
      en: "its folder is a link out of the skills folder",
      zh: "它的文件夹是指向 skills 文件夹之外的链接",
    });
  }
  if (scan.linkedEntries || !skill.manifest) return undefined;
  const entry = join(realPath, skill.manifest.file);
  const realEntry = resolveRealPath(entry);
  if (realEntry === entry) return undefined;
  if (scan.refusesEntryLinks) return drop("entry-linked", { en: "SKILL.md is a link", zh: "SKILL.md 是一个链接" });
  if (isWithin(realPath, realEntry)) return undefined;
  return drop("entry-linked", { en: "SKILL.md is a link that leaves the skill", zh: "SKILL.md 是指向技能之外的链接" });
}
