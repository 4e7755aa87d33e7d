import type { Files } from "../core/files.ts";
import { gitPatch, type PatchSide } from "../core/patch.ts";
import { findChange, shelfHistory } from "./history.ts";
import { changedPaths, fileOrThrow, type Shelf } from "./shelf.ts";

export interface RevisionRange {
  /** A revision, or 0 for the time before the first. By default the one before `to`. */
  readonly from?: number | undefined;
  /** By default the last. */
  readonly to?: number | undefined;
}

export interface DiffRequest extends RevisionRange {
  readonly id: string;
  readonly path?: string | undefined;
}

export interface RevisionDiff {
  readonly from: number;
  readonly to: number;
  /** One for each file that differs, made only as it is asked for. */
  readonly patches: Iterable<string>;
}

/** Throws for a revision that the skill never had. */
export function resolveRange(shelf: Shelf, id: string, range: RevisionRange): { from: number; to: number } {
  const to = findChange(shelf, id, range.to).revision;
  return { from: range.from ? findChange(shelf, id, range.from).revision : (range.from ?? to - 1), to };
}

/** What differs between two revisions of a skill, with paths relative to it. */
export function diffRevisions(shelf: Shelf, { id, path, ...range }: DiffRequest): RevisionDiff {
  const { from, to } = resolveRange(shelf, id, range);
  function filesAt(revision: number): Files {
    return shelfHistory(shelf).at(id, revision)?.files ?? new Map();
  }
  const [before, after] = [filesAt(from), filesAt(to)];
  if (path !== undefined && !before.has(path)) fileOrThrow({ id, files: after }, path);
  const chosen = (files: Files): Files => new Map([...files].filter(([each]) => each === (path ?? each)));
  function* patches(): Generator<string> {
    for (const change of changedPaths(chosen(before), chosen(after))) {
      yield gitPatch(patchSideOf(before, change.path), patchSideOf(after, change.path));
    }
  }
  return { from, to, patches: patches() };
}

export function patchSideOf(files: Files | undefined, path: string): PatchSide | undefined {
  const file = files?.get(path);
  return file && { path, bytes: file.read(), executable: file.executable };
}
