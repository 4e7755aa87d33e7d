// The one search of a tree for skills. Whatever two callers find differently is one of its options.
import { type Dirent, readdirSync, type Stats } from "node:fs";
import { sep } from "node:path";
import { isFile, lstatIfExists, realPath, statIfExists } from "../core/disk.ts";
import { compareText, isWithin } from "../core/paths.ts";
import { isReceiptName, receiptPath } from "../place/receipt.ts";
import { ENTRY_FILE, entryNameIn, isEntryName } from "../skill/manifest.ts";
import { isToolFolder, neverContent } from "../skill/shipping.ts";

export interface WalkOptions {
  /** How many folders below the root a skill may lie. No limit by default. */
  readonly maxDepth?: number | undefined;
  /** How many folders that are no skill may be listed before the walk gives up. No limit by default. */
  readonly maxOtherFolders?: number | undefined;
  /** Goes on below a skill's folder, as a few hosts do. */
  readonly nested?: boolean | undefined;
  /**
   * - `follow`, the default: a link is a folder like any other, as it is for a host.
   * - `last`: links wait for the real folders, so that a skill with an alias is met under its own name.
   * - `ignore`: no link is followed, to a folder or to a SKILL.md.
   */
  readonly links?: "follow" | "last" | "ignore" | undefined;
  /** Whether a SKILL.md in the root makes the root a skill. Otherwise it is reported, and hides nothing below it. */
  readonly rootIsSkill?: boolean | undefined;
  /** Asked about each folder below the root, before it is entered. */
  readonly skip?: (folder: WalkedFolder) => boolean;
  /** Asked about each folder that has no SKILL.md. */
  readonly isSkillWithoutEntry?: (folder: WalkedFolder) => boolean;
}

export interface WalkedFolder {
  /** Absolute, with links as they were met. */
  readonly path: string;
  readonly realPath: string;
  /** The names that lead from the root to the folder. */
  readonly route: readonly string[];
  readonly isLink: boolean;
  /** Whether a receipt lies beside it, which says that skillz wrote it. */
  readonly hasReceipt: boolean;
  /** The nearest skill that it lies inside. */
  readonly outer: SkillFolder | undefined;
}

export interface SkillFolder extends WalkedFolder {
  readonly kind: "skill";
  /** SKILL.md, in the letter case that it has. */
  readonly entryName: string;
  /** @internal Given where the walk has them anyway. The published declarations do without Node's types. */
  readonly entryStats?: Stats;
  /** What the folder holds, where the walk has listed it. */
  readonly names?: readonly string[];
}

/** What stood in the way of the walk. */
export type WalkObstacle =
  | { readonly kind: "unreadable"; readonly path: string; readonly folder: WalkedFolder; readonly error: unknown }
  | { readonly kind: "broken-link" | "entry-in-root" | "too-deep" | "too-many-folders"; readonly path: string };

const below = (folder: string, name: string): string => (folder.endsWith(sep) ? folder : folder + sep) + name;

