// Recognises a skillz store that lies inside a skill, whatever its name.
import { closeSync, openSync } from "node:fs";
import { statIfExists } from "../core/disk.ts";
import { chunksOf, type SkillFile } from "../core/files.ts";
import { readRange } from "../core/folder.ts";
import { LIMITS } from "../core/limits.ts";

/** A store's application id, as text. It is the last four of a database's first HEADER_BYTES. */
const APPLICATION_ID = "SKLZ";
const HEADER_BYTES = 72;
/** In a write-ahead log, the first page follows the log's header and its own. */
const FIRST_LOGGED_PAGE = 32 + 24;
const MIN_PAGE_BYTES = 512;
const COMPANION = /-(?:wal|shm|journal)$/;

/** Whether the file at `place` is a store, or one that SQLite keeps beside a store. */
export function isStoreFile(place: string, size: number): boolean {
  if (COMPANION.test(place)) return isStore(databasePathOf(place));
  return isWholePages(size) && isStore(place);
}

/** The same for a database that is not on the disk. */
export function isStoreContent(file: SkillFile): boolean {
  const [start] = isWholePages(file.size) && file.size <= LIMITS.skillBytes ? chunksOf(file) : [];
  return start !== undefined && isStoreHeader(start);
}

/** `a.db` for `a.db-wal`, and any other path as it is. */
export const databasePathOf = (path: string): string => path.replace(COMPANION, "");

/** Every database is, so hardly any other file has to be opened. */
const isWholePages = (size: number): boolean => size > 0 && size % MIN_PAGE_BYTES === 0;

function isStoreHeader(page: Uint8Array): boolean {
  const header = Buffer.from(page.subarray(0, HEADER_BYTES)).toString("latin1");
  return header.startsWith("SQLite format 3\0") && header.endsWith(APPLICATION_ID);
}

function isStore(database: string): boolean {
  const isInUse = statIfExists(`${database}-shm`) !== undefined;
  // Until its first checkpoint, a new store has its id in the log alone.
  return hasStoreId(database, 0, isInUse) || hasStoreId(`${database}-wal`, FIRST_LOGGED_PAGE, false);
}

/**
 * Closing any descriptor of a file drops all of this process's POSIX locks on it, SQLite's included. So the
 * descriptor of a database that is in use, perhaps by this process, stays open. They are kept by device and inode.
 */
const keptOpen = new Map<string, number>();

function hasStoreId(path: string, page: number, keepOpen: boolean): boolean {
  const stats = statIfExists(path);
  if (!stats?.isFile()) return false;
  const key = `${stats.dev}:${stats.ino}`;
  const descriptor = keptOpen.get(key) ?? openIfPossible(path);
  if (descriptor === undefined) return false;
  if (keepOpen) keptOpen.set(key, descriptor);
  try {
    return isStoreHeader(readRange(descriptor, page, HEADER_BYTES));
  } finally {
    if (!keptOpen.has(key)) closeSync(descriptor);
  }
}

/** A file that cannot be opened is reported, with the cause, when it is to ship. */
function openIfPossible(path: string): number | undefined {
  try {
    return openSync(path, "r");
  } catch {
    return undefined;
  }
}
