import { isUtf8 } from "node:buffer";
import { SkillzError } from "../core/errors.ts";
import { assertWithinLimits, type Files, filesOf, type SkillFile, sha256 } from "../core/files.ts";
import type { ShelfEdit, UpdateOptions } from "../shelf/shelf.ts";
import { differenceOf, hasPast, type UpdateResult } from "../shelf/shelf.ts";
import { foldPath } from "../skill/file-names.ts";
import { nameHint, nameProblem } from "../skill/name.ts";
import type { Database, Sql } from "./database.ts";
import { historyIn, latestRevision, openStoredSkill, readTotals } from "./reads.ts";

export function assertId(id: string): void {
  const problem = nameProblem(id);
  if (!problem) return;
  const shown = JSON.stringify(id.slice(0, 100));
  throw new SkillzError(
    "invalid_id",
    {
      en: `The id ${shown} is not kebab-case: ${problem.en}.`,
      zh: `id ${shown} 不符合 kebab-case 格式：${problem.zh}。`,
    },
    { hint: nameHint(id) },
  );
}

/** A text column cannot hold NUL or half a surrogate pair. Replacing them first keeps a repeated save from counting as a change. */
const storable = (text: string): string => text.replace(/[\0\p{Cs}]/gu, "\ufffd");

/** What every row of one change carries. */
type ChangeKey = { readonly id: string; readonly revision: number; readonly now: string };

/** Up to this many files, an edit of one file is shown the whole skill. */
const SMALL_SKILL_FILES = 100;

export function updateStoredSkill(
  database: Database,
  id: string,
  edit: ShelfEdit,
  message?: string,
  { author, onlyPath }: UpdateOptions = {},
): UpdateResult {
  return database.write((sql) => {
    const totals = readTotals(sql, id);
    const near = totals.fileCount > SMALL_SKILL_FILES ? onlyPath : undefined;
    const old = openStoredSkill(database, id, near);
    const edited = edit(old && near !== undefined ? { ...old, isPartial: true } : old);
    const next = edited && { ...edited, name: storable(edited.name), description: storable(edited.description) };
    const latest = latestRevision(sql, id);
    const paths = differenceOf(old && next ? { ...old, files: toCompare(old.files, next.files) } : old, next);
    if (!paths) return { revision: latest, changed: false };
    // What came in with an imported registry may break the rules for ids and paths, and can still be put right.
    if (!old && !hasPast(historyIn(database), id)) assertId(id);
    const hidden =
      near === undefined
        ? { fileCount: 0, totalSize: 0 }
        : { fileCount: totals.fileCount - (old?.files.size ?? 0), totalSize: totals.totalSize - sumSizes(old?.files) };
    const fileCount = hidden.fileCount + (next?.files.size ?? 0);
    const totalSize = hidden.totalSize + sumSizes(next?.files);
    if (next && paths.some(({ kind }) => kind !== "deleted")) {
      filesOf(next.files);
      assertWithinLimits(fileCount, totalSize);
    }

    const stamp = { id, revision: latest + 1, now: new Date().toISOString() };
    for (const { path, kind } of paths) {
      if (kind !== "added") moveToVersions(sql, stamp, path);
      const file = next?.files.get(path);
      if (file) insert(sql, stamp, path, file);
    }
    sql.run(
      `INSERT INTO skill_changes (skill_id, revision, action, created_at, message, author, name, description)
      VALUES (:id, :revision, :action, :now, :message, :author, :name, :description)`,
      {
        ...stamp,
        action: !next ? "delete" : old ? "edit" : "create",
        message: message ? storable(message) : null,
        author: author ? storable(author) : null,
        name: next && next.name !== old?.name ? next.name : null,
        description: next && next.description !== old?.description ? next.description : null,
      },
    );
    if (next) {
      sql.run(
        `INSERT INTO skills (id, name, description, created_at, updated_at, revision, file_count, total_size)
        VALUES (:id, :name, :description, :now, :now, :revision, :fileCount, :totalSize)
        ON CONFLICT (id) DO UPDATE SET name = :name, description = :description, updated_at = :now,
          revision = :revision, file_count = :fileCount, total_size = :totalSize`,
        { ...stamp, name: next.name, description: next.description, fileCount, totalSize },
      );
    } else sql.run("DELETE FROM skills WHERE id = :id", { id });
    return { revision: stamp.revision, changed: true };
  });
}

function sumSizes(files: Files | undefined): number {
  return [...(files?.values() ?? [])].reduce((sum, { size }) => sum + size, 0);
}

/** Comparing a damaged file with its replacement would throw. It counts as different instead, so that a save mends it. */
function toCompare(old: Files, next: Files): Files {
  const readOrNothing = (file: SkillFile): Uint8Array => {
    try {
      return file.read();
    } catch (error) {
      if (error instanceof SkillzError && error.code === "store_damaged") return new Uint8Array();
      throw error;
    }
  };
  return new Map(
    Array.from(old, ([path, file]) => [
      path,
      next.get(path) === file ? file : { ...file, read: () => readOrNothing(file) },
    ]),
  );
}

function moveToVersions(sql: Sql, stamp: ChangeKey, path: string): void {
  const current = "FROM skill_files WHERE skill_id = :id AND path = :path";
  sql.run(
    `INSERT INTO skill_versions (skill_id, path, content, replaced_at, executable, since, until, sha256)
    SELECT skill_id, path, content, :now, executable, since, :revision, sha256 ${current}`,
    { ...stamp, path },
  );
  sql.run(`DELETE ${current}`, { id: stamp.id, path });
}

/** UTF-8 is stored as TEXT, which is easier to query. All else is a BLOB, since SQLite's text functions stop at a NUL. */
function insert(sql: Sql, stamp: ChangeKey, path: string, file: SkillFile): void {
  const bytes = file.read();
  const type = isUtf8(bytes) && !bytes.includes(0) ? "TEXT" : "BLOB";
  sql.run(
    `INSERT INTO skill_files (skill_id, path, content, updated_at, executable, since, sha256, folded_path)
    VALUES (:id, :path, CAST(:content AS ${type}), :now, :executable, :revision, :sha256, :foldedPath)`,
    // Node binds some empty arrays as NULL.
    {
      ...stamp,
      path,
      content: bytes.length > 0 ? bytes : "",
      executable: Number(file.executable),
      sha256: sha256(bytes),
      foldedPath: foldPath(path),
    },
  );
}