/** Each skill below an existing folder once, shallowest first and then in name order, amid the obstacles. */
export function* walkSkills(root: string, options: WalkOptions = {}): Generator<SkillFolder | WalkObstacle> {
  const { maxDepth = Infinity, maxOtherFolders = Infinity, links = "follow" } = options;
  const realRoot = realPath(root);
  const visited = new Set<string>();
  const queue: WalkedFolder[] = [];
  const waitingLinks: WalkedFolder[] = [];
  let otherFolders = 0;

  function* visit(folder: WalkedFolder): Generator<SkillFolder | WalkObstacle> {
    const mayBeSkill = folder.route.length > 0 || options.rootIsSkill;
    const usual = mayBeSkill && !options.nested && statUsualEntry(folder);
    if (usual) return yield usual;

    const entries = readdirSync(folder.path, { withFileTypes: true }).filter(
      (entry) => links !== "ignore" || !entry.isSymbolicLink(),
    );
    // The skills in an environment belong to its packages. A root is searched whatever it is: the user named it.
    const name = folder.route.at(-1);
    if (name !== undefined && isToolFolder(name, { listNames: () => entries.map((entry) => entry.name) })) return;
    const entryName = entryNameAmong(entries) ?? (options.isSkillWithoutEntry?.(folder) ? ENTRY_FILE : undefined);
    let skill: SkillFolder | undefined;
    if (entryName && mayBeSkill) {
      skill = { ...folder, kind: "skill", entryName, names: entries.map(({ name }) => name) };
      yield skill;
      if (!options.nested) return;
    } else {
      otherFolders++;
      if (entryName) yield { kind: "entry-in-root", path: below(folder.path, entryName) };
    }

    const inner = entries.filter((entry) => !entry.isFile() && !neverContent(entry.name));
    if (folder.route.length >= maxDepth) {
      if (!skill && inner.some((entry) => entry.isDirectory())) yield { kind: "too-deep", path: folder.path };
      return;
    }
    const hasReceipts = entries.some(({ name }) => isReceiptName(name));
    for (const entry of inner.sort((a, b) => compareText(a.name, b.name))) {
      const child = childFolder(folder, entry, skill ?? folder.outer, hasReceipts);
      if ("kind" in child) {
        if (child.kind !== "no-folder") yield child;
      } else if (child.isLink && isWithin(child.realPath, realRoot)) continue;
      else if (options.skip?.(child)) continue;
      else if (child.isLink && links === "last") waitingLinks.push(child);
      else enqueue(child);
    }
  }

  function enqueue(folder: WalkedFolder): void {
    if (visited.has(folder.realPath)) return;
    // A folder inside a skill stays open to a waiting link, which makes it a skill in its own right.
    if (links !== "last" || !folder.outer || folder.isLink) visited.add(folder.realPath);
    queue.push(folder);
  }

  enqueue({ path: root, realPath: realRoot, route: [], isLink: false, hasReceipt: false, outer: undefined });
  for (let next = 0, nextLink = 0; next < queue.length || nextLink < waitingLinks.length; ) {
    const folder = queue[next];
    if (!folder) {
      enqueue(waitingLinks[nextLink++] as WalkedFolder);
      continue;
    }
    next++;
    if (otherFolders > maxOtherFolders && folder.route.length > 1)
      return yield { kind: "too-many-folders", path: root };
    try {
      yield* visit(folder);
    } catch (error) {
      yield { kind: "unreadable", path: folder.path, folder, error };
    }
  }
}

/**
 * Nearly every skill spells its entry file SKILL.md, and asking for that name spares a listing of its folder, which is
 * one of the three calls to the disk that reading a root makes for each skill. Elsewhere than on Linux the disk ignores letter case, and
 * the answer would hide a `skill.md`.
 */
function statUsualEntry(folder: WalkedFolder): SkillFolder | undefined {
  const entryStats = process.platform === "linux" ? lstatIfExists(below(folder.path, ENTRY_FILE)) : undefined;
  return entryStats?.isFile() ? { ...folder, kind: "skill", entryName: ENTRY_FILE, entryStats } : undefined;
}

function entryNameAmong(entries: readonly Dirent[]): string | undefined {
  const files = entries.filter((entry) => isEntryName(entry.name) && !entry.isDirectory());
  return entryNameIn(files.map(({ name }) => name).sort());
}

function childFolder(
  parent: WalkedFolder,
  entry: Dirent,
  outer: SkillFolder | undefined,
  parentHasReceipts: boolean,
): WalkedFolder | WalkObstacle | { readonly kind: "no-folder" } {
  const isLink = entry.isSymbolicLink();
  const path = below(parent.path, entry.name);
  const route = [...parent.route, entry.name];
  const folderAt = (real: string, hasReceipt: boolean): WalkedFolder => {
    return { path, realPath: real, route, isLink, hasReceipt, outer };
  };
  try {
    const stats = isLink ? statIfExists(path) : entry;
    // Inside a skill, a broken link is reported when the skill is opened.
    if (!stats && !outer) return { kind: "broken-link", path };
    if (!stats?.isDirectory()) return { kind: "no-folder" };
    const real = isLink ? realPath(path) : below(parent.realPath, entry.name);
    return folderAt(real, (isLink || parentHasReceipts) && isFile(receiptPath(real)));
  } catch (error) {
    return { kind: "unreadable", path, folder: folderAt(path, false), error };
  }
}

/** The skills at or below a folder, with nothing said of the obstacles. */
export function findSkillFolders(root: string, options: WalkOptions = { rootIsSkill: true }): SkillFolder[] {
  return [...walkSkills(root, options)].filter((met) => met.kind === "skill").sort(inPathOrder);
}

/** A folder comes right before what it holds. */
export function inPathOrder(a: { readonly path: string }, b: { readonly path: string }): number {
  return compareText(a.path + sep, b.path + sep);
}
