import { SkillzError } from "../core/errors.ts";
import { type Files, type SkillFile, sha256 } from "../core/files.ts";
import { compareText, foldPath, parentsOf } from "../core/paths.ts";
import type { FileVersion, History, PathChange, ShelfChange, ShelfEntry, ShelvedSkill } from "../shelf/shelf.ts";
import { ENTRY_FILE } from "../skill/manifest.ts";
import type { Sql } from "./connection.ts";
import type { Database } from "./database.ts";
import { contentDamaged, skillDamaged } from "./failures.ts";
import { DETAILS, SIZE } from "./format.ts";

interface FileRow {
  readonly path: string;
  readonly size: number;
  readonly executable: number;
  readonly since: number;
}

type VersionRow = FileRow & Pick<FileVersion, "versionId" | "id" | "replacedAt"> & { readonly until: number | null };
type ChangeRow = Pick<ShelfChange, "revision" | "action" | "createdAt"> &
  Record<"message" | "author" | "renamedFrom" | "renamedTo" | "name" | "description", string | null>;

const FILE = `path, ${SIZE} AS size, executable, since`;
const VERSION = `${FILE}, id AS versionId, skill_id AS id, replaced_at AS replacedAt, until`;
export const SKILL =
  "id, CAST(name AS TEXT) AS name, CAST(description AS TEXT) AS description, revision, updated_at AS updatedAt";
/** As bytes: Node 22 ends a text at its first NUL. */
export const CONTENT = "CAST(content AS BLOB) AS content, sha256";

function lazyFile(
  database: Database,
  id: string,
  row: FileRow,
  sql: string,
  key: Record<string, string | number>,
): SkillFile {
  function read(): Uint8Array {
    const [found] = database.readFixedRows<{ content: Uint8Array; sha256: string | null }>(sql, key);
    // Formats 0 and 1 have no checksums.
    if (found?.sha256 && found.sha256 !== sha256(found.content)) throw contentDamaged(database.path, id, row.path);
    if (found) return found.content;
    throw new SkillzError("not_found", {
      en: `${row.path} left the store while it was being read.`,
      zh: `${row.path} 在读取过程中已从存储库消失。`,
    });
  }
  return { size: row.size, executable: row.executable === 1, read };
}

/** A file is read by the revision that wrote it, so it gives the same bytes whatever is saved after it was listed. */
function filesFrom(database: Database, id: string, rows: FileRow[]): Files {
  const where = "WHERE skill_id = :id AND path = :path AND since = :since";
  const sql = `SELECT ${CONTENT} FROM skill_files ${where} UNION ALL SELECT ${CONTENT} FROM skill_versions ${where} LIMIT 1`;
  rows.sort((a, b) => compareText(a.path, b.path));
  return new Map(
    rows.map((row) => [row.path, lazyFile(database, id, row, sql, { id, path: row.path, since: row.since })]),
  );
}

export function listSkills(database: Database): ShelfEntry[] {
  const paths = "SELECT json_group_array(path) FROM skill_files WHERE skill_id = skills.id";
  return database
    .read((sql) =>
      sql.all<Omit<ShelfEntry, "paths"> & { paths: string }>(
        `SELECT ${SKILL}, (${paths}) AS paths FROM skills WHERE id NOT NULL ORDER BY id`,
      ),
    )
    .map((row) => ({ ...row, paths: JSON.parse(row.paths).sort(compareText) }));
}

export function listIdsMentioning(database: Database, text: string): string[] {
  const query = `
    SELECT skill_id AS id FROM skill_files
    WHERE lower(path) = lower(:entry) AND instr(CAST(content AS BLOB), CAST(:text AS BLOB))`;
  return database.read((sql) => sql.all<{ id: string }>(query, { entry: ENTRY_FILE, text })).map(({ id }) => id);
}

export interface DeletedSkill {
  readonly id: string;
  readonly deletedAt: string;
}

