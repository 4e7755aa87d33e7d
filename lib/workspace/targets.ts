import { readdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import picomatch from "picomatch";
import { isFolder, statOf } from "../core/disk.ts";
import { UsageError } from "../core/errors.ts";
import { compareText, parentsOf } from "../core/paths.ts";
import { closest } from "../core/suggest.ts";
import { entryNameIn, isEntryName } from "../skill/manifest.ts";
import { type ReadOptions, readSkillFolder } from "../skill/read-folder.ts";
import { neverContent } from "../skill/shipping.ts";
import type { Skill } from "../skill/skill.ts";
import { type Config, configFinder } from "./config.ts";
import { isWorkspace, skillFoldersOf, workspaceFinder } from "./workspace.ts";

/** One skill that a command was pointed at, not yet opened. */
export interface Target {
  readonly kind: "folder" | "archive";
  /** Absolute, with links as the user named them. */
  readonly path: string;
  /** The root of the workspace that it lies in. */
  readonly workspace: string | undefined;
  readonly config: Config;
}

/** Turns command-line words into skills, each once. Throws a UsageError for a word that leads to none. */
export function resolveTargets(words: readonly string[], cwd: string): Target[] {
  const workspaceOf = workspaceFinder();
  const configFor = configFinder();
  const here = workspaceOf(cwd);
  const paths = words.length > 0 ? words.flatMap((word) => expand(word, cwd, here)) : skillsUnder(here ?? cwd, ".");
  const targets = new Map<string, Target>();
  for (const path of paths) {
    const real = realpathSync(path);
    if (targets.has(real)) continue;
    const kind = isFolder(path) ? "folder" : "archive";
    const folder = kind === "folder" ? real : dirname(real);
    targets.set(real, { kind, path, workspace: workspaceOf(folder), config: configFor(folder) });
  }
  return [...targets.values()];
}

/** Never throws: a skill that cannot be read carries the reason. */
export function openTarget({ path, workspace, config }: Target): Skill {
  return readSkillFolder(path, { boundary: workspace, override: overrideOf(config.build) });
}

function overrideOf({ include, exclude }: Config["build"]): ReadOptions["override"] {
  if (include.length + exclude.length === 0) return undefined;
  const matcher = (patterns: readonly string[]): ((path: string) => boolean) =>
    picomatch(
      patterns.map((pattern) => pattern.replace(/\/$/, "")),
      { dot: true },
    );
  const [included, excluded] = [matcher(include), matcher(exclude)];
  return (path) => {
    if (excluded(path)) return "exclude";
    // Naming a folder ships its contents, but a secret among them has to be named itself.
    if (neverContent(basename(path))) return include.includes(path) ? "include" : undefined;
    return [path, ...parentsOf(path)].some((part) => included(part)) ? "include" : undefined;
  };
}

function expand(word: string, cwd: string, workspace: string | undefined): string[] {
  const path = resolve(cwd, word);
  const stats = statOf(path);
  if (stats?.isDirectory() && entryNameIn(readdirSync(path))) return [path];
  const members = workspace ? skillFoldersOf(workspace) : [];
  const member = members.find((folder) => basename(folder) === word);
  if (member) return [member];
  if (stats?.isDirectory()) return skillsUnder(path, word);
  if (stats && isEntryName(basename(path))) return [dirname(path)];
  if (stats && /\.(zip|skill)$/i.test(path)) return [path];
  const meant = closest(
    word,
    members.map((folder) => basename(folder)),
  );
  throw new UsageError(
    "no_skill",
    stats
      ? { en: `${word} is not a skill.`, zh: `${word} 不是技能。` }
      : { en: `There is no skill or path "${word}".`, zh: `找不到技能或路径“${word}”。` },
    { hint: meant ? { en: `Did you mean "${meant}"?`, zh: `是否想写“${meant}”？` } : TARGET_HINT },
  );
}

const TARGET_HINT = {
  en: "Name a workspace skill, a SKILL.md, a folder that holds skills, or a .zip or .skill archive.",
  zh: "请指定工作区中的技能名、SKILL.md、包含技能的文件夹，或 .zip / .skill 压缩包。",
};

function skillsUnder(folder: string, shown: string): string[] {
  const found = [...walk(folder, new Set())];
  if (found.length > 0) return found;
  const hint = isWorkspace(folder)
    ? { en: "Add one with: skillz new <name>", zh: "可运行 skillz new <name> 添加技能" }
    : TARGET_HINT;
  throw new UsageError(
    "no_skill",
    { en: `No skill found in "${shown}".`, zh: `在“${shown}”中没有找到技能。` },
    { hint },
  );
}

function* walk(folder: string, visited: Set<string>): Generator<string> {
  const real = realpathSync(folder);
  if (visited.has(real)) return;
  visited.add(real);
  if (visited.size === 1 && isWorkspace(folder)) return yield* skillFoldersOf(folder);
  const names = readdirSync(folder).sort(compareText);
  if (entryNameIn(names)) return yield folder;
  for (const name of names) {
    if (!neverContent(name) && isFolder(join(folder, name))) yield* walk(join(folder, name), visited);
  }
}
