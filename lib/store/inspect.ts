// Tells whether a file is a store, and of which format, without changing it.
import { existsSync, readFileSync } from "node:fs";
import type { DatabaseSync } from "node:sqlite";
import { resolveRealPath, statIfExists } from "../core/disk.ts";
import { connect, inTransaction } from "./connection.ts";
import { damaged, notAStore, tooNew } from "./failures.ts";
import { FORMAT, readKind } from "./format.ts";

const SMALLEST_PAGE = 512;
const SQLITE_HEADER = "SQLite format 3\0";

/** Finds the format through SQLite. Reading the header ourselves would, on closing the file, drop this process's locks on it. */
export function inspect(path: string, busyMs: number): number | "empty" {
  const stats = statIfExists(path);
  if (!stats) return "empty";
  if (!stats.isFile()) throw notAStore(path);
  // SQLite would take a file of one byte for an empty database. No connection can hold one so small.
  if (stats.size > 0 && stats.size < SMALLEST_PAGE) {
    throw readFileSync(path, "latin1").startsWith(SQLITE_HEADER) ? damaged(path) : notAStore(path);
  }
  // The file may be another program's, so it must stay as it is. Closing a writable connection would merge an
  // existing log into it, and closing a read-only one would leave a new, empty log behind.
  const connection = connect(path, { busyMs, readOnly: hasLog(path) });
  const { db } = connection;
  try {
    return inTransaction(connection, false, () => {
      const kind = acceptedKind(db, path);
      if (isTruncated(db, path)) throw damaged(path);
      return kind;
    });
  } finally {
    db.close();
  }
}

/** SQLite misses a cut inside the last page, or reports it as a failing disk. With a log, the file may rightly be short. */
function isTruncated(db: DatabaseSync, path: string): boolean {
  const expected = db.prepare("SELECT page_count * page_size AS size FROM pragma_page_count, pragma_page_size").get();
  return !hasLog(path) && (statIfExists(path)?.size ?? 0) < Number(expected?.size);
}

export function hasLog(path: string): boolean {
  return existsSync(path) && (statIfExists(`${resolveRealPath(path)}-wal`)?.size ?? 0) > 0;
}

export function acceptedKind(db: DatabaseSync, path: string): number | "empty" {
  const kind = readKind(db);
  if (kind === "foreign") throw notAStore(path);
  if (kind !== "empty" && kind > FORMAT) throw tooNew(path, kind);
  return kind;
}
