// The plan that changes a folder file by file, and leaves whatever else lies in it.
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { lstatIfExists, resolveRealPath } from "../core/disk.ts";
import type { Files, SkillFile } from "../core/files.ts";
import { foldPath, parentsOf } from "../core/paths.ts";
import { readFileState, sameExecutable } from "./changes.ts";
import { type Lock, listLocked } from "./lock.ts";
import { applyMoves, draftFile, draftFolder, keepCopy, type Move, type Writer, withWriter } from "./moves.ts";
import { describeFile, type WrittenFile } from "./receipt.ts";
import { editedError, foreignError } from "./refusals.ts";
import { flushFolder, moveIfFree, tryTo } from "./system.ts";

export interface MergeRequest {
  readonly files: Files;
  /** What skillz wrote there earlier. It may be replaced with no copy, while it is as it was written. */
  readonly ours: readonly WrittenFile[];
  /** Files to remove, whoever wrote them. By default, all of `ours` that are not in `files` and were not edited. */
  readonly remove?: readonly string[];
  /** The folder is the user's source, not output: files keep their modes and are flushed, and only those replaced are saved. */
  readonly isSource?: boolean;
}

export interface MergePlan {
  readonly moves: readonly Move[];
  /** Describes the request's files, as they will be. */
  readonly written: WrittenFile[];
  /** The paths that will be written or removed. */
  readonly changed: readonly string[];
}

/** Refuses, or else writes the drafts and saves the copies. Nothing in the folder is touched yet. */
export function planMerge(writer: Writer, lock: Lock, request: MergeRequest): MergePlan {
  const { files, isSource } = request;
  if (!lstatIfExists(lock.root) && files.size > 0) {
    const draft = draftFolder(lock, files, isSource);
    return { moves: [{ lock, path: "", draft, ours: [] }], written: [...draft.files], changed: [...files.keys()] };
  }
  const { unchanged, updates, removals, obstacles, disposable, isKnown } = compareRequest(lock.root, request);
  const [first] = obstacles;
  if (first !== undefined && writer.keepIn === undefined) {
    throw (isKnown(first) ? editedError : foreignError)(join(lock.root, first));
  }
  // Everything is written out before anything moves, so a full disk leaves the folder as it was.
  const drafts = updates.map(([path, file]) => {
    const old = isSource ? lstatIfExists(join(lock.root, path)) : undefined;
    const mode = old?.isFile() && Boolean(old.mode & 0o100) === file.executable ? old.mode : undefined;
    return { path, draft: draftFile(lock, path, file, { flush: isSource, mode }) };
  });
  const copy =
    first === undefined || writer.keepIn === undefined
      ? undefined
      : keepCopy(writer, lock.root, lock.root, writer.keepIn, isSource ? { only: [...obstacles] } : {});
  const moveAt = (path: string): Move => ({
    lock,
    path,
    ours: disposable(path),
    copy: copy !== undefined && obstacles.has(path) ? join(copy, path) : undefined,
  });
  const updated = new Set(updates.map(([path]) => path));
  const cleared = new Set([...removals, ...[...obstacles].filter((path) => !updated.has(path))]);
  // Removals come first, to make room. SKILL.md, which sums up the others, sorts before any folder and so goes last.
  const moves = [
    ...[...cleared].map(moveAt),
    ...drafts.reverse().map(({ path, draft }) => ({ ...moveAt(path), draft })),
  ];
  return {
    moves,
    written: [...unchanged, ...drafts.flatMap(({ draft }) => draft.files)],
    changed: [...updated, ...removals],
  };
}

