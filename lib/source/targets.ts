// Turns the words of a command line into skills.
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import { isFolder, realPath, statIfExists } from "../core/disk.ts";
import { UsageError } from "../core/errors.ts";
import type { Message } from "../core/locale.ts";
import { expandHome } from "../core/paths.ts";
import { CONFIGURABLE_RULE_IDS } from "../core/rule-ids.ts";
import { closest, didYouMean } from "../core/suggest.ts";
import { isEntryName } from "../skill/manifest.ts";
import type { Travel } from "../skill/outside.ts";
import { CONFIG_FILE, type Config, configFinder } from "./config.ts";
import { type SearchedSkill, searchFolder } from "./folder-search.ts";
import { openTarget } from "./open.ts";
import { isArchiveName } from "./read-archive.ts";
import { type TravelFinder, travelFinder } from "./travel.ts";
import type { SkillFolder } from "./walk.ts";
import {
  hasOnlySources,
  listWorkspaceSkillNames,
  listWorkspaceSkills,
  SKILLS_FOLDER,
  workspaceFinder,
} from "./workspace.ts";

/** One skill that a command was pointed at, not yet opened. */
export interface Target {
  readonly kind: "folder" | "archive";
  /** Absolute, with links as the user named them. */
  readonly path: string;
  /** The same with every link resolved. The workspace and the configuration are those above it. */
  readonly realPath: string;
  /** The folder of many skills in which it was found. */
  readonly searched?: string | undefined;
  /** The root of the workspace that it lies in. */
  readonly workspace: string | undefined;
  readonly config: Config;
  /** Goes to the disk at its first call. Targets that were found together share that work. */
  readonly findTravel?: () => Travel;
}

/** Why a folder with a SKILL.md is no target. */
export type SkipReason = "fixture" | "copy" | "ignored" | "nested" | "outside" | "namesake";

export interface SkippedSkill {
  readonly path: string;
  readonly reason: SkipReason;
}

export interface FoundTargets {
  readonly targets: readonly Target[];
  readonly skipped: readonly SkippedSkill[];
}

export interface FindOptions {
  /** Takes a skill inside another's folder as a target too, since some hosts load it. Otherwise it is only files. */
  readonly nested?: boolean;
  /** With no word, takes only packages/skills of a workspace. It is for commands that write into a skill's folder. */
  readonly packagesOnly?: boolean;
}

/** A folder, as far as a target is made of it. */
type TargetFolder = Pick<SkillFolder, "path" | "realPath" | "names">;

/** Makes the target of a skill's folder. One maker examines each folder above the skills once. */
export function targetMaker(
  workspaceOf: ReturnType<typeof workspaceFinder>,
  configFor = configFinder(CONFIGURABLE_RULE_IDS),
): (folder: TargetFolder, searched?: string) => Target {
  let travelOf: TravelFinder | undefined;
  return ({ path, realPath: real, names }, searched) => {
    // A folder's listing shows that it has no settings of its own, which spares two looks at the disk for each skill.
    const hasSettings = names ? names.some(isSettingsName) : existsSync(`${real}${sep}.`);
    const nearest = hasSettings ? real : dirname(real);
    const config = configFor(nearest);
    let travel: Travel | undefined;
    const findTravel = (): Travel => {
      travelOf ??= travelFinder();
      travel ??= travelOf(real, names);
      return travel;
    };
    return { kind: "folder", path, realPath: real, searched, workspace: workspaceOf(nearest), config, findTravel };
  };
}

const isSettingsName = (name: string): boolean => ["packages", CONFIG_FILE].includes(name.toLowerCase());

/**
 * Each skill once, in the order of the words. A folder means every skill below it; no word means the workspace, or else
 * the current folder. Throws a UsageError for a word that leads to no skill.
 */
