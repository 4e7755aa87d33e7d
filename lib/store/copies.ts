// Whole copies of a store's file.
import { existsSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import type { DatabaseSync } from "node:sqlite";
import { resolveRealPath } from "../core/disk.ts";
import { BUSY_MILLISECONDS, connect, switchToLog } from "./connection.ts";

/** Between the name of a store and the number of the format, in the name of a copy. */
export const BACKUP_INFIX = ".format-";

/**
 * Copies the store before a migration, for an older skillz to go on with. The caller holds the write lock, so the
 * copy is exactly what is migrated. It gets its name only when it is whole, and never replaces an earlier copy.
 */
export function saveBackup(path: string, format: number): void {
  const real = resolveRealPath(path);
  const name = (suffix: string): string => `${real}${BACKUP_INFIX}${format}${suffix}`;
  const draft = name(".draft");
  rmSync(draft, { force: true });
  rmSync(`${draft}-journal`, { force: true });
  // SQLite cannot make a copy inside a transaction, so it needs a connection of its own.
  const { db } = connect(path, { readOnly: true });
  try {
    writeCopy(db, real, draft);
    let backup = name(".bak");
    for (let number = 2; existsSync(backup); number++) backup = name(`.${number}.bak`);
    renameSync(draft, backup);
  } finally {
    db.close();
    rmSync(draft, { force: true });
  }
}

/** The copy is as private as the store. */
export function writeCopy(db: DatabaseSync, path: string, copy: string): void {
  writeFileSync(copy, "", { flag: "wx", mode: (statSync(path).mode & 0o777) | 0o200 });
  db.exec("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON");
  db.prepare("VACUUM INTO ?").run(copy);
  // SQLite's copy has no write-ahead log. Restored like that, it would make readers wait for writers.
  connect(copy, { prepare: (made) => switchToLog(made, BUSY_MILLISECONDS) }).db.close();
}
