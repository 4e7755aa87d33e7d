// The three places where a registry can keep its skills, behind one interface.
import { keepCurrent } from "../../shelf/current.ts";
import { type FolderShelf, folderShelf } from "../../shelf/folder.ts";
import type { BatchShelf } from "../../shelf/shelf.ts";
import { openOrThrow, type Shelf } from "../../shelf/shelf.ts";
import { deleteFromShelf, updateIfCurrent } from "../../shelf/writes.ts";
import { toValidName } from "../../skill/name.ts";
import type { Configuration } from "./configuration.ts";
import type { SkillStorage } from "./library.ts";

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
