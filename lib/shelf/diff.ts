import type { Files } from "../core/files.ts";
import { gitPatch, type PatchSide } from "../core/patch.ts";
import { findChange, shelfHistory } from "./history.ts";
import { changedPaths, fileOrThrow, type Shelf } from "./shelf.ts";

export interface DiffRequest {
  readonly id: string;
  /** A revision, or 0 for the time before the first. By default the one before `to`. */
  readonly from?: number | undefined;
  /** By default the last. */
  readonly to?: number | undefined;
  readonly path?: string | undefined;
}

export interface RevisionDiff {
  readonly from: number;
  readonly to: number;
  /** One for each file that differs, made only as it is asked for. */
  readonly patches: Iterable<string>;
}

/** What differs between two revisions of a skill, with paths relative to it. */
export function diffRevisions(shelf: Shelf, { id, path, ...range }: DiffRequest): RevisionDiff {
  const to = findChange(shelf, id, range.to).revision;
  const from = range.from ? findChange(shelf, id, range.from).revision : (range.from ?? to - 1);
  function filesAt(revision: number): Files {
    return shelfHistory(shelf).at(id, revision)?.files ?? new Map();
  }
  const [before, after] = [filesAt(from), filesAt(to)];
  if (path !== undefined && !before.has(path)) fileOrThrow({ id, files: after }, path);
  const chosen = (files: Files): Files => new Map([...files].filter(([each]) => each === (path ?? each)));
  function* patches(): Generator<string> {
    for (const change of changedPaths(chosen(before), chosen(after))) {
      yield gitPatch(sideOf(before, change.path), sideOf(after, change.path));
    }
  }
  return { from, to, patches: patches() };
}

function sideOf(files: Files, path: string): PatchSide | undefined {
  const file = files.get(path);
  return file && { path, bytes: file.read(), executable: file.executable };
}
