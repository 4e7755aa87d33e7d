import { keepAdvertised } from "./advertised.ts";
import { type ShelfMatch, searchShelf } from "./search.ts";
import type { Shelf } from "./shelf.ts";

/** A search for a model. Skills that it may not invoke take none of the places. */
export function searchAdvertised(shelf: Shelf, query: string, limit?: number): ShelfMatch[] {
  if (limit === undefined) return keepAdvertised(shelf, searchShelf(shelf, query));
  for (let asked = limit; ; asked *= 2) {
    const found = searchShelf(shelf, query, asked);
    const advertised = keepAdvertised(shelf, found);
    if (found.length < asked || advertised.length >= limit) return advertised.slice(0, limit);
  }
}
