import type { Shelf } from "./shelf.ts";

/** Gives a shelf with all that others have changed. Code that serves requests holds this, and so cannot read a stale one. */
export type CurrentShelf<Kind extends Shelf = Shelf> = () => Kind;

export function keepCurrent<Kind extends Shelf>(shelf: Kind): CurrentShelf<Kind> {
  return () => {
    shelf.refresh?.();
    return shelf;
  };
}
