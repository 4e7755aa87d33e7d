import { type Dirent, readdirSync, type Stats } from "node:fs";
import { sep } from "node:path";
import { lstatIfExists, realPath, statIfExists } from "../../core/disk.ts";
import { toSkillzError } from "../../core/errors.ts";
import type { Message } from "../../core/locale.ts";
import { compareText, isWithin } from "../../core/paths.ts";
import { ENTRY_FILE, entryNameIn, isEntryName } from "../../skill/manifest.ts";
import { neverContent } from "../../skill/shipping.ts";
import { errorToDiagnostic } from "../../skill/skill.ts";
import type { Finding } from "./findings.ts";

export interface WalkOptions {
  readonly maxDepth?: number | undefined;
  readonly followSymlinks: boolean;
  /** Goes on below a skill's folder, as a few hosts do. */
  readonly nestedSkills?: boolean;
}

interface Folder {
  /** Below the root, with links as they are. */
  readonly dir: string;
  readonly realDir: string;
  /** The names that lead from the root to the folder. */
  readonly route: readonly string[];
  readonly insideSkill: boolean;
}

export interface SkillFolder extends Folder {
  readonly entryName: string;
  readonly entryPath: string;
  /** @internal The published declarations do without Node's types. */
  readonly entryStats: Stats;
}

const DEFAULT_MAX_DEPTH = 6;
/** Folders that hold no skill, per root. It bounds the cost of a root that leads into some large tree. */
const MAX_OTHER_FOLDERS = 10_000;

/** Each skill below a root once, shallowest first and then in name order, amid what could not be followed. */
export function* walkRoot(root: string, options: WalkOptions): Generator<SkillFolder | Finding> {
  const realRoot = realPath(root);
  const visited = new Set([realRoot]);
  const queue: Folder[] = [{ dir: root, realDir: realRoot, route: [], insideSkill: false }];
  let others = 0;

  function* visit(folder: Folder): Generator<SkillFolder | Finding> {
    // Asking for the usual name spares the listing. On systems that ignore letter case it would hide the real one.
    const usual =
      folder.route.length > 0 && !options.nestedSkills && process.platform === "linux" && usualEntry(folder);
    if (usual) return yield usual;
    const entries = readdirSync(folder.dir, { withFileTypes: true }).filter(
      (entry) => options.followSymlinks || !entry.isSymbolicLink(),
    );
    const own = entryOf(folder, entries);
    const found = folder.route.length > 0 ? own : undefined;
    if (own && !found) yield looseEntry("rule" in own ? own.file : own.entryPath);
    if (found) yield found;
    else others++;
    if (folder.route.length >= (options.maxDepth ?? DEFAULT_MAX_DEPTH) || (found && !options.nestedSkills)) return;
    const insideSkill = folder.insideSkill || found !== undefined;
    for (const entry of entries.sort((a, b) => compareText(a.name, b.name))) {
      if (entry.isFile() || neverContent(entry.name)) continue;
      const dir = folder.dir + sep + entry.name;
      const stats = entry.isSymbolicLink() ? statIfExists(dir) : entry;
      if (!stats && !insideSkill) yield brokenLink(dir);
      if (!stats?.isDirectory()) continue;
      const realDir = entry.isSymbolicLink() ? realPath(dir) : folder.realDir + sep + entry.name;
      if (visited.has(realDir) || (entry.isSymbolicLink() && isWithin(realDir, realRoot))) continue;
      visited.add(realDir);
      queue.push({ dir, realDir, route: [...folder.route, entry.name], insideSkill });
    }
  }

  for (const folder of queue) {
    if (others > MAX_OTHER_FOLDERS && folder.route.length > 1) return yield tooLarge(root);
    try {
      yield* visit(folder);
    } catch (error) {
      yield unreadable(folder.dir, error);
    }
  }
}

function usualEntry(folder: Folder): SkillFolder | undefined {
  const entryPath = folder.dir + sep + ENTRY_FILE;
  const entryStats = lstatIfExists(entryPath);
  return entryStats?.isFile() ? { ...folder, entryName: ENTRY_FILE, entryPath, entryStats } : undefined;
}

function entryOf(folder: Folder, entries: readonly Dirent[]): SkillFolder | Finding | undefined {
  const entryName = entryNameIn(
    entries
      .map(({ name }) => name)
      .filter(isEntryName)
      .sort(),
  );
  if (!entryName) return undefined;
  const entryPath = folder.dir + sep + entryName;
  const entryStats = statIfExists(entryPath);
  if (!entryStats) return brokenLink(entryPath);
  return entryStats.isFile() ? { ...folder, entryName, entryPath, entryStats } : undefined;
}

export function unreadable(path: string, error: unknown): Finding {
  return { ...errorToDiagnostic(toSkillzError(error), path), fatal: { code: "io_error" } };
}

export function brokenLink(file: string): Finding {
  const message: Message = { en: "This is a dangling symlink: it leads nowhere.", zh: "这是一个失效的链接。" };
  return { rule: "symlink-broken", severity: "error", file, message };
}

function looseEntry(file: string): Finding {
  const message: Message = {
    en: "It lies in the root itself. Give the skill a folder of its own, or take the folder above as the root.",
    zh: "它直接位于根目录中。请把技能放进单独的文件夹，或改用上一级文件夹作为根目录。",
  };
  return { rule: "root-is-skill", severity: "error", file, message };
}

function tooLarge(root: string): Finding {
  return {
    rule: "limit",
    severity: "warn",
    file: root,
    message: {
      en: `The search for nested skills stopped at the limit of ${MAX_OTHER_FOLDERS.toLocaleString("en")} folders.`,
      zh: `查找嵌套技能时达到了 ${MAX_OTHER_FOLDERS} 个文件夹的上限，已停止。`,
    },
    hint: { en: "Name the folder that holds the skills.", zh: "请直接指定存放技能的文件夹。" },
  };
}
