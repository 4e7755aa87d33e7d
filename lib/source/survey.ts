// What each host ends up with: which installed skills it loads, drops, or passes over for another of the same name.
import { join } from "node:path";
import { isFile } from "../core/disk.ts";
import { diskFile } from "../core/folder.ts";
import type { Message } from "../core/locale.ts";
import { type AnyHostId, isModelledHost } from "../hosts/folders.ts";
import { HOSTS, type HostId } from "../hosts/table.ts";
import type { DropCause } from "../hosts/verdict.ts";
import type { Skill } from "../skill/skill.ts";
import { hostRoots, type RootBases } from "./host-roots.ts";
import { type RestrictionFinder, restrictionFinder } from "./host-settings.ts";
import { findPluginRoots } from "./installed-plugins.ts";
import { type LenientFrontmatter, readLeniently } from "./lenient.ts";
import { type PlacedJudge, placedJudge } from "./placed-verdicts.ts";
import type { Restriction } from "./restriction.ts";
import { openEntry, type Root, type RootFolder, walkRoot } from "./root-folders.ts";
import type { RootProblem } from "./root-problems.ts";
import { type RootedSkill, rootSkill } from "./roots.ts";
import { settingsReader } from "./settings-files.ts";

/** What one host makes of one folder. `skill` has the name and description as that host reads them. */
export type HostStatus =
  | LoadedStatus
  | { readonly status: "disabled"; readonly restriction: Restriction }
  | { readonly status: "shadowed"; readonly by: InstalledSkill }
  | { readonly status: "dropped"; readonly reason: Message; readonly cause: DropCause };

export interface LoadedStatus {
  readonly status: "loads";
  readonly skill: RootedSkill;
  /** The host does not tell its model: for the skill's own reason, or else because of `restriction`. */
  readonly hidden: boolean;
  readonly hiddenBecause?: Message | undefined;
  readonly restriction?: Restriction;
}

/** One skill folder under one root, read leniently or, failing that, as a host does. */
export interface InstalledSkill extends RootedSkill {
  /** For each host that reads its root. */
  readonly hosts: ReadonlyMap<AnyHostId, HostStatus>;
}

export interface SurveyOptions extends RootBases {
  readonly hosts: readonly AnyHostId[];
  /** Read by every host, instead of its own folders, plugins and settings. */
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
  readonly hosts: Map<AnyHostId, HostStatus>;
}

/** Every skill folder that these hosts could meet, and which of them each one ends up with. */
export function surveyHosts({ hosts, roots, ...bases }: SurveyOptions): Survey {
  const settings = settingsReader(bases);
  const modelled = hosts.filter(isModelledHost);
  const pluginRoots = new Map<AnyHostId, Root[]>(
    roots ? [] : modelled.map((host) => [host, findPluginRoots(host, settings)]),
  );
  const orders = new Map(
    hosts.map((host) => [host, [...winnersFirst(roots ?? hostRoots(bases, [host])), ...(pluginRoots.get(host) ?? [])]]),
  );
  const installed: Unranked[] = [];
  const problems: RootProblem[] = [];
  const judge = placedJudge(bases.env ?? {});
  for (const root of [...winnersFirst(roots ?? hostRoots(bases, hosts)), ...[...pluginRoots.values()].flat()]) {
    const readers = hosts.filter((host) => orders.get(host)?.some((other) => isSameRoot(other, root)));
    for (const met of walkAsReaders(root, readers)) {
      const examined = "rule" in met ? met : examine(met, root, readers, judge);
      if (examined && "rule" in examined) problems.push(examined);
      else if (examined && !isNamedTwice(examined, installed)) installed.push(examined);
    }
  }
  for (const host of modelled) {
    markSurplus(host, installed);
    if (!roots) markRestricted(host, restrictionFinder(host, settings), installed);
    if (HOSTS[host].winningScope !== "both") markShadowed(host, orders.get(host) ?? [], installed);
  }
  return { installed, problems: [...problems, ...settings.problems] };
}

/** One folder can be a root of several hosts' plugins, and a skills folder besides. */
const isSameRoot = (a: Root, b: Root): boolean => a.path === b.path && a.plugin === b.plugin;

/** A manifest may name a skill that lies in its plugin's usual folder too. */
const isNamedTwice = ({ root: { plugin }, path }: InstalledSkill, known: readonly InstalledSkill[]): boolean =>
  plugin !== undefined && known.some((other) => other.root.plugin === plugin && other.path === path);

