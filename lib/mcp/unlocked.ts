// SQLite waits for a lock by blocking the thread, which would stall every client. So a server opens its store not to
// wait at all, and waits here instead.
import { setTimeout as pause } from "node:timers/promises";
import { SkillzError } from "../core/errors.ts";

const WAIT_MS = 30_000;
const RETRY_MS = 20;

export const isBusy = (error: unknown): boolean => error instanceof SkillzError && error.code === "store_busy";

/** Tries `work` again while another program holds the store's lock. A try that fails has written nothing. */
export async function whenUnlocked<T>(work: () => T | Promise<T>, since = Date.now()): Promise<T> {
  for (; ; await pause(RETRY_MS)) {
    try {
      return await work();
    } catch (error) {
      if (!isBusy(error) || Date.now() > since + WAIT_MS) throw error;
    }
  }
}

export type WriteQueue = <T>(work: () => T) => Promise<T>;

/** Writes that wait for the lock keep their order. With none waiting, a write is made at once, before any later read. */
export function writeQueue(): WriteQueue {
  let last: Promise<unknown> = Promise.resolve();
  let waiting = 0;
  return async (work) => {
    try {
      if (waiting === 0) return work();
    } catch (error) {
      if (!isBusy(error)) throw error;
    }
    const since = Date.now();
    waiting++;
    const done = last.then(() => whenUnlocked(work, since)).finally(() => waiting--);
    last = done.catch(() => {});
    return done;
  };
}
