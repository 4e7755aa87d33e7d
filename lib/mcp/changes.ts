import type { CurrentShelf } from "../shelf/current.ts";
import { isBusy } from "./unlocked.ts";

const MIN_PAUSE_MS = 1000;
/** The pause is this many times as long as the last look took, so an idle server uses 1% of a core at most. */
const PAUSE_FACTOR = 100;

/** Calls `changed` soon after anybody has changed the shelf. Gives the function that stops it. */
export function pollChanges(
  currentShelf: CurrentShelf,
  changed: () => void,
  failed: (error: unknown) => void,
): () => void {
  let mark = currentShelf().changedSince?.(undefined).mark;
  let timer = setTimeout(look, MIN_PAUSE_MS);

  function look(): void {
    const started = performance.now();
    try {
      const shelf = currentShelf();
      const feed = shelf.changedSince?.(mark);
      mark = feed?.mark;
      // A store with no file yet never gives ids. It is also empty, so nothing is announced for it.
      if ((feed?.ids ?? shelf.list()).length > 0) changed();
    } catch (error) {
      if (!isBusy(error)) failed(error);
    }
    timer = setTimeout(look, Math.max(MIN_PAUSE_MS, PAUSE_FACTOR * (performance.now() - started)));
  }

  return () => clearTimeout(timer);
}