function compareRequest(folder: string, { files, ours, remove }: MergeRequest) {
  const digests = new Map(ours.map(({ path, sha256 }) => [path, sha256]));
  const states = new Map<string, WrittenFile | undefined>();
  const stateAt = (path: string): WrittenFile | undefined => {
    if (!states.has(path))
      states.set(path, lstatIfExists(folder)?.isDirectory() ? readFileState(folder, path) : undefined);
    return states.get(path);
  };
  const isOurs = (path: string): boolean => digests.has(path) && stateAt(path)?.sha256 === digests.get(path);
  const dropped = [...digests.keys()].filter((path) => !files.has(path));
  const removals = new Set(remove ?? dropped.filter(isOurs));
  const obstacles = new Set([...removals].filter((path) => !isOurs(path)));

  // Where letter case is ignored, a file that was renamed from API.md to api.md is found under both names.
  const oldNames = new Map((remove ?? dropped).map((path) => [foldPath(path), path]));
  const oldNameOf = (path: string): string | undefined => {
    const old = oldNames.get(foldPath(path));
    return old !== undefined && stateAt(path) && stateAt(path)?.sha256 === stateAt(old)?.sha256 ? old : undefined;
  };
  const isRemoved = (path: string): boolean => {
    if (!lstatIfExists(join(folder, path))?.isDirectory()) return removals.has(path);
    const names = readdirSync(join(folder, path));
    return names.length > 0 && names.every((name) => isRemoved(`${path}/${name}`));
  };
  /** The first thing on the way to `path` that is not a folder, or what is at `path` itself. */
  const findBlocker = (path: string): string | undefined => {
    for (const part of ["", ...parentsOf(path).reverse(), path]) {
      const stats = lstatIfExists(join(folder, part));
      if (!stats) return undefined;
      if (!stats.isDirectory() || part === path) return part;
    }
    return undefined;
  };

  const unchanged: WrittenFile[] = [];
  const updates: [string, SkillFile][] = [];
  const sameContent = new Set<string>();
  for (const [path, file] of files) {
    const [state, oldName] = [stateAt(path), oldNameOf(path)];
    const isLeaving = oldName !== undefined && removals.has(oldName);
    if (state && state.sha256 === describeFile(path, file).sha256) sameContent.add(path);
    if (state && sameContent.has(path) && !isLeaving && sameExecutable(state.executable, file.executable)) {
      unchanged.push(state);
      continue;
    }
    updates.push([path, file]);
    const blocker = isLeaving || sameContent.has(path) ? undefined : findBlocker(path);
    if (blocker !== undefined && !isOurs(blocker) && !isRemoved(blocker)) obstacles.add(blocker);
  }
  return {
    unchanged,
    updates,
    removals,
    obstacles,
    isKnown: (path: string): boolean => digests.has(oldNameOf(path) ?? path),
    disposable(path: string): WrittenFile[] {
      const state = stateAt(path);
      return state && (isOurs(oldNameOf(path) ?? path) || isOurs(path) || sameContent.has(path)) ? [state] : [];
    },
  };
}

/** Adds files to a folder, which is made if it is missing. Refuses to replace anything, and leaves no receipt. */
export function createFiles(path: string, files: Files): void {
  withWriter([resolveRealPath(path)], undefined, (writer) => {
    applyMoves(writer, planMerge(writer, writer.locks[0] as Lock, { files, ours: [] }).moves);
  });
}

/** Changes a folder of the user's own files. What it replaces or removes is saved below `keepIn`, unless it is `ours`; with no `keepIn`, that is refused. */
export function changeSourceFolder(
  folder: string,
  request: Required<Omit<MergeRequest, "isSource">>,
  keepIn: string | undefined,
): { written: WrittenFile[]; saved: string[] } {
  return withWriter([folder], keepIn, (writer) => {
    const { moves, written } = planMerge(writer, writer.locks[0] as Lock, { ...request, isSource: true });
    applyMoves(writer, moves);
    for (const parent of new Set(moves.map(({ path }) => dirname(join(folder, path))))) flushFolder(parent);
    return { written, saved: writer.saved.map(({ copy }) => copy) };
  });
}

/** Removes a folder of the user's, and says where its copy was saved. Of a link, only the link goes. */
export function removeSourceFolder(folder: string, keepIn: string): string | undefined {
  return withWriter([folder], keepIn, (writer) => {
    const isLink = lstatIfExists(folder)?.isSymbolicLink();
    const copy = isLink ? undefined : keepCopy(writer, folder, folder, keepIn);
    applyMoves(writer, [{ lock: writer.locks[0] as Lock, path: "", ours: [], copy }]);
    return writer.saved.at(-1)?.copy;
  });
}

/** Puts back what a killed run had set aside from the folders in `parent`. Where it cannot, the next write says why. */
export function recoverSourceFolders(parent: string, keepIn: string): void {
  tryTo(() => {
    for (const folder of listLocked(parent)) tryTo(() => withWriter([folder], keepIn, () => {}));
  });
}

/** Renames a folder, or a link to one. Refuses a name that is taken. */
export function renameSourceFolder(from: string, to: string): void {
  if (from !== to && !moveIfFree(from, to)) throw foreignError(to);
}
