import { closeSync, mkdirSync, openSync, readdirSync, readFileSync, rmSync, writeSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { statIfExists, TEMPORARY_SUFFIX } from "../core/disk.ts";
import { systemCode } from "../core/errors.ts";

const RETRY_MS = 10;
/** Far longer than the largest skill takes to write. By then the holder's id may be another process's. */
const STALE_MS = 30_000;

/** Runs `job` while no other skillz writes these folders. Two at once would leave one with the other's receipt. */
export function withLocks<T>(folders: readonly string[], job: () => T): T {
  const held: string[] = [];
  try {
    for (const folder of [...folders].sort()) {
      const lock = join(dirname(folder), `.${basename(folder)}.lock${TEMPORARY_SUFFIX}`);
      const descriptor = acquire(lock);
      held.push(lock);
      writeSync(descriptor, `${process.pid}`);
      closeSync(descriptor);
    }
    return job();
  } finally {
    for (const lock of held) rmSync(lock, { force: true });
  }
}

function acquire(lock: string): number {
  mkdirSync(dirname(lock), { recursive: true });
  for (;;) {
    try {
      return openSync(lock, "wx");
    } catch (error) {
      // It is the folder that the user knows, and can do something about.
      if (systemCode(error) !== "EEXIST") throw Object.assign(error as Error, { path: dirname(lock) });
    }
    try {
      waitOrBreak(lock);
    } catch (error) {
      if (systemCode(error) !== "ENOENT") throw error;
    }
  }
}

function waitOrBreak(lock: string): void {
  const holder = Number(readFileSync(lock, "utf8"));
  const isDead = holder > 0 && !isAnotherProcess(holder);
  if (!isDead && Math.abs(Date.now() - (statIfExists(lock)?.mtimeMs ?? Date.now())) < STALE_MS) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    return;
  }
  rmSync(lock, { force: true });
  for (const name of isDead ? readdirSync(dirname(lock)) : []) {
    const isItsDraft = name.startsWith(`.${holder}-`) && name.endsWith(TEMPORARY_SUFFIX);
    if (isItsDraft) rmSync(join(dirname(lock), name), { recursive: true, force: true });
  }
}

function isAnotherProcess(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === "EPERM";
  }
}
