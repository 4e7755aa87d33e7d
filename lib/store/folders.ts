// The store remembers, for each folder that was saved or synced, what the two last had in common.
import { basename, dirname, join } from "node:path";
import { resolveRealPath } from "../core/disk.ts";
import type { Database } from "./database.ts";

export interface FolderRecord {
  /** From `folderKey`. */
  readonly path: string;
  /** Follows the skill when it is renamed in the store. */
  readonly id: string;
  /** The id that the skill had at `baseRevision`. */
  readonly baseId: string;
  readonly baseRevision: number;
}

export interface FolderRecords {
  /** In the order of their paths. */
  all(): FolderRecord[];
  of(id: string): FolderRecord[];
  /** Notes that the folder holds this revision. */
  set(path: string, id: string, revision: number): void;
  delete(record: Pick<FolderRecord, "path" | "id">): void;
  /** Forgets every other skill that was saved from the folder. */
  deleteOthers(path: string, id: string): void;
}

/** The same however the folder is reached. A skill's folder that is itself a link is known by where the link lies. */
export const folderKey = (folder: string): string => join(resolveRealPath(dirname(folder)), basename(folder));

const SELECT = "SELECT path, skill_id AS id, base_id AS baseId, base_revision AS baseRevision FROM skill_folders";

export function folderRecordsIn(database: Database): FolderRecords {
  const run = (statement: string, parameters: Record<string, string | number>): void =>
    void database.write((sql) => sql.run(statement, parameters));
  return {
    all: () => database.read((sql) => sql.all<FolderRecord>(`${SELECT} ORDER BY path`)),
    of: (id) => database.read((sql) => sql.all<FolderRecord>(`${SELECT} WHERE skill_id = :id ORDER BY path`, { id })),
    set: (path, id, revision) =>
      run("INSERT OR REPLACE INTO skill_folders VALUES (:id, :path, :id, :revision)", { path, id, revision }),
    delete: ({ path, id }) => run("DELETE FROM skill_folders WHERE skill_id = :id AND path = :path", { path, id }),
    deleteOthers: (path, id) => run("DELETE FROM skill_folders WHERE skill_id != :id AND path = :path", { path, id }),
  };
}
