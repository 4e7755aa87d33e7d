// The skill folders of one root, and their entry files.
import type { Stats } from "node:fs";
import { sep } from "node:path";
import { isFolder, statIfExists } from "../core/disk.ts";
import type { Skill } from "../skill/skill.ts";
import { isHostDirectory, type RootScope } from "./host-roots.ts";
import { openTarget } from "./open.ts";
import type { InstalledPlugin } from "./restriction.ts";
import { MAX_OTHER_FOLDERS, missingRoot, obstacleProblem, type RootProblem, unreadablePath } from "./root-problems.ts";
import { type SkillFolder, type WalkOptions, walkSkills } from "./walk.ts";

/** A folder that holds skills for use, each in a folder of its own. */
export interface Root {
  /** Absolute. */
  readonly path: string;
  /** A label. Only the order of the roots decides precedence. */
  readonly scope?: RootScope | undefined;
  /** It may be missing. By default only a host's own folder may, since most of those do not exist. */
  readonly optional?: boolean | undefined;
  /** The plugin that it belongs to. Such a root may itself be a skill. */
  readonly plugin?: InstalledPlugin | undefined;
}

export interface RootFolder extends SkillFolder {
  readonly entryPath: string;
  /** @internal The published declarations do without Node's types. */
  readonly entryStats: Stats;
}

export type RootWalkOptions = Pick<WalkOptions, "maxDepth" | "links" | "nested">;

/** Never throws. */
export function* walkRoot(
  { path, optional, plugin }: Root,
  options: RootWalkOptions,
): Generator<RootFolder | RootProblem> {
  const { maxDepth, links, nested } = options;
  const walk = { maxDepth, links, nested, rootIsSkill: plugin !== undefined, maxOtherFolders: MAX_OTHER_FOLDERS };
  try {
    if (isFolder(path)) {
      for (const met of walkSkills(path, walk)) {
        const found = met.kind === "skill" ? statEntry(met) : obstacleProblem(met);
        if (found) yield found;
      }
    } else if (!(optional ?? isHostDirectory(path))) yield missingRoot(path);
  } catch (error) {
    yield unreadablePath(path, error);
  }
}

/** Undefined where SKILL.md is no regular file, such as a pipe. */
function statEntry(folder: SkillFolder): RootFolder | RootProblem | undefined {
  const entryPath = folder.path + sep + folder.entryName;
  try {
    const entryStats = folder.entryStats ?? statIfExists(entryPath);
    if (!entryStats) return obstacleProblem({ kind: "broken-link", path: entryPath });
    return entryStats.isFile() ? { ...folder, entryPath, entryStats } : undefined;
  } catch (error) {
    return unreadablePath(entryPath, error);
  }
}

/** The skill of the entry file alone, which is all that a list of skills needs. */
export function openEntry(folder: RootFolder): Skill {
  const { path, entryName, entryStats } = folder;
  return openTarget({ kind: "folder", path }, { files: "entry", entry: { name: entryName, stats: entryStats } });
}
