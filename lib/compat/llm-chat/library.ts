// The three places where a registry can keep its skills, behind one interface.
import { type CurrentShelf, keepCurrent } from "../../shelf/current.ts";
import { type FolderShelf, folderShelf } from "../../shelf/folder.ts";
import type { BatchShelf } from "../../shelf/shelf.ts";
import { openOrThrow, type Shelf, type SkillContent } from "../../shelf/shelf.ts";
import { deleteFromShelf, updateIfCurrent } from "../../shelf/writes.ts";
import { toValidName } from "../../skill/name.ts";
import type { Configuration } from "./configuration.ts";

/** All that differs between skills in a folder, in a store and in memory. */
export interface SkillStorage {
  readonly currentShelf: CurrentShelf;
  /** Empty where the skills are not in a folder. */
  readonly root: string;
  /** The id that a skill of this name is kept under. */
  idFor(name: string): string;
  folderOf(id: string): string | undefined;
  /** `edit` has to put the new name into the frontmatter. */
  rename(id: string, newId: string, edit: (old: SkillContent) => SkillContent): void;
  /** Gives the path of the copy, if one was kept. */
  delete(id: string): string | undefined;
}

/** What the registry, a Skill and the tools work on. */
export interface Library extends SkillStorage {
  readonly config: Configuration;
  /** Called after each write. */
  changed(): void;
}

export function memoryStorage(shelf: Shelf): SkillStorage {
  return {
    currentShelf: keepCurrent(shelf),
    root: "",
    idFor: (name) => name,
    folderOf: () => undefined,
    // The new skill is written first, so that a failure loses nothing.
    rename(id, newId, edit) {
      const old = openOrThrow(shelf, id);
      updateIfCurrent(shelf, { id: newId, base_revision: 0, message: `Renamed from ${id}` }, () => edit(old));
      deleteFromShelf(shelf, { id, message: `Renamed to ${newId}` });
    },
    delete: (id) => void deleteFromShelf(shelf, { id }),
  };
}

/** After a rename, the skill's earlier history stays under its old id. */
export function storeStorage(store: BatchShelf): SkillStorage {
  const storage = memoryStorage(store);
  return {
    ...storage,
    // A store's ids have no underscores, so `code_review` is kept as the name of `code-review`.
    idFor: (name) => toValidName(name) ?? name,
    rename: (id, newId, edit) => store.together(() => storage.rename(id, newId, edit)),
  };
}

export function folderStorage(
  root: string,
  config: Configuration,
  report?: Parameters<typeof folderShelf>[1],
): SkillStorage {
  let { backupDir } = config;
  let opened = folderShelf(root, report, backupDir);
  // The configuration may be changed at any time, and a shelf keeps the folder that it was given.
  function currentShelf(): FolderShelf {
    if (config.backupDir !== backupDir) {
      backupDir = config.backupDir;
      opened = folderShelf(root, report, backupDir);
    }
    return keepCurrent(opened)();
  }
  return {
    currentShelf,
    root,
    idFor: (name) => name,
    folderOf: (id) => opened.folderOf(id),
    rename: (id, newId, edit) => currentShelf().rename(id, newId, edit),
    delete(id) {
      const shelf = currentShelf();
      deleteFromShelf(shelf, { id });
      return shelf.savedCopy(id);
    },
  };
}
