import { createSearchIndex, type SearchIndex } from "../search/search.ts";
import { manifestOf } from "./entry.ts";
import type { RootsShelf } from "./roots.ts";
import type { Shelf, ShelfEntry } from "./shelf.ts";

type Summary = Omit<ShelfEntry, "paths">;

export interface ShelfMatch extends Summary {
  readonly score: number;
}

interface Cache {
  readonly index: SearchIndex;
  readonly indexed: Map<string, Summary>;
  /** The ids that have changed and are not yet read again. */
  readonly pending: Set<string>;
  mark?: unknown;
}

const caches = new WeakMap<Shelf, Cache>();

/** Best first. The first search of a shelf indexes it; each later one reads only the skills that changed. */
export function searchShelf(shelf: Shelf, query: string, limit?: number): ShelfMatch[] {
  const cache = cacheWithChanges(shelf);
  for (const id of cache.pending) reindex(shelf, cache, id);
  return cache.index.find(query, { limit }).flatMap(({ id, score }) => {
    const summary = cache.indexed.get(id);
    return summary ? [{ ...summary, score }] : [];
  });
}

/** Does the work of the first search, one skill a step. A search may come between any two steps. */
export function* indexSteps(shelf: Shelf): Generator<void> {
  const cache = cacheWithChanges(shelf);
  for (const id of cache.pending) yield reindex(shelf, cache, id);
}

function cacheWithChanges(shelf: Shelf): Cache {
  const cache: Cache = caches.get(shelf) ?? { index: createSearchIndex(), indexed: new Map(), pending: new Set() };
  caches.set(shelf, cache);
  // The mark is taken before any skill is read, so that a write meanwhile is seen the next time.
  const feed = shelf.changedSince?.(cache.mark);
  for (const id of feed?.ids ?? staleIds(shelf, cache)) cache.pending.add(id);
  cache.mark = feed?.mark;
  return cache;
}

function reindex(
  shelf: Shelf & Partial<Pick<RootsShelf, "bodyOf">>,
  { index, indexed, pending }: Cache,
  id: string,
): void {
  const skill = shelf.open(id);
  if (skill) {
    const { name, description, revision, updatedAt } = skill;
    const summary = { id, name, description, revision, updatedAt };
    index.set({ id, name, description, body: shelf.bodyOf?.(id) ?? manifestOf(skill.files)?.body });
    indexed.set(id, summary);
  } else {
    index.delete(id);
    indexed.delete(id);
  }
  pending.delete(id);
}

function staleIds(shelf: Shelf, { indexed }: Cache): Set<string> {
  const stale = new Set(indexed.keys());
  for (const { id, revision, updatedAt } of shelf.list()) {
    const known = indexed.get(id);
    if (known?.revision === revision && known.updatedAt === updatedAt) stale.delete(id);
    else stale.add(id);
  }
  return stale;
}
