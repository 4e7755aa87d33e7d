import { join } from "node:path";
import { isFile, resolveRealPath } from "../../core/disk.ts";
import { diskFile } from "../../core/folder.ts";
import type { Message } from "../../core/locale.ts";
import { isWithin } from "../../core/paths.ts";
import { type Loaded, loadSkill, type Verdicts } from "../../hosts/load.ts";
import { LOADERS } from "../../hosts/loaders.ts";
import { HOSTS, type HostId } from "../../hosts/table.ts";
import type { Skill } from "../../skill/skill.ts";
import type { PlaceOptions, SkillRoot } from "./config.ts";
import type { Finding } from "./findings.ts";
import { entryOnly } from "./head.ts";
import type { ResolvedSkill } from "./merge.ts";
import { readSkill } from "./parse.ts";
import { hostSkillRoots } from "./presets.ts";
import { contentsOf, resolvedSkill } from "./scan.ts";
import type { SkillFolder } from "./walk.ts";

/** What one host makes of one folder. */
export type Standing =
  | { readonly status: "loads"; readonly skill: ResolvedSkill; readonly hidden: boolean }
  | { readonly status: "shadowed"; readonly by: Copy }
  | { readonly status: "dropped"; readonly reason: Message };

/** One skill folder under one root. */
export interface Copy {
  readonly dir: string;
  readonly realDir: string;
  /** As the library reads it or, failing that, as a host does. */
  readonly skill: ResolvedSkill;
  /** For each host that reads its root. */
  readonly standings: ReadonlyMap<HostId, Standing>;
}

export interface SurveyOptions extends PlaceOptions {
  readonly hosts: readonly HostId[];
  /** Read by every host, in the place of its own folders. */
  readonly roots?: readonly SkillRoot[] | undefined;
}

export interface Survey {
  /** Highest precedence first. */
  readonly copies: readonly Copy[];
  /** What is a skill to nobody. */
  readonly skipped: readonly Finding[];
}

interface Candidate extends Copy {
  readonly standings: Map<HostId, Standing>;
}

/** Every skill folder that these hosts could meet, and which of them each one ends up with. */
export function surveyHosts({ hosts, roots, ...places }: SurveyOptions): Survey {
  const orders = new Map(
    hosts.map((host) => [host, winnersFirst(roots ?? hostSkillRoots({ ...places, hosts: [host] }))]),
  );
  const copies: Candidate[] = [];
  const skipped: Finding[] = [];
  for (const root of winnersFirst(roots ?? hostSkillRoots({ ...places, hosts }))) {
    const readers = hosts.filter((host) => orders.get(host)?.some(({ path }) => path === root.path));
    const nestedSkills = readers.some((host) => HOSTS[host].scan.nestedSkills);
    const maxDepth = readers.length > 0 ? Number.POSITIVE_INFINITY : undefined;
    for (const met of contentsOf(root, { followSymlinks: true, nestedSkills, maxDepth })) {
      const examined = "rule" in met ? met : examine(met, root, readers);
      if (examined && "rule" in examined) skipped.push(examined);
      else if (examined) copies.push(examined);
    }
  }
  for (const [host, order] of orders) {
    markSurplus(host, copies);
    if (HOSTS[host].winningScope !== "both") markShadowed(host, order, copies);
  }
  return { copies, skipped };
}

/** In the home folder, a project's root and the user's are one. */
function winnersFirst(roots: readonly SkillRoot[]): SkillRoot[] {
  return roots.filter((root, index) => !roots.slice(index + 1).some(({ path }) => path === root.path)).reverse();
}

