import { setImmediate as nextTurn } from "node:timers/promises";
import { indexSteps } from "../shelf/search.ts";
import type { Shelf } from "../shelf/shelf.ts";

/** Indexing gives way to requests this often. It always finishes the skill that it is reading. */
const SLICE_MS = 1;

export interface Indexing {
  /** Undefined once it has ended. It never rejects. */
  readonly underWay: Promise<void> | undefined;
  stop(): void;
}

/** Indexes the shelf between requests. With thousands of skills, a first search would hold all others up for seconds. */
export function indexInBackground(shelf: Shelf): Indexing {
  let stopped = false;
  async function work(): Promise<void> {
    const steps = indexSteps(shelf);
    for (await nextTurn(); !stopped; await nextTurn()) {
      for (const end = performance.now() + SLICE_MS; performance.now() < end; ) if (steps.next().done) return;
    }
  }
  // An error is dropped here: the first search will meet it again, and report it to the client.
  let underWay: Promise<void> | undefined = work()
    .catch(() => {})
    .then(() => (underWay = undefined));
  return {
    get underWay() {
      return underWay;
    },
    stop() {
      stopped = true;
    },
  };
}
