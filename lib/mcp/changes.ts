import type { Shelf } from "../shelf/shelf.ts";

const LEAST_PAUSE_MS = 1000;
/** The pause is this many times as long as the last look took, so an idle server uses 1% of a core at most. */
const PAUSE_FACTOR = 100;

/** Calls `changed` soon after anybody has changed the shelf. Gives the function that stops it. */
export function pollChanges(shelf: Shelf, changed: () => void, failed: (error: unknown) => void): () => void {
  let mark = shelf.changedSince?.(undefined).mark;
  let timer = setTimeout(look, LEAST_PAUSE_MS);

  function look(): void {
    const started = performance.now();
    try {
      shelf.refresh?.();
      const feed = shelf.changedSince?.(mark);
      mark = feed?.mark;
      // A store whose file does not exist yet cannot tell what changed, however often it is asked.
      if ((feed?.ids ?? shelf.list()).length > 0) changed();
    } catch (error) {
      failed(error);
    }
    timer = setTimeout(look, Math.max(LEAST_PAUSE_MS, PAUSE_FACTOR * (performance.now() - started)));
  }

  return () => clearTimeout(timer);
}
