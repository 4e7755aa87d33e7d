import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import { pathToFileURL } from "node:url";
import { statIfExists } from "../core/disk.ts";
import {
  BUSY_MILLISECONDS,
  type Connection,
  connect,
  inTransaction,
  type Parameters,
  type Sql,
  switchToLog,
} from "./connection.ts";
import { saveBackup, writeCopy } from "./copies.ts";
import { explain, SQLITE, sqliteCode, tooNew } from "./failures.ts";
import { addReadViews, dropReadViews, FORMAT, migrate } from "./format.ts";
import { acceptedKind, hasLog, inspect } from "./inspect.ts";

/** A call made inside another joins its transaction. */
export interface Database {
  readonly path: string;
  /** Sees one moment of the store. Creates nothing, and alters no file that is not yet a store. */
  read<T>(work: (sql: Sql) => T): T;
  /** One query for rows that never change. It is quicker than `read`, as it does not ask whether the file was replaced. */
  readFixedRows<Row>(query: string, parameters: Parameters): Row[];
  /** All or nothing, and on the disk when it returns. Creates or migrates the store first. */
  write<T>(work: (sql: Sql) => T): T;
  /** Lets go of the file. A later call opens it again. */
  close(): void;
}

/** `busyMs` is how long a call waits while another program holds the store locked. */
export function databaseAt(path: string, busyMs: number = BUSY_MILLISECONDS): Database {
  let kept: Connection | undefined;
  let active: Connection | undefined;

  function close(): void {
    kept?.db.close();
    kept = undefined;
  }

  function transact<T>(writes: boolean, work: (sql: Sql) => T): T {
    if (active) return work(active);
    try {
      if (!kept?.isReusable?.(writes)) close();
      const connection = kept ?? (writes ? openToWrite(path, busyMs) : openToRead(path, busyMs));
      if (connection.isReusable) kept = connection;
      active = connection;
      return inTransaction(connection, writes, () => {
        // A newer skillz may have migrated the file under a server that is still running.
        const format = readFormat(connection);
        if (format > FORMAT) throw tooNew(path, format);
        return work(connection);
      });
    } catch (error) {
      throw explain(error, path);
    } finally {
      if (active !== kept) active?.db.close();
      active = undefined;
    }
  }

  function readFixedRows<Row>(query: string, parameters: Parameters): Row[] {
    try {
      const rows = active ? undefined : kept?.all<Row>(query, parameters);
      if (rows?.length) return rows;
    } catch {
      // The full way below meets the same failure, and explains it.
    }
    return transact(false, (sql) => sql.all<Row>(query, parameters));
  }

  return { path, read: (work) => transact(false, work), readFixedRows, write: (work) => transact(true, work), close };
}

function openToRead(path: string, busyMs: number): Connection {
  try {
    const kind = inspect(path, busyMs);
    if (kind === "empty") return connect(":memory:", { prepare: (db) => migrate(db, "empty") });
    return kind === FORMAT ? openCurrent(path, kind, busyMs) : openOlder(path, kind, busyMs);
  } catch (error) {
    const code = sqliteCode(error);
    const refused = [SQLITE.cannotOpen, SQLITE.readOnly, SQLITE.io, SQLITE.full].some((known) => known === code);
    if (!refused || hasLog(path)) throw error;
    // On a read-only or full disk SQLite cannot make its side files. With no log, the file alone is the store.
    const prepare = (db: DatabaseSync): void => {
      const kind = acceptedKind(db, path);
      if (kind === "empty") throw error;
      addReadViews(db, kind);
    };
    return connect(`${pathToFileURL(path)}?immutable=1`, { readOnly: true, prepare });
  }
}

function openToWrite(path: string, busyMs: number): Connection {
  const kind = inspect(path, busyMs);
  mkdirSync(dirname(path), { recursive: true });
  return openCurrent(path, kind, busyMs);
}

function openCurrent(path: string, seen: number | "empty", busyMs: number): Connection {
  const prepare = (db: DatabaseSync, sql: Sql): void => {
    db.exec("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 8388608");
    if (seen === FORMAT) return;
    switchToLog(db, busyMs);
    inTransaction(sql, true, () => {
      const kind = acceptedKind(db, path);
      if (kind === FORMAT) return;
      if (kind !== "empty") saveBackup(path, kind);
      migrate(db, kind);
    });
  };
  return { ...connect(path, { busyMs, prepare }), isReusable: sameFileAs(path) };
}

/** For reading an older format. The connection is dropped at a write, and when another process has migrated the file. */
function openOlder(path: string, format: number, busyMs: number): Connection {
  const isRegistry = format === 0;
  const connection = connect(path, {
    busyMs,
    readOnly: isRegistry && hasLog(path),
    prepare: (db) => addReadViews(db, format),
  });
  // A registry does not record its changes, so a new connection is the only way to tell readers of one.
  const readDataVersion = (): unknown =>
    isRegistry && connection.all<{ data_version: number }>("PRAGMA data_version")[0]?.data_version;
  const [isSameFile, first] = [sameFileAs(path), readDataVersion()];
  return {
    ...connection,
    isReusable: (writes) => !writes && isSameFile() && readFormat(connection) === format && readDataVersion() === first,
  };
}

const readFormat = (sql: Sql): number => sql.all<{ user_version: number }>("PRAGMA user_version")[0]?.user_version ?? 0;

/** A connection to a file that was deleted or replaced would acknowledge saves that nobody can read. */
function sameFileAs(path: string): () => boolean {
  const first = statIfExists(path);
  return () => {
    const now = statIfExists(path);
    return now?.ino === first?.ino && now?.dev === first?.dev;
  };
}

/** Writes one moment of the store to a new file, while others go on using it. */
export function copyDatabase(path: string, copy: string): void {
  try {
    const { db } = openToRead(path, BUSY_MILLISECONDS);
    try {
      dropReadViews(db);
      writeCopy(db, path, copy);
    } finally {
      db.close();
    }
  } catch (error) {
    throw explain(error, sqliteCode(error) === SQLITE.full ? copy : path);
  }
}
