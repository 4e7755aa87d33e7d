import { isUtf8 } from "node:buffer";
import { SkillzError } from "../core/errors.ts";
import { assertWithinLimits, type Files, filesOf, type SkillFile, sha256 } from "../core/files.ts";
import { foldPath } from "../core/paths.ts";
import type { ShelfEdit, ShelvedSkill, UpdateOptions } from "../shelf/shelf.ts";
import { differenceOf, hasPast, type UpdateResult } from "../shelf/shelf.ts";
import { isEntryName } from "../skill/manifest.ts";
import { nameHint, nameProblem } from "../skill/name.ts";
import { catchUpOnAnalyses } from "./analyses.ts";
import type { Sql } from "./connection.ts";
import type { Database } from "./database.ts";
import { isDamage, skillDamaged } from "./failures.ts";
import { historyIn, latestRevision, readSkillRows } from "./reads.ts";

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

export function updateStoredSkill(
  database: Database,
  id: string,
  edit: ShelfEdit,
  message: string | undefined,
  { author, onlyPath, renamedFrom }: UpdateOptions,
): UpdateResult {
  return database.write((sql) => {
    const rows = readSkillRows(database, id, onlyPath);
    // An edit of one file would hide that another is gone. Any other edit mends the skill from its history.
    if (rows?.isDamaged && onlyPath !== undefined) throw skillDamaged(database.path, id);
    const old = rows?.isDamaged ? { ...rows.skill, ...historyIn(database).at(id, rows.skill.revision) } : rows?.skill;
    const edited = edit(old);
    const next = edited && { ...edited, name: storable(edited.name), description: storable(edited.description) };
    const latest = old?.revision ?? latestRevision(sql, id);
    const difference = differenceOf(old && next ? { ...old, files: toCompare(old.files, next.files) } : old, next);
    if (!difference && !rows?.isDamaged) return { revision: latest, changed: false };
    const paths = difference ?? [];
    // What came in with an imported registry may break the rules for ids and paths, and can still be put right.
    if (!old && !hasPast(historyIn(database), id)) assertId(id);
    const unseen = old?.isPartial ? countUnseenFiles(sql, old) : { count: 0, size: 0 };
    const fileCount = unseen.count + (next?.files.size ?? 0);
    const totalSize = unseen.size + sumSizes(next?.files);
    if (next && paths.some(({ kind }) => kind !== "deleted")) {
      filesOf(next.files);
      assertWithinLimits(fileCount, totalSize);
    }

    const stamp = { id, revision: latest + 1, now: new Date().toISOString() };
    for (const { path, kind } of paths) {
      if (kind !== "added") copyToVersions(sql, stamp, path);
      const file = next?.files.get(path);
      if (file) writeFileRow(sql, stamp, path, file);
      else sql.run("DELETE FROM skill_files WHERE skill_id = :id AND path = :path", { id, path });
    }
    const changeId = sql.run(
      `INSERT INTO skill_changes (skill_id, revision, action, created_at, message, author, renamed_from, name, description)
      VALUES (:id, :revision, :action, :now, :message, :author, :renamedFrom, :name, :description)`,
      {
        ...stamp,
        action: !next ? "delete" : old ? "edit" : "create",
        message: message ? storable(message) : null,
        author: author ? storable(author) : null,
        renamedFrom: renamedFrom ?? null,
        name: next && next.name !== old?.name ? next.name : null,
        description: next && next.description !== old?.description ? next.description : null,
      },
    );
    if (next) {
      const { name, description } = next;
      const keepsAnalysis =
        !rows?.isDamaged &&
        name === old?.name &&
        description === old.description &&
        !paths.some(({ path }) => isEntryName(path));
      sql.run(
        `INSERT INTO skills (id, name, description, created_at, updated_at, revision, file_count, total_size, sha256)
        VALUES (:id, :name, :description, :now, :now, :revision, :fileCount, :totalSize, :sha256)
        ON CONFLICT (id) DO UPDATE SET name = :name, description = :description, updated_at = :now,
          revision = :revision, file_count = :fileCount, total_size = :totalSize, sha256 = :sha256,
          analysis_version = iif(:keepsAnalysis, analysis_version, NULL)`,
        {
          ...stamp,
          name,
          description,
          fileCount,
          totalSize,
          sha256: sha256(`${name}\n${description}`),
          keepsAnalysis: Number(keepsAnalysis),
        },
      );
    } else {
      sql.run("DELETE FROM skills WHERE id = :id", { id });
      sql.run("DELETE FROM skill_analyses WHERE skill_id = :id", { id });
      // A folder that has not seen the rename belongs to its old id again, which a revert may bring back.
      sql.run("UPDATE OR REPLACE skill_folders SET skill_id = base_id WHERE skill_id = :id", { id });
    }
    if (renamedFrom !== undefined)
      sql.run("UPDATE OR REPLACE skill_folders SET skill_id = :id WHERE skill_id = :renamedFrom", { id, renamedFrom });
    catchUpOnAnalyses(database, sql, changeId);
    return { revision: stamp.revision, changed: true };
  });
}

/** The files that a partial skill lacks. */
function countUnseenFiles(sql: Sql, { id, files }: ShelvedSkill): { count: number; size: number } {
  const query = "SELECT file_count AS count, total_size AS size FROM skills WHERE id = :id";
  const [{ count, size } = { count: 0, size: 0 }] = sql.all<{ count: number; size: number }>(query, { id });
  return { count: count - files.size, size: size - sumSizes(files) };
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
      if (isDamage(error)) return new Uint8Array();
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

function copyToVersions(sql: Sql, stamp: ChangeKey, path: string): void {
  sql.run(
    `INSERT INTO skill_versions (skill_id, path, content, replaced_at, executable, since, until, sha256)
    SELECT skill_id, path, content, :now, executable, since, :revision, sha256
    FROM skill_files WHERE skill_id = :id AND path = :path`,
    { ...stamp, path },
  );
}

/** UTF-8 is stored as TEXT, which is easier to query. All else is a BLOB, since SQLite's text functions stop at a NUL. */
function writeFileRow(sql: Sql, stamp: ChangeKey, path: string, file: SkillFile): void {
  const bytes = file.read();
  const type = isUtf8(bytes) && !bytes.includes(0) ? "TEXT" : "BLOB";
  sql.run(
    `INSERT INTO skill_files (skill_id, path, content, updated_at, executable, since, sha256, folded_path)
    VALUES (:id, :path, CAST(:content AS ${type}), :now, :executable, :revision, :sha256, :foldedPath)
    ON CONFLICT DO UPDATE SET
      content = excluded.content, updated_at = :now, executable = :executable, since = :revision, sha256 = :sha256`,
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