export function findTargets(words: readonly string[], cwd: string, options: FindOptions = {}): FoundTargets {
  const { nested = false, packagesOnly = false } = options;
  const workspaceOf = workspaceFinder();
  const makeTarget = targetMaker(workspaceOf);
  const workspace = workspaceOf(cwd);
  const targets = new Map<string, Target>();
  const skipped = new Map<string, SkippedSkill>();

  function search(root: string, isWorkspace: boolean): SearchedSkill[] {
    return searchFolder(root, { nested, isWorkspace, open: (folder) => openTarget(makeTarget(folder)) });
  }

  function add(found: readonly SearchedSkill[], root: string, word: string | undefined): void {
    if (found.every((skill) => skill.skipped)) throw noSkillIn(word ?? ".", found, workspaceOf(root) === root);
    for (const { folder, skipped: reason } of found) {
      const searched = word !== undefined && folder.path === root ? undefined : root;
      if (reason) skipped.set(folder.realPath, { path: folder.path, reason });
      else if (!targets.has(folder.realPath)) targets.set(folder.realPath, makeTarget(folder, searched));
    }
  }

  for (const word of words) {
    const { kind, path } = locateWord(word, cwd, workspace);
    if (kind === "archive") {
      const real = realPath(path);
      if (!targets.has(real)) targets.set(real, { ...makeTarget({ path, realPath: real, names: [] }), kind });
    } else add(search(path, kind === "folder" && workspaceOf(path) === path), path, word);
  }
  if (words.length === 0) {
    const root = workspace ?? cwd;
    const found = search(root, workspace !== undefined);
    add(workspace !== undefined && packagesOnly ? keepPackages(found, workspace) : found, root, undefined);
  }
  const others = [...skipped].filter(([real]) => !targets.has(real));
  return { targets: [...targets.values()], skipped: others.map(([, skill]) => skill) };
}

function keepPackages(found: readonly SearchedSkill[], workspace: string): SearchedSkill[] {
  return [
    ...listWorkspaceSkills(workspace).map((folder) => ({ folder, skipped: undefined })),
    // Nobody expects a build of the copies that skillz installed, so they are not worth a note at each build.
    ...found.flatMap(({ folder, skipped }) =>
      skipped === "copy" ? [] : { folder, skipped: skipped ?? ("outside" as const) },
    ),
  ];
}

/** What a word stands for. A skill at that path wins over a workspace's skill of that name, and that over a folder. */
function locateWord(
  word: string,
  cwd: string,
  workspace: string | undefined,
): { readonly kind: "skill" | "folder" | "archive"; readonly path: string } {
  const path = resolve(cwd, expandHome(word, homedir()));
  const stats = statIfExists(path);
  if (stats?.isDirectory() && holdsEntry(path)) return { kind: "skill", path };
  if (workspace !== undefined && /^[^./\\][^/\\]*$/.test(word)) {
    const member = join(workspace, SKILLS_FOLDER, word);
    if (isFolder(member) && (holdsEntry(member) || hasOnlySources({ path: member })))
      return { kind: "skill", path: member };
  }
  if (stats?.isDirectory()) return { kind: "folder", path };
  if (stats && isEntryName(basename(path))) return { kind: "skill", path: dirname(path) };
  if (stats && isArchiveName(path)) return { kind: "archive", path };
  const meant = closest(word, listWorkspaceSkillNames(cwd));
  throw new UsageError(
    "no_skill",
    stats
      ? { en: `${word} is not a skill.`, zh: `${word} 不是技能。` }
      : { en: `There is no skill or path "${word}".`, zh: `找不到技能或路径“${word}”。` },
    { hint: meant ? didYouMean(meant) : TARGET_HINT },
  );
}

export function holdsEntry(folder: string): boolean {
  try {
    return readdirSync(folder).some(isEntryName);
  } catch {
    // The walk meets the same failure, and reports it without stopping the other targets.
    return false;
  }
}

export const TARGET_HINT: Message = {
  en: "Name a workspace skill, a SKILL.md, a folder that holds skills, or a .zip or .skill archive.",
  zh: "请指定工作区中的技能名、SKILL.md、包含技能的文件夹，或 .zip / .skill 压缩包。",
};
const NEW_HINT: Message = { en: "Add one with: skillz new <name>", zh: "可运行 skillz new <name> 添加技能" };

function noSkillIn(word: string, skipped: readonly SearchedSkill[], isWorkspace: boolean): UsageError {
  const example = skipped[0]?.folder.route.join("/");
  const skippedHint = {
    en: `Skipped ${skipped.length}, such as ${example}. Name a skill's folder to include it.`,
    zh: `已跳过 ${skipped.length} 个，例如 ${example}。直接指定技能的文件夹即可包含它。`,
  };
  return new UsageError(
    "no_skill",
    { en: `No skill found in "${word}".`, zh: `在“${word}”中没有找到技能。` },
    { hint: example !== undefined ? skippedHint : isWorkspace ? NEW_HINT : TARGET_HINT },
  );
}