function* walkAsReaders(root: Root, readers: readonly AnyHostId[]): Generator<RootFolder | RootProblem> {
  const scans = readers.filter(isModelledHost).map((host) => HOSTS[host].scan);
  const builtIn = root.scope === "user" ? scans.flatMap(({ builtInFolder }) => builtInFolder ?? []) : [];
  for (const met of walkRoot(root, { nested: scans.some(({ nestedSkills }) => nestedSkills) })) {
    if ("rule" in met || !builtIn.includes(met.route[0] ?? "")) yield met;
  }
}

/** Each path once: in the home folder, a project's root and the user's are the same. */
function winnersFirst(roots: readonly Root[]): Root[] {
  return roots.filter((root, index) => !roots.slice(index + 1).some(({ path }) => path === root.path)).reverse();
}

function examine(
  folder: RootFolder,
  root: Root,
  readers: readonly AnyHostId[],
  judge: PlacedJudge,
): Unranked | RootProblem | undefined {
  const entry = openEntry(folder);
  const lenient = readLeniently(entry, folder.entryPath);
  const frontmatter = "rule" in lenient ? undefined : lenient.frontmatter;
  const readAs = (fields: LenientFrontmatter): RootedSkill => rootSkill(folder, root, fields, entry.manifest);
  const hosts = new Map<AnyHostId, HostStatus>();
  let loaded: RootedSkill | undefined;
  const { route, realPath, outer, names } = folder;
  const place = {
    root: root.path,
    route,
    realPath,
    names,
    insideSkill: outer !== undefined,
    inPlugin: root.plugin !== undefined,
  };
  const modelled = readers.filter(isModelledHost);
  for (const [host, verdict] of judge(modelled, withPolicyFiles(entry, folder, modelled), () => place)) {
    if (!verdict.loads) hosts.set(host, { status: "dropped", reason: verdict.reason, cause: verdict.cause });
    else {
      const skill = readAs({ ...frontmatter, name: verdict.name, description: verdict.description });
      // A host that is only predicted to hold a file, with nothing to show of it, does not make it a skill.
      if (verdict.description || HOSTS[host].basis === "measured") loaded = skill;
      const { hidden = false, hiddenBecause } = verdict;
      const named = root.plugin ? { ...skill, name: root.plugin.prefix + skill.name } : skill;
      hosts.set(host, { status: "loads", skill: named, hidden, hiddenBecause });
    }
  }
  // Of a host known only by its folders, the least is assumed: that it finds a readable skill directly in one.
  for (const host of readers.filter((reader) => !isModelledHost(reader))) {
    if (frontmatter && route.length === 1)
      hosts.set(host, { status: "loads", skill: readAs(frontmatter), hidden: false });
  }
  // A SKILL.md among another skill's files is only a file, unless some host loads it.
  if (folder.outer && !loaded) return undefined;
  if (!("rule" in lenient)) return { ...readAs(lenient.frontmatter), hosts };
  return loaded ? { ...loaded, hosts } : lenient;
}

/** Beside the entry file, a host that reads folders looks at its policy file at most. */
function withPolicyFiles(entry: Skill, folder: RootFolder, hosts: readonly HostId[]): Skill {
  const files = new Map(entry.files);
  for (const policy of hosts.flatMap((host) => HOSTS[host].loader.policyFile ?? [])) {
    if (isFile(join(folder.path, policy))) files.set(policy, diskFile(join(folder.path, policy)));
  }
  return { ...entry, files };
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
    if (count > mostSkills) hosts.set(host, { status: "dropped", reason, cause: "too-many-skills" });
  }
}

/** Before the ranking, since a copy that is off shadows no other. */
function markRestricted(host: HostId, findRestriction: RestrictionFinder, installed: readonly Unranked[]): void {
  for (const { root, hosts } of installed) {
    const status = hosts.get(host);
    if (status?.status !== "loads") continue;
    const restriction = root.plugin?.disabledBy ?? findRestriction(status.skill);
    if (restriction?.effect === "off") hosts.set(host, { status: "disabled", restriction });
    else if (restriction)
      hosts.set(host, { ...status, restriction, hidden: status.hidden || restriction.effect === "hidden" });
  }
}

function markShadowed(host: HostId, order: readonly Root[], installed: readonly Unranked[]): void {
  const winners = new Map<string, InstalledSkill>();
  for (const skill of order.flatMap((each) => installed.filter(({ root }) => isSameRoot(root, each)))) {
    const status = skill.hosts.get(host);
    if (status?.status !== "loads") continue;
    const by = winners.get(status.skill.name);
    if (by) skill.hosts.set(host, { status: "shadowed", by });
    else winners.set(status.skill.name, skill);
  }
}
