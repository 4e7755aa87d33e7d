import type { DatabaseSync } from "node:sqlite";
import { sha256 } from "../core/files.ts";
import { foldPath } from "../core/paths.ts";

/** "SKLZ", in the header of every store. */
const APPLICATION_ID = 0x534b4c5a;

/** Format 0: the registry of @kentcdodds/skills. Its tables and columns keep their meaning in every later format. */
const REGISTRY_TABLES = `
  CREATE TABLE skills (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    description TEXT NOT NULL,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL
  );
  CREATE TABLE skill_files (
    skill_id TEXT NOT NULL,
    path TEXT NOT NULL,
    content TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    PRIMARY KEY (skill_id, path)
  );
  CREATE TABLE skill_versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    skill_id TEXT NOT NULL,
    path TEXT NOT NULL,
    content TEXT NOT NULL,
    replaced_at TEXT NOT NULL
  );`;

const REGISTRY_COLUMNS: Readonly<Record<string, string>> = {
  skills: "created_at description id name updated_at",
  skill_files: "content path skill_id updated_at",
  skill_versions: "content id path replaced_at skill_id",
  skill_changes: "",
};

/** Rows of `skills` for the files in a registry whose skill has none. Nothing could open those files otherwise. */
const ORPHANS = `
  SELECT skill_id, skill_id, '', min(updated_at), max(updated_at) FROM main.skill_files
  WHERE NOT EXISTS (SELECT 1 FROM main.skills WHERE id = skill_id) GROUP BY skill_id`;

/** One "create" change for each skill of a registry. It may hold NULL ids, which are skipped, and text stored as bytes. */
const FIRST_CHANGES = `
  SELECT id AS skill_id, revision, 'create' AS action, updated_at AS created_at,
    CAST(name AS TEXT) AS name, CAST(description AS TEXT) AS description
  FROM skills WHERE id NOT NULL`;

/** A content's length in bytes. The indexes hold it, so that listing a skill reads none of its contents. */
export const SIZE = "length(CAST(content AS BLOB))";

/** The bytes that `skills.sha256` is the checksum of. */
export const DETAILS = "CAST(name || char(10) || description AS BLOB)";

/**
 * Entry N takes format N to N + 1. One that was released is never edited: add another, and a fixture of its result.
 *
 * A change copies no file that it leaves alone. A content has one row, in skill_files while it is current and in
 * skill_versions afterwards, and belongs to each revision from `since` up to, but not including, `until`.
 */
const MIGRATIONS: readonly string[] = [
  `INSERT INTO skills (id, name, description, created_at, updated_at) ${ORPHANS};
  ALTER TABLE skills ADD COLUMN revision INTEGER NOT NULL DEFAULT 1;
  ALTER TABLE skill_files ADD COLUMN executable INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE skill_files ADD COLUMN since INTEGER NOT NULL DEFAULT 1;
  ALTER TABLE skill_versions ADD COLUMN executable INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE skill_versions ADD COLUMN since INTEGER;
  ALTER TABLE skill_versions ADD COLUMN until INTEGER;
  CREATE TABLE skill_changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    skill_id TEXT NOT NULL,
    revision INTEGER NOT NULL,
    action TEXT NOT NULL,
    created_at TEXT NOT NULL,
    message TEXT,
    name TEXT,
    description TEXT,
    UNIQUE (skill_id, revision)
  );
  INSERT INTO skill_changes (skill_id, revision, action, created_at, name, description) ${FIRST_CHANGES};
  CREATE INDEX skill_files_listing ON skill_files (skill_id, path, since, executable, ${SIZE});
  CREATE INDEX skill_versions_listing
    ON skill_versions (skill_id, id, path, since, until, executable, replaced_at, ${SIZE});
  CREATE INDEX skill_versions_since ON skill_versions (skill_id, since, path);
  CREATE INDEX skill_versions_until ON skill_versions (skill_id, until, path);`,
  // sha256 shows damage. With file_count, total_size and folded_path, a save of one file checks the skill's limits
  // and look-alike paths without reading its other rows. See folders.ts and analyses.ts for the two new tables.
  `ALTER TABLE skills ADD COLUMN file_count INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE skills ADD COLUMN total_size INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE skills ADD COLUMN sha256 TEXT;
  ALTER TABLE skills ADD COLUMN analysis_version INTEGER;
  ALTER TABLE skill_files ADD COLUMN sha256 TEXT;
  ALTER TABLE skill_files ADD COLUMN folded_path TEXT;
  ALTER TABLE skill_versions ADD COLUMN sha256 TEXT;
  ALTER TABLE skill_changes ADD COLUMN author TEXT;
  ALTER TABLE skill_changes ADD COLUMN renamed_from TEXT;
  CREATE TABLE skill_folders (
    skill_id TEXT NOT NULL,
    path TEXT NOT NULL,
    base_id TEXT NOT NULL,
    base_revision INTEGER NOT NULL,
    PRIMARY KEY (skill_id, path)
  ) WITHOUT ROWID;
  CREATE INDEX skill_folders_path ON skill_folders (path);
  CREATE TABLE skill_analyses (
    skill_id TEXT PRIMARY KEY,
    checksum INTEGER NOT NULL,
    analysis BLOB NOT NULL
  );
  UPDATE skills SET sha256 = sha256(${DETAILS}), (file_count, total_size) =
    (SELECT count(*), coalesce(sum(${SIZE}), 0) FROM skill_files WHERE skill_id = skills.id);
  UPDATE skill_files SET sha256 = sha256(CAST(content AS BLOB)), folded_path = fold_path(CAST(path AS TEXT));
  UPDATE skill_versions SET sha256 = sha256(CAST(content AS BLOB));
  CREATE INDEX skill_files_folded ON skill_files (skill_id, folded_path);`,
];