export function listDeleted(database: Database): DeletedSkill[] {
  const query = `
    SELECT skill_id AS id, max(time) AS deletedAt FROM (
      SELECT skill_id, created_at AS time FROM skill_changes WHERE action = 'delete'
      UNION ALL SELECT skill_id, replaced_at FROM skill_versions WHERE until IS NULL)
    WHERE skill_id NOT IN (SELECT id FROM skills WHERE id NOT NULL) GROUP BY skill_id ORDER BY skill_id`;
  return database.read((sql) => sql.all<DeletedSkill>(query));
}

/** The entry file, the files at `path` or at a folder above it, and those below it. Letter case does not count. */
function filesNear(sql: Sql, id: string, path: string): FileRow[] {
  const select = `SELECT ${FILE} FROM skill_files INDEXED BY skill_files_folded WHERE skill_id = :id`;
  const folded = foldPath(path);
  return [
    ...[foldPath(ENTRY_FILE), folded, ...parentsOf(folded)].flatMap((each) =>
      sql.all<FileRow>(`${select} AND folded_path = :each`, { id, each }),
    ),
    // "0" is the character after "/".
    ...sql.all<FileRow>(`${select} AND folded_path > :folded || '/' AND folded_path < :folded || '0'`, { id, folded }),
  ];
}

export interface SkillRows {
  readonly skill: ShelvedSkill;
  readonly isDamaged: boolean;
}

/** Up to this many files, an edit of one file is shown the whole skill. */
const SMALL_SKILL_FILES = 100;

/** With `near`, which needs a write transaction, a large skill has only the files that bear on a write to that path. */
export function readSkillRows(database: Database, id: string, near?: string): SkillRows | undefined {
  type Row = Omit<ShelvedSkill, "files"> & { fileCount: number; details: Uint8Array; checksum: string | null };
  const query = `SELECT ${SKILL}, file_count AS fileCount, ${DETAILS} AS details, sha256 AS checksum FROM skills WHERE id = :id`;
  return database.read((sql) => {
    const [row] = sql.all<Row>(query, { id });
    if (!row) return undefined;
    const { name, description, revision, updatedAt, fileCount, details, checksum } = row;
    const isPartial = near !== undefined && fileCount > SMALL_SKILL_FILES;
    const rows = isPartial
      ? filesNear(sql, id, near)
      : sql.all<FileRow>(`SELECT ${FILE} FROM skill_files WHERE skill_id = :id`, { id });
    const skill = { id, name, description, revision, updatedAt, files: filesFrom(database, id, rows) };
    return {
      skill: isPartial ? { ...skill, isPartial } : skill,
      isDamaged: (checksum !== null && checksum !== sha256(details)) || (!isPartial && rows.length < fileCount),
    };
  });
}

export function openStoredSkill(database: Database, id: string): ShelvedSkill | undefined {
  const rows = readSkillRows(database, id);
  if (rows?.isDamaged) throw skillDamaged(database.path, id);
  return rows?.skill;
}

export function latestRevision(sql: Sql, id: string): number {
  const query = "SELECT max(revision) AS latest FROM skill_changes WHERE skill_id = :id";
  return sql.all<{ latest: number | null }>(query, { id })[0]?.latest ?? 0;
}

/** The paths that a change wrote, and those whose content it replaced. */
const WRITTEN = `
  SELECT path FROM skill_files WHERE skill_id = :id AND since = :revision
  UNION ALL SELECT path FROM skill_versions WHERE skill_id = :id AND since = :revision`;
const REPLACED = "SELECT path FROM skill_versions WHERE skill_id = :id AND until = :revision";

function readChangedPaths(sql: Sql, id: string, revision: number): PathChange[] {
  const select = (query: string): Set<string> =>
    new Set(sql.all<{ path: string }>(query, { id, revision }).map(({ path }) => path));
  const [written, replaced] = [select(WRITTEN), select(REPLACED)];
  return [...new Set([...written, ...replaced])]
    .sort(compareText)
    .map((path) => ({ path, kind: !replaced.has(path) ? "added" : written.has(path) ? "modified" : "deleted" }));
}

/** A rename is two changes in a row: the new id is created, then the old one deleted. */
const RENAMED_TO = `
  CASE action WHEN 'delete' THEN (SELECT skill_id FROM skill_changes AS created
    WHERE created.id = skill_changes.id - 1 AND created.renamed_from = skill_changes.skill_id) END`;
