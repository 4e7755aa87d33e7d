import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import { pathToFileURL } from "node:url";
import { resolveRealPath, statIfExists } from "../core/disk.ts";
import { SkillzError } from "../core/errors.ts";
import { explain, notAStore, SQLITE, sqliteCode, tooNew } from "./failures.ts";
import { FORMAT, kindOf, migrate, overlayRegistry } from "./format.ts";

const BUSY_MILLISECONDS = 30_000;
const SMALLEST_DATABASE = 512;

type Parameters = Readonly<Record<string, SQLInputValue>>;

/** One connection. It is a new object whenever the file may have become another. */
export interface Sql {
  all<Row>(sql: string, parameters?: Parameters): Row[];
  run(sql: string, parameters: Parameters): void;
}

/** A call made inside another joins its transaction. */
export interface Database {
  /** Sees one moment of the store. Creates nothing, and alters no file that is not yet a store. */
  read<T>(work: (sql: Sql) => T): T;
  /** All or nothing, and on the disk when it returns. Creates or migrates the store first. */
  write<T>(work: (sql: Sql) => T): T;
  /** Lets go of the file. A later call opens it again. */
  close(): void;
}

interface Connection extends Sql {
  readonly db: DatabaseSync;
  /** Whether it can serve the next call too. A stand-in for one read has no answer. */
  readonly serves?: (writes: boolean) => boolean;
}

export function databaseAt(path: string): Database {
  let kept: Connection | undefined;
  let active: Connection | undefined;

  function close(): void {
    kept?.db.close();
    kept = undefined;
  }

  function transact<T>(writes: boolean, work: (sql: Sql) => T): T {
    if (active) return work(active);
    try {
      if (!kept?.serves?.(writes)) close();
      const connection = kept ?? (writes ? openToWrite(path) : openToRead(path));
      if (connection.serves) kept = connection;
      active = connection;
      return inTransaction(connection.db, writes, () => {
        // A newer skillz may have migrated the file under a server that is still running.
        const format = formatOf(connection);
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

  return { read: (work) => transact(false, work), write: (work) => transact(true, work), close };
}

function inTransaction<T>(db: DatabaseSync, writes: boolean, work: () => T): T {
  // A writer that waited for the lock until its first write would fail instead of queueing.
  db.exec(writes ? "BEGIN IMMEDIATE" : "BEGIN");
  try {
    const result = work();
    db.exec("COMMIT");
    return result;
  } catch (error) {
    try {
      db.exec("ROLLBACK");
    } catch {
      // After a full disk, SQLite has rolled back by itself.
    }
    throw error;
  }
}

function openToRead(path: string): Connection {
  try {
    const kind = inspect(path);
    if (kind === "empty") return connect(":memory:", { prepare: (db) => migrate(db, "empty") });
    if (kind === 0) return openRegistry(path);
    return openCurrent(path, kind);
  } catch (error) {
    const code = sqliteCode(error);
    const refused = [SQLITE.cannotOpen, SQLITE.readOnly, SQLITE.io, SQLITE.full].some((known) => known === code);
    if (!refused || hasLog(path)) throw error;
    // On a read-only or full disk SQLite cannot make its side files. With no log, the file alone is the store.
    const prepare = (db: DatabaseSync): void => {
      const kind = acceptedKind(db, path);
      if (kind === 0) overlayRegistry(db);
      else if (kind !== FORMAT) throw error;
    };
    return connect(`${pathToFileURL(path)}?immutable=1`, { readOnly: true, prepare });
  }
}

function openToWrite(path: string): Connection {
  const kind = inspect(path);
  mkdirSync(dirname(path), { recursive: true });
  return openCurrent(path, kind);
}

function openCurrent(path: string, seen: number | "empty"): Connection {
  const prepare = (db: DatabaseSync): void => {
    db.exec("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 8388608");
    if (seen === FORMAT) return;
    switchToLog(db);
    inTransaction(db, true, () => {
      const kind = acceptedKind(db, path);
      if (kind !== FORMAT) migrate(db, kind);
    });
  };
  return { ...connect(path, { prepare }), serves: sameFileAs(path) };
}

/** Serves reads until anyone writes, which may be a migration. */
function openRegistry(path: string): Connection {
  const connection = connect(path, { readOnly: hasLog(path), prepare: overlayRegistry });
  const state = (): unknown => connection.all<{ data_version: number }>("PRAGMA data_version")[0]?.data_version;
  const [isSameFile, first] = [sameFileAs(path), state()];
  return {
    ...connection,
    serves: (writes) => !writes && isSameFile() && formatOf(connection) === 0 && state() === first,
  };
}

const formatOf = (sql: Sql): number => sql.all<{ user_version: number }>("PRAGMA user_version")[0]?.user_version ?? 0;

/** A connection to a file that was deleted or replaced would acknowledge saves that nobody can read. */
function sameFileAs(path: string): () => boolean {
  const first = statIfExists(path);
  return () => {
    const now = statIfExists(path);
    return now?.ino === first?.ino && now?.dev === first?.dev;
  };
}

/** The switch takes a lock that SQLite will not wait for, since two who waited for it could deadlock. */
function switchToLog(db: DatabaseSync): void {
  for (const deadline = Date.now() + BUSY_MILLISECONDS; ; ) {
    try {
      db.exec("PRAGMA journal_mode = WAL");
      return;
    } catch (error) {
      if (sqliteCode(error) !== SQLITE.busy || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + 20 * Math.random());
    }
  }
}

/** Asks SQLite, and not the file's header: to close a descriptor of our own would drop this process's locks. */
function inspect(path: string): number | "empty" {
  const stats = statIfExists(path);
  if (!stats) return "empty";
  // SQLite takes a file of one byte for an empty database.
  if (!stats.isFile() || (stats.size > 0 && stats.size < SMALLEST_DATABASE)) throw notAStore(path);
  // On closing, a connection that may write folds a log into the file; one that may not leaves side files behind.
  const { db } = connect(path, { readOnly: hasLog(path) });
  try {
    return inTransaction(db, false, () => acceptedKind(db, path));
  } finally {
    db.close();
  }
}

function hasLog(path: string): boolean {
  return existsSync(path) && (statIfExists(`${resolveRealPath(path)}-wal`)?.size ?? 0) > 0;
}

function acceptedKind(db: DatabaseSync, path: string): number | "empty" {
  const kind = kindOf(db);
  if (kind === "foreign") throw notAStore(path);
  if (kind !== "empty" && kind > FORMAT) throw tooNew(path, kind);
  return kind;
}

interface ConnectOptions {
  readonly readOnly?: boolean;
  readonly prepare?: (db: DatabaseSync) => void;
}

function connect(location: string, { readOnly = false, prepare }: ConnectOptions): Connection {
  const db = new (sqlite().DatabaseSync)(location, { readOnly });
  try {
    db.exec(`PRAGMA busy_timeout = ${BUSY_MILLISECONDS}`);
    prepare?.(db);
  } catch (error) {
    db.close();
    throw error;
  }
  const statements = new Map<string, StatementSync>();
  function statement(sql: string): StatementSync {
    const prepared = statements.get(sql) ?? db.prepare(sql);
    statements.set(sql, prepared);
    return prepared;
  }
  return {
    db,
    all: <Row>(sql: string, parameters: Parameters = {}) => statement(sql).all(parameters) as Row[],
    run: (sql, parameters) => void statement(sql).run(parameters),
  };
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
