// Records what a piece of work learned from the disk, so that its result can be kept for as long as all that holds.
//
// The functions of disk.ts and folder.ts report to the log of the work that called them, so no caller has to pass
// one along. Work under a log must therefore read through those, and take nothing from a finder that remembers
// answers between skills: such a value belongs in the cache's key.
import { AsyncLocalStorage } from "node:async_hooks";
import type { Dirent, Stats } from "node:fs";

/**
 * - `stat`: what is at the path. For a file, that includes its times, which stand for its content.
 * - `list`: the names in a folder.
 * - `times`: a folder's times, which change with its names. It is for a folder that another program has listed.
 */
export type ReadKind = "stat" | "list" | "times";

export type DiskRead = readonly [kind: ReadKind, path: string, answer: string];

/** A file can change again within one tick of the clock that stamps it, and then keeps its times. FAT counts in 2 s. */
const TICK_MS = { fine: 40, wholeSeconds: 2040 };

export function answerOf(kind: "stat" | "times", stats: Stats | undefined): string {
  if (!stats) return "";
  if (kind === "stat" && stats.isDirectory()) return "folder";
  return `${stats.ino} ${stats.mode} ${stats.size} ${Math.floor(stats.mtimeMs)} ${Math.floor(stats.ctimeMs)}`;
}

export function listingOf(entries: readonly Dirent[]): string {
  const mark = (entry: Dirent): string => (entry.isFile() ? "f" : entry.isDirectory() ? "d" : "?");
  return entries.map((entry) => mark(entry) + entry.name).join("/");
}

const running = new AsyncLocalStorage<ReadLog>();

/** The log of the work that is running, if it has one. */
export const currentReadLog = (): ReadLog | undefined => running.getStore();

export class ReadLog {
  readonly #startedAt = Date.now();
  readonly #reads = new Map<string, { readonly read: DiskRead; readonly isTooRecent: boolean }>();
  #isRepeatable = true;

  record<Result>(work: () => Result): Result {
    return running.run(this, work);
  }

  noteStats(kind: "stat" | "times", path: string, stats: Stats | undefined): void {
    const answer = answerOf(kind, stats);
    const changedAt = stats && answer !== "folder" ? Math.max(stats.mtimeMs, stats.ctimeMs) : 0;
    const tick = changedAt % 1000 === 0 ? TICK_MS.wholeSeconds : TICK_MS.fine;
    this.#add([kind, path, answer], changedAt > this.#startedAt - tick);
  }

  noteListing(path: string, entries: readonly Dirent[]): void {
    this.#add(["list", path, listingOf(entries)], false);
  }

  /** For an answer that the log cannot check again, such as Git's. */
  noteUnrepeatable(): void {
    this.#isRepeatable = false;
  }

  #add(read: DiskRead, isTooRecent: boolean): void {
    const key = read[0] + read[1];
    const earlier = this.#reads.get(key);
    if (!earlier) this.#reads.set(key, { read, isTooRecent });
    else if (earlier.read[2] !== read[2]) this.#isRepeatable = false;
  }

  /** For work that changes what it has read: drops the reads that `isOutdated` picks. */
  forget(isOutdated: (read: DiskRead) => boolean): void {
    for (const [key, { read }] of this.#reads) if (isOutdated(read)) this.#reads.delete(key);
  }

  /** Undefined where the same answers would not prove that nothing has changed. */
  finish(): DiskRead[] | undefined {
    const all = [...this.#reads.values()];
    return this.#isRepeatable && !all.some(({ isTooRecent }) => isTooRecent) ? all.map(({ read }) => read) : undefined;
  }
}
