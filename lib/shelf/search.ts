import { createSearchIndex, type SearchIndex } from "../search/search.ts";
import { manifestOf } from "./entry.ts";
import type { RootsShelf } from "./roots.ts";
import { openUnlessDamaged, type Shelf, type ShelfEntry } from "./shelf.ts";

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
  for (const _ of indexPending(shelf, cache));
  return cache.index.find(query, { limit }).flatMap(({ id, score }) => {
    const summary = cache.indexed.get(id);
    return summary ? [{ ...summary, score }] : [];
  });
}

/** Does the work of the first search, in short steps. A search may come between any two steps. */
export function* indexSteps(shelf: Shelf): Generator<void> {
  yield* indexPending(shelf, cacheWithChanges(shelf));
}

/** How many analysed skills are read in one step. */
const PAGE = 100;

function* indexPending(shelf: Shelf, cache: Cache): Generator<void> {
  const ids = [...cache.pending];
  for (let start = 0; start < ids.length && cache.pending.size > 0; start += PAGE) {
    const page = ids.slice(start, start + PAGE);
    for (const { id, name, description, revision, updatedAt, analysis } of shelf.analyzed?.(page) ?? []) {
      cache.index.set({ id, name, description }, analysis);
      cache.indexed.set(id, { id, name, description, revision, updatedAt });
      cache.pending.delete(id);
    }
    yield;
    for (const id of page) if (cache.pending.has(id)) yield reindex(shelf, cache, id);
  }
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
  const skill = openUnlessDamaged(shelf, id);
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