function examine(folder: SkillFolder, root: SkillRoot, hosts: readonly HostId[]): Candidate | Finding | undefined {
  const entry = entryOnly(folder);
  const { parsed, findings } = readSkill(entry, folder.entryPath);
  const body = (): string => entry.manifest?.body ?? "";
  const readAs = ({ name, description }: Loaded): ResolvedSkill =>
    resolvedSkill({ ...parsed?.frontmatter, name, description }, body, folder, root);
  const standings = new Map<HostId, Standing>();
  let loaded: ResolvedSkill | undefined;
  for (const [host, verdict] of verdictsOn(entry, folder, hosts)) {
    const reason = outOfReach(host, folder, root);
    if (reason) standings.set(host, { status: "dropped", reason });
    else if (!verdict.loads) standings.set(host, { status: "dropped", reason: verdict.reason });
    else {
      loaded = readAs(verdict);
      standings.set(host, { status: "loads", skill: loaded, hidden: verdict.hidden ?? false });
    }
  }
  // A SKILL.md among another skill's files is only a file, unless some host takes it for more.
  if (folder.insideSkill && !loaded) return undefined;
  const skill = parsed ? resolvedSkill(parsed.frontmatter, body, folder, root) : loaded;
  return skill ? { dir: folder.dir, realDir: folder.realDir, skill, standings } : findings[0];
}

/** Beside the entry file, a host that reads folders looks at its policy file at most. */
function verdictsOn(entry: Skill, { dir }: SkillFolder, hosts: readonly HostId[]): Verdicts {
  const policies = hosts.flatMap((host) => LOADERS[host].policyFile ?? []).filter((path) => isFile(join(dir, path)));
  const files = new Map([...entry.files, ...policies.map((path) => [path, diskFile(join(dir, path))] as const)]);
  return loadSkill(hosts, { ...entry, files });
}

/** Why the host's own walk of the root never comes to this folder. */
function outOfReach(host: HostId, folder: SkillFolder, root: SkillRoot): Message | undefined {
  const { scan, basis } = HOSTS[host];
  if (folder.insideSkill && !scan.nestedSkills)
    return { en: "it lies inside another skill", zh: "它位于另一个技能内部" };
  if (folder.route.length > scan.depth) return { en: "it lies too many folders deep", zh: "它所在的文件夹层级太深" };
  if (basis === "measured" && !scan.dotDirectories && folder.route.some((name) => name.startsWith("."))) {
    return { en: "a folder's name starts with a dot", zh: "文件夹名以点开头" };
  }
  if (scan.linkedFolders && scan.linkedEntries) return undefined;
  const realRoot = resolveRealPath(root.path);
  if (!scan.linkedFolders && !isWithin(realRoot, folder.realDir)) {
    return { en: "its folder is a link out of the skills folder", zh: "它的文件夹是指向技能目录之外的链接" };
  }
  const realEntry = resolveRealPath(folder.entryPath);
  if (scan.linkedEntries || isWithin(folder.realDir, realEntry)) return undefined;
  return { en: "SKILL.md is a link that leaves the skill", zh: "SKILL.md 是指向技能之外的链接" };
}

function markSurplus(host: HostId, copies: readonly Candidate[]): void {
  const { mostSkills = Number.POSITIVE_INFINITY } = HOSTS[host].scan;
  const reason = {
    en: `only the first ${mostSkills} skills of a folder are loaded`,
    zh: `每个文件夹只加载前 ${mostSkills} 个技能`,
  };
  const counts = new Map<string, number>();
  for (const { skill, standings } of copies) {
    if (standings.get(host)?.status !== "loads") continue;
    const count = (counts.get(skill.info.root) ?? 0) + 1;
    counts.set(skill.info.root, count);
    if (count > mostSkills) standings.set(host, { status: "dropped", reason });
  }
}

function markShadowed(host: HostId, order: readonly SkillRoot[], copies: readonly Candidate[]): void {
  const winners = new Map<string, Copy>();
  for (const copy of order.flatMap(({ path }) => copies.filter(({ skill }) => skill.info.root === path))) {
    const standing = copy.standings.get(host);
    if (standing?.status !== "loads") continue;
    const by = winners.get(standing.skill.info.name);
    if (by) copy.standings.set(host, { status: "shadowed", by });
    else winners.set(standing.skill.info.name, copy);
  }
}