export const FORMAT: number = MIGRATIONS.length;

/** A format's number, or what else the database is. */
export type DatabaseKind = number | "empty" | "foreign";

/** Call it inside a transaction: another process may be creating the store. */
export function readKind(db: DatabaseSync): DatabaseKind {
  const value = (sql: string): unknown => Object.values(db.prepare(sql).get() ?? {})[0];
  const [owner, format] = [value("PRAGMA application_id"), Number(value("PRAGMA user_version"))];
  if (owner === APPLICATION_ID && format > 0) return format;
  if (owner !== 0 || format !== 0 || value("PRAGMA encoding") !== "UTF-8") return "foreign";
  if (value("SELECT count(*) FROM sqlite_master") === 0) return "empty";
  const columnsOf = db.prepare("SELECT name FROM pragma_table_info(?, 'main') ORDER BY name");
  const matches = Object.entries(REGISTRY_COLUMNS).every(([table, expected]) => {
    const names = columnsOf.all(table).map(({ name }) => name);
    return names.join(" ") === expected;
  });
  return matches ? 0 : "foreign";
}

/** Call it inside a write transaction, so that it happens whole or not at all. */
export function migrate(db: DatabaseSync, from: number | "empty"): void {
  db.function("sha256", (content) => sha256((content ?? "") as Uint8Array));
  db.function("fold_path", (path) => foldPath(String(path)));
  if (from === "empty") db.exec(REGISTRY_TABLES);
  for (const step of MIGRATIONS.slice(from === "empty" ? 0 : from)) db.exec(step);
  db.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${FORMAT}`);
}

const NEW_SKILL_COLUMNS = "0 AS file_count, NULL AS sha256, NULL AS analysis_version";
const NEW_CHANGE_COLUMNS = "NULL AS author, NULL AS renamed_from";
const NEW_TABLES = `
  CREATE TEMP VIEW skill_folders (skill_id, path, base_id, base_revision) AS SELECT 0, 0, 0, 0 WHERE 0;
  CREATE TEMP VIEW skill_analyses (skill_id, checksum, analysis) AS SELECT 0, 0, 0 WHERE 0;`;

/** Entry N makes format N read like the current one. The views have every column that a read uses. */
const READ_VIEWS: readonly string[] = [
  `CREATE TEMP VIEW skills AS SELECT *, 1 AS revision, ${NEW_SKILL_COLUMNS}
    FROM (SELECT id, name, description, created_at, updated_at FROM main.skills UNION ALL ${ORPHANS});
  CREATE TEMP VIEW skill_files AS SELECT *, 0 AS executable, 1 AS since, NULL AS sha256 FROM main.skill_files;
  CREATE TEMP VIEW skill_versions AS
    SELECT *, 0 AS executable, NULL AS since, NULL AS until, NULL AS sha256 FROM main.skill_versions;
  CREATE TEMP VIEW skill_changes AS SELECT 0 AS id, NULL AS message, ${NEW_CHANGE_COLUMNS}, * FROM (${FIRST_CHANGES});
  ${NEW_TABLES}`,
  `CREATE TEMP VIEW skills AS SELECT *, ${NEW_SKILL_COLUMNS} FROM main.skills;
  CREATE TEMP VIEW skill_files AS SELECT *, NULL AS sha256 FROM main.skill_files;
  CREATE TEMP VIEW skill_versions AS SELECT *, NULL AS sha256 FROM main.skill_versions;
  CREATE TEMP VIEW skill_changes AS SELECT *, ${NEW_CHANGE_COLUMNS} FROM main.skill_changes;
  ${NEW_TABLES}`,
];

/** Lets this connection read an older format without changing the file. Only a write migrates it. */
export function addReadViews(db: DatabaseSync, format: number): void {
  db.exec(READ_VIEWS[format] ?? "");
}

/** SQLite cannot copy a database while views hide its tables. */
export function dropReadViews(db: DatabaseSync): void {
  for (const { name } of db.prepare("SELECT name FROM temp.sqlite_master").all()) db.exec(`DROP VIEW temp.${name}`);
}
