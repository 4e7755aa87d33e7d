import { createSearchIndex, type SearchIndex } from "../catalog/search.ts";
import { manifestOf } from "./entry.ts";
import type { Shelf, ShelfEntry } from "./shelf.ts";

type Summary = Omit<ShelfEntry, "paths">;

export interface Found extends Summary {
  readonly score: number;
}

interface Cache {
  readonly index: SearchIndex;
  readonly indexed: Map<string, Summary>;
  mark?: unknown;
}

const caches = new WeakMap<Shelf, Cache>();

/** Best first. The first search of a shelf indexes it; each later one reads only the skills that changed. */
export function searchShelf(shelf: Shelf, query: string, limit?: number): Found[] {
  const cache = caches.get(shelf) ?? { index: createSearchIndex(), indexed: new Map() };
  caches.set(shelf, cache);
  refresh(shelf, cache);
  return cache.index.find(query, { limit }).flatMap(({ id, score }) => {
    const summary = cache.indexed.get(id);
    return summary ? [{ ...summary, score }] : [];
  });
}

function refresh(shelf: Shelf, cache: Cache): void {
  // The mark is taken first, so that a write during the refresh is seen by the next one.
  const feed = shelf.changedSince?.(cache.mark);
  for (const id of feed?.ids ?? staleIds(shelf, cache)) {
    const skill = shelf.open(id);
    if (skill) {
      const { files, ...summary } = skill;
      cache.index.set({ ...summary, body: manifestOf(files)?.body });
      cache.indexed.set(id, summary);
    } else {
      cache.index.delete(id);
      cache.indexed.delete(id);
    }
  }
  cache.mark = feed?.mark;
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
