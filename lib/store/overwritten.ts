// Tells whether a save of a whole skill has undone what someone else did to it.
import type { Files } from "../core/files.ts";
import { mergeThreeWays } from "../place/three-way.ts";
import { changedPaths, type History } from "../shelf/shelf.ts";
import { isDamage } from "./failures.ts";
import type { Store } from "./store.ts";

export interface Overwritten {
  /** The last one that had their changes. */
  readonly revision: number;
  /** Whether that revision is the skill's deletion. */
  readonly isDeletion: boolean;
  /** Empty where none is known. */
  readonly authors: readonly string[];
}

/** Who made the changes after one revision, up to another. Newest first, and each once. */
export function authorsBetween(history: History, id: string, after: number, upTo: number): string[] {
  const changes = history.changes(id, { offset: history.latest(id) - upTo, limit: Math.max(0, upTo - after) });
  return [...new Set(changes.flatMap(({ author }) => author ?? []))];
}

/** Call it after the save that gave `saved`, and before the folder's record is brought up to date. */
export function findOverwritten(
  store: Store,
  id: string,
  saved: number,
  folder: string | undefined,
): Overwritten | undefined {
  const { history } = store;
  const revision = saved - 1;
  const filesAt = (at: number, of = id): Files => history.at(of, at)?.files ?? new Map();
  if (revision === 0) return undefined;
  const isDeletion = !history.at(id, revision);
  const record = store.folders.of(id).find(({ path }) => path === folder);
  const seen = record?.baseId === id ? record.baseRevision : 0;
  if (seen === revision) return undefined;
  if (!record || isDeletion) {
    // Nothing says what this folder has seen, so the author has to decide.
    const authors = authorsBetween(history, id, revision - 1, revision);
    return authors[0] === store.author ? undefined : { revision, isDeletion, authors };
  }
  if (holdsChanges(filesAt(saved), filesAt(record.baseRevision, record.baseId), filesAt(revision))) return undefined;
  return { revision, isDeletion, authors: authorsBetween(history, id, seen, revision) };
}

/** Whether merging the changes between `base` and `changed` into `files` would add nothing. */
function holdsChanges(files: Files, base: Files, changed: Files): boolean {
  try {
    const merged = mergeThreeWays(base, changed, files);
    return merged.conflicts.length === 0 && changedPaths(files, merged.files).length === 0;
  } catch (error) {
    // A save is the way to mend a damaged file, and must not fail on it.
    if (isDamage(error)) return false;
    throw error;
  }
}