const CHANGE = `revision, action, created_at AS createdAt, message, author, name, description,
  renamed_from AS renamedFrom, ${RENAMED_TO} AS renamedTo`;

function toChange(sql: Sql, id: string, row: ChangeRow, path: string | null = null): ShelfChange {
  return {
    ...row,
    message: row.message ?? undefined,
    author: row.author ?? undefined,
    renamedFrom: row.renamedFrom ?? undefined,
    renamedTo: row.renamedTo ?? undefined,
    name: row.name ?? undefined,
    description: row.description ?? undefined,
    paths: readChangedPaths(sql, id, row.revision).filter((changed) => path === null || changed.path === path),
  };
}

export type StoreChange = ShelfChange & { readonly id: string };

/** The changes to all skills, newest first. */
export function listChanges(database: Database, limit = -1): StoreChange[] {
  const query = `SELECT skill_id AS id, ${CHANGE} FROM skill_changes ORDER BY skill_changes.id DESC LIMIT :limit`;
  return database.read((sql) =>
    sql.all<ChangeRow & { id: string }>(query, { limit }).map((row) => ({ ...toChange(sql, row.id, row), id: row.id })),
  );
}

export function historyIn(database: Database): History {
  function toVersion(row: VersionRow): FileVersion {
    const { versionId, id, path, replacedAt, until } = row;
    const file = lazyFile(database, id, row, `SELECT ${CONTENT} FROM skill_versions WHERE id = :versionId`, {
      versionId,
    });
    return { versionId, id, path, replacedAt, replacedBy: until ?? undefined, file };
  }

  return {
    latest: (id) => database.read((sql) => latestRevision(sql, id)),
    version(versionId) {
      const query = `SELECT ${VERSION} FROM skill_versions WHERE skill_versions.id = :versionId`;
      return database.read((sql) => sql.all<VersionRow>(query, { versionId })).map(toVersion)[0];
    },
    versions(id, { path = null, limit = -1, offset = 0 } = {}) {
      const query = `
        SELECT ${VERSION} FROM skill_versions WHERE skill_id = :id AND (:path IS NULL OR path = :path)
        ORDER BY versionId DESC LIMIT :limit OFFSET :offset`;
      return database.read((sql) => sql.all<VersionRow>(query, { id, path, limit, offset })).map(toVersion);
    },
    changes(id, { path = null, limit = -1, offset = 0 } = {}) {
      const ofPath = "WHERE skill_id = :id AND path = :path";
      const query = `
        SELECT ${CHANGE} FROM skill_changes
        WHERE skill_id = :id AND (:path IS NULL OR revision IN (
          SELECT since FROM skill_files ${ofPath}
          UNION ALL SELECT since FROM skill_versions ${ofPath}
          UNION ALL SELECT until FROM skill_versions ${ofPath}))
        ORDER BY revision DESC LIMIT :limit OFFSET :offset`;
      return database.read((sql) =>
        sql.all<ChangeRow>(query, { id, path, limit, offset }).map((row) => toChange(sql, id, row, path)),
      );
    },
    at(id, revision) {
      const lastSet = (column: string): string => `(
        SELECT ${column} FROM skill_changes WHERE skill_id = :id AND revision <= :revision AND ${column} IS NOT NULL
        ORDER BY revision DESC LIMIT 1) AS ${column}`;
      const details = `
        SELECT ${lastSet("name")}, ${lastSet("description")} FROM skill_changes
        WHERE skill_id = :id AND revision = :revision AND action != 'delete'`;
      const files = `
        SELECT ${FILE} FROM skill_files WHERE skill_id = :id AND since <= :revision
        UNION ALL SELECT ${FILE} FROM skill_versions WHERE skill_id = :id AND since <= :revision AND until > :revision`;
      return database.read((sql) => {
        const [found] = sql.all<{ name: string; description: string }>(details, { id, revision });
        return found && { ...found, files: filesFrom(database, id, sql.all<FileRow>(files, { id, revision })) };
      });
    },
  };
}
