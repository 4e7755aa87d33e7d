import { closeSync, mkdirSync, openSync, readdirSync, readFileSync, rmSync, writeSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { statOf, TEMPORARY_SUFFIX } from "../core/disk.ts";
import { systemCode } from "../core/errors.ts";

const RETRY_MS = 10;
/** Far longer than the largest skill takes to write. By then the holder's id may be another process's. */
const STALE_MS = 30_000;

/** Lets one process at a time write `folder`: a build may well run beside dev, or beside another build. */
export function withLock<T>(folder: string, job: () => T): T {
  const lock = join(dirname(folder), `.${basename(folder)}.lock${TEMPORARY_SUFFIX}`);
  mkdirSync(dirname(lock), { recursive: true });
  const descriptor = acquire(lock);
  try {
    writeSync(descriptor, `${process.pid}`);
    return job();
  } finally {
    closeSync(descriptor);
    rmSync(lock, { force: true });
  }
}

function acquire(lock: string): number {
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
  if (!isDead && Math.abs(Date.now() - (statOf(lock)?.mtimeMs ?? Date.now())) < STALE_MS) {
    Bun.sleepSync(RETRY_MS);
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
