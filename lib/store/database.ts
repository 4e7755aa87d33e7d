import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import { pathToFileURL } from "node:url";
import { resolveRealPath, statIfExists } from "../core/disk.ts";
import { SkillzError } from "../core/errors.ts";
import { damaged, explain, notAStore, SQLITE, sqliteCode, tooNew } from "./failures.ts";
import { addReadViews, dropReadViews, FORMAT, migrate, readKind } from "./format.ts";

const BUSY_MILLISECONDS = 30_000;
const SMALLEST_PAGE = 512;
const SQLITE_HEADER = "SQLite format 3\0";

/** Between the name of a store and the number of the format, in the name of a copy. */
export const BACKUP_INFIX = ".format-";

type Parameters = Readonly<Record<string, SQLInputValue>>;

/** One connection. A new object means that the file may have been replaced, so nothing read before still holds. */
export interface Sql {
  all<Row>(sql: string, parameters?: Parameters): Row[];
  /** For more rows than memory should hold. */
  iterate<Row>(sql: string): Iterable<Row>;
  /** Gives the id of the row that was last inserted. */
  run(sql: string, parameters?: Parameters): number;
}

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

interface Connection extends Sql {
  readonly db: DatabaseSync;
  /** Whether the next call can use this connection too. Absent on one that is closed after a single read. */
  readonly isReusable?: (writes: boolean) => boolean;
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

function inTransaction<T>(sql: Sql, writes: boolean, work: () => T): T {
  // A writer takes the lock at once. If it read first, SQLite would fail it on a conflict instead of letting it wait.
  sql.run(writes ? "BEGIN IMMEDIATE" : "BEGIN");
  try {
    const result = work();
    sql.run("COMMIT");
    return result;
  } catch (error) {
    try {
      sql.run("ROLLBACK");
    } catch {
      // After a full disk, SQLite has rolled back by itself.
    }
    throw error;
  }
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

/** Turns on the write-ahead log. SQLite does not wait for the lock that this needs, so the retries are ours. */
function switchToLog(db: DatabaseSync, busyMs: number): void {
  for (const deadline = Date.now() + busyMs; ; ) {
    try {
      db.exec("PRAGMA journal_mode = WAL");
      return;
    } catch (error) {
      if (sqliteCode(error) !== SQLITE.busy || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + 20 * Math.random());
    }
  }
}

/** Finds the format through SQLite. Reading the header ourselves would, on closing the file, drop this process's locks on it. */
function inspect(path: string, busyMs: number): number | "empty" {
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

/**
 * Copies the store before a migration, for an older skillz to go on with. The caller holds the write lock, so the
 * copy is exactly what is migrated. It gets its name only when it is whole, and never replaces an earlier copy.
 */
function saveBackup(path: string, format: number): void {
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

/** The copy is as private as the store. */
function writeCopy(db: DatabaseSync, path: string, copy: string): void {
  writeFileSync(copy, "", { flag: "wx", mode: (statSync(path).mode & 0o777) | 0o200 });
  db.exec("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON");
  db.prepare("VACUUM INTO ?").run(copy);
  // SQLite's copy has no write-ahead log. Restored like that, it would make readers wait for writers.
  connect(copy, { prepare: (made) => switchToLog(made, BUSY_MILLISECONDS) }).db.close();
}

function hasLog(path: string): boolean {
  return existsSync(path) && (statIfExists(`${resolveRealPath(path)}-wal`)?.size ?? 0) > 0;
}

function acceptedKind(db: DatabaseSync, path: string): number | "empty" {
  const kind = readKind(db);
  if (kind === "foreign") throw notAStore(path);
  if (kind !== "empty" && kind > FORMAT) throw tooNew(path, kind);
  return kind;
}

interface ConnectOptions {
  readonly busyMs?: number;
  readonly readOnly?: boolean;
  readonly prepare?: (db: DatabaseSync, sql: Sql) => void;
}

function connect(
  location: string,
  { busyMs = BUSY_MILLISECONDS, readOnly = false, prepare }: ConnectOptions,
): Connection {
  const db = new (sqlite().DatabaseSync)(location, { readOnly });
  const statements = new Map<string, StatementSync>();
  function statement(sql: string): StatementSync {
    const prepared = statements.get(sql) ?? db.prepare(sql);
    statements.set(sql, prepared);
    return prepared;
  }
  const connection: Connection = {
    db,
    all: <Row>(sql: string, parameters: Parameters = {}) => statement(sql).all(parameters) as Row[],
    iterate: <Row>(sql: string) => statement(sql).iterate() as Iterable<Row>,
    run: (sql, parameters = {}) => Number(statement(sql).run(parameters).lastInsertRowid),
  };
  try {
    db.exec(`PRAGMA busy_timeout = ${busyMs}`);
    prepare?.(db, connection);
  } catch (error) {
    db.close();
    throw error;
  }
  return connection;
}

/** Loaded on first use, so that an older Node gets a message instead of a failed import. */
function sqlite(): typeof import("node:sqlite") {
  const module = process.getBuiltinModule?.("node:sqlite");
  if (module) return module;
  throw new SkillzError(
    "unsupported",
    {
      en: `The store needs node:sqlite, which Node ${process.versions.node} lacks.`,
      zh: `存储库需要 node:sqlite，而 Node ${process.versions.node} 没有该模块。`,
    },
    { hint: { en: "Use Node 22.15 or later.", zh: "请使用 Node 22.15 或更高版本。" } },
  );
}
