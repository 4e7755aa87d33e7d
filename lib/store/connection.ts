// One connection to SQLite, and its transactions.
import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import { SkillzError } from "../core/errors.ts";
import { SQLITE, sqliteCode } from "./failures.ts";

export const BUSY_MILLISECONDS = 30_000;

export type Parameters = Readonly<Record<string, SQLInputValue>>;

/** One connection. A new object means that the file may have been replaced, so nothing read before still holds. */
export interface Sql {
  all<Row>(sql: string, parameters?: Parameters): Row[];
  /** For more rows than memory should hold. */
  iterate<Row>(sql: string): Iterable<Row>;
  /** Gives the id of the row that was last inserted. */
  run(sql: string, parameters?: Parameters): number;
}

export interface Connection extends Sql {
  readonly db: DatabaseSync;
  /** Whether the next call can use this connection too. Absent on one that is closed after a single read. */
  readonly isReusable?: (writes: boolean) => boolean;
}

interface ConnectOptions {
  readonly busyMs?: number;
  readonly readOnly?: boolean;
  readonly prepare?: (db: DatabaseSync, sql: Sql) => void;
}

export function connect(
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

export function inTransaction<T>(sql: Sql, writes: boolean, work: () => T): T {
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

/** Turns on the write-ahead log. SQLite does not wait for the lock that this needs, so the retries are ours. */
export function switchToLog(db: DatabaseSync, busyMs: number): void {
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
