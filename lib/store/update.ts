import { isUtf8 } from "node:buffer";
import { SkillzError } from "../core/errors.ts";
import { filesOf, type SkillFile } from "../core/files.ts";
import { differenceOf, type Edit, hasPast, type Outcome } from "../shelf/shelf.ts";
import { nameHint, nameProblem } from "../skill/name.ts";
import type { Database, Sql } from "./database.ts";
import { historyIn, latestRevision, openSkill } from "./reads.ts";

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

/** For names, descriptions and messages: what a text column could not give back is replaced before it is compared. */
const storable = (text: string): string => text.replace(/[\0\p{Cs}]/gu, "\ufffd");

/** What every row of one change carries. */
type Stamp = { readonly id: string; readonly revision: number; readonly now: string };

export function updateSkill(database: Database, id: string, edit: Edit, message?: string): Outcome {
  return database.write((sql) => {
    const old = openSkill(database, id);
    const edited = edit(old);
    const next = edited && { ...edited, name: storable(edited.name), description: storable(edited.description) };
    const latest = latestRevision(sql, id);
    const paths = differenceOf(old, next);
    if (!paths) return { revision: latest, changed: false };
    // What came in with an imported registry may break the rules for ids and paths, and can still be put right.
    if (!old && !hasPast(historyIn(database), id)) assertId(id);
    if (next && paths.some(({ kind }) => kind !== "deleted")) filesOf(next.files);

    const stamp = { id, revision: latest + 1, now: new Date().toISOString() };
    for (const { path, kind } of paths) {
      if (kind !== "added") retire(sql, stamp, path);
      const file = next?.files.get(path);
      if (file) insert(sql, stamp, path, file);
    }
    sql.run(
      `INSERT INTO skill_changes (skill_id, revision, action, created_at, message, name, description)
      VALUES (:id, :revision, :action, :now, :message, :name, :description)`,
      {
        ...stamp,
        action: !next ? "delete" : old ? "edit" : "create",
        message: message ? storable(message) : null,
        name: next && next.name !== old?.name ? next.name : null,
        description: next && next.description !== old?.description ? next.description : null,
      },
    );
    if (next) {
      sql.run(
        `INSERT INTO skills (id, name, description, created_at, updated_at, revision)
        VALUES (:id, :name, :description, :now, :now, :revision)
        ON CONFLICT (id) DO UPDATE SET name = :name, description = :description, updated_at = :now, revision = :revision`,
        { ...stamp, name: next.name, description: next.description },
      );
    } else sql.run("DELETE FROM skills WHERE id = :id", { id });
    return { revision: stamp.revision, changed: true };
  });
}

function retire(sql: Sql, stamp: Stamp, path: string): void {
  const current = "FROM skill_files WHERE skill_id = :id AND path = :path";
  sql.run(
    `INSERT INTO skill_versions (skill_id, path, content, replaced_at, executable, since, until)
    SELECT skill_id, path, content, :now, executable, since, :revision ${current}`,
    { ...stamp, path },
  );
  sql.run(`DELETE ${current}`, { id: stamp.id, path });
}

/** Text is kept as TEXT, for whoever reads the tables; what SQLite's text functions would cut short, as a BLOB. */
function insert(sql: Sql, stamp: Stamp, path: string, file: SkillFile): void {
  const bytes = file.read();
  const type = isUtf8(bytes) && !bytes.includes(0) ? "TEXT" : "BLOB";
  sql.run(
    `INSERT INTO skill_files (skill_id, path, content, updated_at, executable, since)
    VALUES (:id, :path, CAST(:content AS ${type}), :now, :executable, :revision)`,
    // Node binds some empty arrays as NULL.
    { ...stamp, path, content: bytes.length > 0 ? bytes : "", executable: Number(file.executable) },
  );
}
