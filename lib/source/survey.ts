// What each host ends up with: which installed skills it loads, drops, or passes over for another of the same name.
import { join } from "node:path";
import { isFile, resolveRealPath } from "../core/disk.ts";
import { diskFile } from "../core/folder.ts";
import type { Message } from "../core/locale.ts";
import { isWithin } from "../core/paths.ts";
import { hostVerdicts, type Verdicts } from "../hosts/load.ts";
import { HOSTS, type HostId } from "../hosts/table.ts";
import type { Skill } from "../skill/skill.ts";
import { hostRoots, type RootBases } from "./host-roots.ts";
import { type LenientFrontmatter, readLeniently } from "./lenient.ts";
import { openEntry, type Root, type RootFolder, walkRoot } from "./root-folders.ts";
import type { RootProblem } from "./root-problems.ts";
import { type RootedSkill, rootSkill } from "./roots.ts";

/** What one host makes of one folder. `skill` has the name and description as that host reads them. */
export type HostStatus =
  | { readonly status: "loads"; readonly skill: RootedSkill; readonly hidden: boolean }
  | { readonly status: "shadowed"; readonly by: InstalledSkill }
  | { readonly status: "dropped"; readonly reason: Message };

/** One skill folder under one root, read leniently or, failing that, as a host does. */
export interface InstalledSkill extends RootedSkill {
  /** For each host that reads its root. */
  readonly hosts: ReadonlyMap<HostId, HostStatus>;
}

export interface SurveyOptions extends RootBases {
  readonly hosts: readonly HostId[];
  /** Read by every host, instead of its own folders. */
  readonly roots?: readonly Root[] | undefined;
}

export interface Survey {
  /** Highest precedence first. */
  readonly installed: readonly InstalledSkill[];
  /** The folders that are a skill to nobody, and what stood in the way of the walk. */
  readonly problems: readonly RootProblem[];
}

/** Its statuses change once it is compared with the others. */
interface Unranked extends InstalledSkill {
  readonly hosts: Map<HostId, HostStatus>;
}

/** Every skill folder that these hosts could meet, and which of them each one ends up with. */
export function surveyHosts({ hosts, roots, ...bases }: SurveyOptions): Survey {
  const orders = new Map(hosts.map((host) => [host, winnersFirst(roots ?? hostRoots(bases, [host]))]));
  const installed: Unranked[] = [];
  const problems: RootProblem[] = [];
  for (const root of winnersFirst(roots ?? hostRoots(bases, hosts))) {
    const readers = hosts.filter((host) => orders.get(host)?.some(({ path }) => path === root.path));
    const nested = readers.some((host) => HOSTS[host].scan.nestedSkills);
    for (const met of walkRoot(root, { nested })) {
      const examined = "rule" in met ? met : examine(met, root, readers);
      if (examined && "rule" in examined) problems.push(examined);
      else if (examined) installed.push(examined);
    }
  }
  for (const [host, order] of orders) {
    markSurplus(host, installed);
    if (HOSTS[host].winningScope !== "both") markShadowed(host, order, installed);
  }
  return { installed, problems };
}

/** Each path once: in the home folder, a project's root and the user's are the same. */
function winnersFirst(roots: readonly Root[]): Root[] {
  return roots.filter((root, index) => !roots.slice(index + 1).some(({ path }) => path === root.path)).reverse();
}

function examine(folder: RootFolder, root: Root, readers: readonly HostId[]): Unranked | RootProblem | undefined {
  const entry = openEntry(folder);
  const lenient = readLeniently(entry, folder.entryPath);
  const frontmatter = "rule" in lenient ? undefined : lenient.frontmatter;
  const readAs = (fields: LenientFrontmatter): RootedSkill => rootSkill(folder, root, fields, entry.manifest);
  const hosts = new Map<HostId, HostStatus>();
  let loaded: RootedSkill | undefined;
  for (const [host, verdict] of loadWithPolicies(entry, folder, readers)) {
    const reason = outOfReach(host, folder, root);
    if (reason) hosts.set(host, { status: "dropped", reason });
    else if (!verdict.loads) hosts.set(host, { status: "dropped", reason: verdict.reason });
    else {
      loaded = readAs({ ...frontmatter, name: verdict.name, description: verdict.description });
      hosts.set(host, { status: "loads", skill: loaded, hidden: verdict.hidden ?? false });
    }
  }
  // A SKILL.md among another skill's files is only a file, unless some host loads it.
  if (folder.outer && !loaded) return undefined;
  if (!("rule" in lenient)) return { ...readAs(lenient.frontmatter), hosts };
  return loaded ? { ...loaded, hosts } : lenient;
}

/** Beside the entry file, a host that reads folders looks at its policy file at most. */
function loadWithPolicies(entry: Skill, folder: RootFolder, hosts: readonly HostId[]): Verdicts {
  const files = new Map(entry.files);
  for (const policy of hosts.flatMap((host) => HOSTS[host].loader.policyFile ?? [])) {
    if (isFile(join(folder.path, policy))) files.set(policy, diskFile(join(folder.path, policy)));
  }
  return hostVerdicts(hosts, { ...entry, files });
}

/** Why the host's own walk of the root never comes to this folder. */
function outOfReach(host: HostId, folder: RootFolder, root: Root): Message | undefined {
  const { scan, basis } = HOSTS[host];
  if (folder.outer && !scan.nestedSkills) return { en: "it lies inside another skill", zh: "它位于另一个技能内部" };
  if (folder.route.length > scan.depth) return { en: "it lies too many folders deep", zh: "它所在的文件夹层级太深" };
  if (basis === "measured" && !scan.dotDirectories && folder.route.some((name) => name.startsWith("."))) {
    return { en: "a folder's name starts with a dot", zh: "文件夹名以点开头" };
  }
  if (scan.linkedFolders && scan.linkedEntries) return undefined;
  const realRoot = resolveRealPath(root.path);
  if (!scan.linkedFolders && !isWithin(realRoot, folder.realPath)) {
    return { en: "its folder is a link out of the skills folder", zh: "它的文件夹是指向技能目录之外的链接" };
  }
  const realEntry = resolveRealPath(folder.entryPath);
  if (scan.linkedEntries || isWithin(folder.realPath, realEntry)) return undefined;
  return { en: "SKILL.md is a link that leaves the skill", zh: "SKILL.md 是指向技能之外的链接" };
}

function markSurplus(host: HostId, installed: readonly Unranked[]): void {
  const { mostSkills = Number.POSITIVE_INFINITY } = HOSTS[host].scan;
  const reason = {
    en: `only the first ${mostSkills} skills of a folder are loaded`,
    zh: `每个文件夹只加载前 ${mostSkills} 个技能`,
  };
  const counts = new Map<string, number>();
  for (const { root, hosts } of installed) {
    if (hosts.get(host)?.status !== "loads") continue;
    const count = (counts.get(root.path) ?? 0) + 1;
    counts.set(root.path, count);
    if (count > mostSkills) hosts.set(host, { status: "dropped", reason });
  }
}

function markShadowed(host: HostId, order: readonly Root[], installed: readonly Unranked[]): void {
  const winners = new Map<string, InstalledSkill>();
  for (const skill of order.flatMap(({ path }) => installed.filter(({ root }) => root.path === path))) {
    const status = skill.hosts.get(host);
    if (status?.status !== "loads") continue;
    const by = winners.get(status.skill.name);
    if (by) skill.hosts.set(host, { status: "shadowed", by });
    else winners.set(status.skill.name, skill);
  }
}
