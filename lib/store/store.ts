import { join, resolve } from "node:path";
import { expandHome } from "../core/paths.ts";
import { dataFolder, type Environment, homeFolder, userName } from "../core/platform.ts";
import type { BatchShelf, History } from "../shelf/shelf.ts";
import { readAnalyses } from "./analyses.ts";
import type { Sql } from "./connection.ts";
import { databaseAt } from "./database.ts";
import { type FolderRecords, folderRecordsIn } from "./folders.ts";
import {
  type DeletedSkill,
  historyIn,
  listChanges,
  listDeleted,
  listIdsMentioning,
  listSkills,
  openStoredSkill,
  type StoreChange,
} from "./reads.ts";
import { updateStoredSkill } from "./update.ts";

/** A shelf in one SQLite file, which keeps all that it ever held. */
export interface Store extends BatchShelf {
  readonly path: string;
  readonly history: History;
  /** The skills that only the history holds, in the order of their ids. */
  deleted(): DeletedSkill[];
  /** The changes to all skills, newest first. */
  changes(limit?: number): StoreChange[];
  readonly folders: FolderRecords;
  /** Who a change is from, unless it names another. */
  readonly author: string | undefined;
  /** Lets go of the file. A later call opens it again. */
  close(): void;
}

/** SKILLZ_STORE, which is relative to `cwd`, or else the file in the platform's data folder. */
export function defaultStorePath(env: Environment, cwd: string): string {
  const named = env.SKILLZ_STORE?.trim();
  if (!named) return join(dataFolder(env), "store.db");
  return resolve(cwd, expandHome(named, homeFolder(env)));
}

interface Mark {
  readonly connection: Sql;
  readonly last: number;
}

export interface StoreOptions {
  /** How long a call waits while another program holds the store locked. The default is 30 seconds. */
  readonly busyMs?: number | undefined;
  /** Where the user's name is found. */
  readonly env?: Environment | undefined;
}

/** Touches nothing yet. Until the first write creates it, a missing file reads as an empty store. */
export function storeAt(file: string, { busyMs, env = {} }: StoreOptions = {}): Store {
  const path = resolve(file);
  const database = databaseAt(path, busyMs);
  const author = userName(env);
  return {
    path,
    author,
    folders: folderRecordsIn(database),
    changes: (limit) => listChanges(database, limit),
    analyzed: (ids) => readAnalyses(database, ids),
    history: historyIn(database),
    list: () => listSkills(database),
    idsMentioning: (text) => listIdsMentioning(database, text),
    deleted: () => listDeleted(database),
    open: (id) => openStoredSkill(database, id),
    update: (id, edit, message, options) =>
      updateStoredSkill(database, id, edit, message, { ...options, author: options?.author ?? author }),
    together: (work) => database.write(work),
    close: database.close,
    changedSince: (given) =>
      database.read((connection) => {
        const last = connection.all<{ last: number | null }>("SELECT max(id) AS last FROM skill_changes")[0]?.last ?? 0;
        const mark: Mark = { connection, last };
        const since = given as Mark | undefined;
        if (since?.connection !== connection) return { mark, ids: undefined };
        const rows = connection.all<{ id: string }>(
          "SELECT skill_id AS id FROM skill_changes WHERE skill_changes.id > :after",
          {
            after: since.last,
          },
        );
        return { mark, ids: [...new Set(rows.map(({ id }) => id))] };
      }),
  };
}
