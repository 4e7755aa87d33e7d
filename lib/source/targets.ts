import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, resolve, sep } from "node:path";
import { isFolder, realPath, statIfExists } from "../core/disk.ts";
import { UsageError } from "../core/errors.ts";
import { expandHome, relativePosix } from "../core/paths.ts";
import { closest, didYouMean } from "../core/suggest.ts";
import { RULE_IDS } from "../lint/all-rules.ts";
import { entryNameIn, isEntryName } from "../skill/manifest.ts";
import { CONFIG_FILE, type Config, configFinder } from "./config.ts";
import { isArchiveName } from "./read-archive.ts";
import { findSkillFolders, type Place } from "./walk.ts";
import { isWorkspace, skillFoldersOf, workspaceFinder } from "./workspace.ts";

/** One skill that a command was pointed at, not yet opened. */
export interface Target {
  readonly kind: "folder" | "archive";
  /** Absolute, with links as the user named them. */
  readonly path: string;
  /** The folder of many skills in which it was found. */
  readonly searched?: string | undefined;
  /** The root of the workspace that it lies in. */
  readonly workspace: string | undefined;
  readonly config: Config;
}

interface Found extends Place {
  readonly searched?: string;
}

const placeOf = (path: string): Found => ({ path, real: realPath(path) });

/** Turns command-line words into skills, each once. Throws a UsageError for a word that leads to none. */
export function resolveTargets(words: readonly string[], cwd: string): Target[] {
  const workspaceOf = workspaceFinder();
  const configFor = configFinder(RULE_IDS);
  const here = workspaceOf(cwd);
  const found = words.length > 0 ? words.flatMap((word) => expand(word, cwd, here)) : skillsUnder(here ?? cwd, ".");
  const targets = new Map<string, Target>();
  for (const { path, real, searched, names } of found) {
    if (targets.has(real)) continue;
    const kind = searched !== undefined || isFolder(path) ? "folder" : "archive";
    const folder = kind === "folder" && names?.some(mayConfigure) !== false && mayEnter(real) ? real : dirname(real);
    targets.set(real, {
      kind,
      path,
      searched,
      workspace: workspaceOf(folder),
      config: placed(configFor(folder), real),
    });
  }
  return [...targets.values()];
}

/** A folder without one of these is no workspace and has no configuration, so the disk need not be asked. */
const mayConfigure = (name: string): boolean => ["packages", CONFIG_FILE].includes(name.toLowerCase());

const mayEnter = (folder: string): boolean => existsSync(`${folder}${sep}.`);

function placed(config: Config, skill: string): Config {
  if (config.folder === undefined || config.lint.ignore.length === 0) return config;
  return { ...config, lint: { ...config.lint, skillPath: relativePosix(config.folder, skill) } };
}

function expand(word: string, cwd: string, workspace: string | undefined): Found[] {
  const path = resolve(cwd, expandHome(word, homedir()));
  const stats = statIfExists(path);
  if (stats?.isDirectory() && entryNameIn(namesIn(path))) return [placeOf(path)];
  const members = workspace ? skillFoldersOf(workspace) : [];
  const member = members.find((folder) => basename(folder) === word || folder === path);
  if (member) return [placeOf(member)];
  if (stats?.isDirectory()) return skillsUnder(path, word);
  if (stats && isEntryName(basename(path))) return [placeOf(dirname(path))];
  if (stats && isArchiveName(path)) return [placeOf(path)];
  const meant = closest(
    word,
    members.map((folder) => basename(folder)),
  );
  throw new UsageError(
    "no_skill",
    stats
      ? { en: `${word} is not a skill.`, zh: `${word} 不是技能。` }
      : { en: `There is no skill or path "${word}".`, zh: `找不到技能或路径“${word}”。` },
    { hint: meant ? didYouMean(meant) : TARGET_HINT },
  );
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // The walk meets the same failure, and reports it without stopping the other targets.
    return [];
  }
}

const TARGET_HINT = {
  en: "Name a workspace skill, a SKILL.md, a folder that holds skills, or a .zip or .skill archive.",
  zh: "请指定工作区中的技能名、SKILL.md、包含技能的文件夹，或 .zip / .skill 压缩包。",
};

function skillsUnder(folder: string, shown: string): Found[] {
  const found = isWorkspace(folder) ? skillFoldersOf(folder).map(placeOf) : findSkillFolders(folder);
  if (found.length > 0) return found.map((place) => ({ ...place, searched: folder }));
  const hint = isWorkspace(folder)
    ? { en: "Add one with: skillz new <name>", zh: "可运行 skillz new <name> 添加技能" }
    : TARGET_HINT;
  throw new UsageError(
    "no_skill",
    { en: `No skill found in "${shown}".`, zh: `在“${shown}”中没有找到技能。` },
    { hint },
  );
}

/** Why a folder with a SKILL.md is no target. */
export type SkipReason = "fixture" | "copy" | "ignored" | "nested";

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
}

/** Turns command-line words into skills, each once. Throws a UsageError for a word that leads to none. */
export function findTargets(words: readonly string[], cwd: string, _options: FindOptions = {}): FoundTargets {
  return { targets: resolveTargets(words, cwd), skipped: [] };
}
