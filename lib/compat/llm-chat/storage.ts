// The three places where a registry can keep its skills, behind one interface.
import { keepCurrent } from "../../shelf/current.ts";
import { type FolderShelf, folderShelf } from "../../shelf/folder.ts";
import { renameSkill } from "../../shelf/move.ts";
import type { BatchShelf, Shelf } from "../../shelf/shelf.ts";
import { deleteFromShelf } from "../../shelf/writes.ts";
import { toValidName } from "../../skill/name.ts";
import type { Configuration } from "./configuration.ts";
import type { SkillStorage } from "./library.ts";

export function memoryStorage(shelf: Shelf): SkillStorage {
  return {
    currentShelf: keepCurrent(shelf),
    root: "",
    idFor: (name) => name,
    folderOf: () => undefined,
    rename: (id, newId, edit) => void renameSkill(shelf, { id, message: `Renamed from ${id}` }, newId, edit),
    delete: (id) => void deleteFromShelf(shelf, { id }),
  };
}

/** After a rename, the skill's earlier history stays under its old id. */
export function storeStorage(store: BatchShelf): SkillStorage {
  return {
    ...memoryStorage(store),
    // A store's ids have no underscores, so `code_review` is kept as the name of `code-review`.
    idFor: (name) => toValidName(name) ?? name,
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
