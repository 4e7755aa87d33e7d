import { mkdirSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { lstatIfExists, statIfExists, TEMPORARY_SUFFIX } from "../core/disk.ts";
import { SkillzError } from "../core/errors.ts";
import { sha256 } from "../core/files.ts";
import { flushFolder, moveIfFree } from "../place/system.ts";
import { copyDatabase, type Database, databaseAt } from "./database.ts";
import { CONTENT, readSkillRows } from "./reads.ts";

export interface DamagedPart {
  readonly id: string;
  /** Absent where the skill's name or description was altered, or a file is gone. */
  readonly path?: string;
  /** Set for an earlier content of the file. */
  readonly versionId?: number;
}

export interface BackupReport {
  readonly path: string;
  readonly bytes: number;
  readonly skills: number;
  readonly changes: number;
  /** What was damaged in the store, and so is in the copy. */
  readonly damaged: readonly DamagedPart[];
}

/** Copies the store to a new file, which gets its name only when it is whole, and checks all that the copy holds. */
export function backUpStore(storePath: string, path: string): BackupReport {
  if (!statIfExists(storePath)?.size) throw noStore(storePath);
  // SQLite would take a log that was left under this name for the copy's.
  for (const place of [path, `${path}-wal`]) if (lstatIfExists(place)) throw taken(place);
  mkdirSync(dirname(path), { recursive: true });
  const work = mkdtempSync(join(dirname(path), `${TEMPORARY_SUFFIX}-`));
  try {
    const draft = join(work, "store.db");
    copyDatabase(storePath, draft);
    const contents = examine(databaseAt(draft));
    if (!moveIfFree(draft, path)) throw taken(path);
    flushFolder(dirname(path));
    return { path, bytes: statSync(path).size, ...contents };
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

function examine(database: Database): Omit<BackupReport, "path" | "bytes"> {
  try {
    return database.read((sql) => {
      const ids = sql.all<{ id: string }>("SELECT id FROM skills WHERE id NOT NULL ORDER BY id").map(({ id }) => id);
      const damaged: DamagedPart[] = ids.filter((id) => readSkillRows(database, id)?.isDamaged).map((id) => ({ id }));
      for (const rows of [`${CONTENT} FROM skill_files`, `id AS versionId, ${CONTENT} FROM skill_versions`]) {
        type Row = DamagedPart & { content: Uint8Array; sha256: string };
        const query = `SELECT skill_id AS id, path, ${rows} WHERE sha256 NOT NULL`;
        for (const { content, sha256: saved, ...part } of sql.iterate<Row>(query)) {
          if (saved !== sha256(content)) damaged.push(part);
        }
      }
      const changes = sql.all<{ count: number }>("SELECT count(*) AS count FROM skill_changes")[0]?.count ?? 0;
      return { skills: ids.length, changes, damaged };
    });
  } finally {
    database.close();
  }
}

function noStore(path: string): SkillzError {
  return new SkillzError(
    "not_found",
    { en: `There is no store at ${path}.`, zh: `${path} 处没有存储库。` },
    { hint: { en: "Name one with --store or SKILLZ_STORE.", zh: "请用 --store 或 SKILLZ_STORE 指定存储库。" } },
  );
}

function taken(path: string): SkillzError {
  return new SkillzError(
    "exists",
    { en: `${path} exists already, and a backup replaces nothing.`, zh: `${path} 已存在，而备份不会覆盖任何内容。` },
    {
      hint: { en: "Name a new file, such as one with today's date.", zh: "请指定一个新文件，例如在文件名中加上日期。" },
    },
  );
}
