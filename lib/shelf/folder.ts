import { basename, dirname, join } from "node:path";
import { isFile, lstatIfExists, realPath, resolveRealPath } from "../core/disk.ts";
import { SkillzError } from "../core/errors.ts";
import type { SkillFile } from "../core/files.ts";
import { joinSentences, type Message } from "../core/locale.ts";
import { isWithin, parentsOf, relativePosix } from "../core/paths.ts";
import { CopyError } from "../place/copy.ts";
import { changeSourceFolder, recoverSourceFolders, removeSourceFolder, renameSourceFolder } from "../place/merge.ts";
import type { WrittenFile } from "../place/receipt.ts";
import { isSkillFolderName } from "../skill/name.ts";
import { BUNDLE_SOURCE } from "../skill/shipping.ts";
import { assertMayWrite } from "./paths.ts";
import { type RootsShelf, type RootsShelfOptions, rootsShelf } from "./roots.ts";
import { changedPaths, noSuchSkill, type PathChange, type ShelfContent } from "./shelf.ts";

export interface FolderShelf extends RootsShelf {
  /** Moves the skill's whole folder. `edit` has to put the new id into the frontmatter. */
  rename(id: string, newId: string, edit: (old: ShelfContent) => ShelfContent): void;
  /** Where the last change to this skill saved what it replaced or deleted, if it had to. */
  savedCopy(id: string): string | undefined;
}

/**
 * The skills right below one folder, for one writer at a time. An update touches only the files that it changes, so
 * whatever else lies in a skill's folder stays. A skill is found by looking, never by making a path of its name.
 *
 * Whatever it replaces or deletes is first saved below `keepIn`, but for single files that it wrote itself. It keeps
 * those in memory and not in a receipt, which would let `install` replace an agent's work with no copy.
 */
export function folderShelf(root: string, report: RootsShelfOptions["report"], keepIn: string): FolderShelf {
  // A skill whose SKILL.md is set aside is not listed, so no write to it would ever bring that back.
  recoverSourceFolders(root, keepIn);
  const roots = [{ path: root, scope: "workspace" } as const];
  const shelf = rootsShelf({ roots, maxDepth: 1, report });

  /** By the real path of the skill's folder. */
  const written = new Map<string, readonly WrittenFile[]>();
  const copies = new Map<string, string | undefined>();

  /** Every file is checked and drafted before the first is replaced, so a refusal or a full disk changes none. */
  function apply(id: string, linked: string, old: ShelfContent, next: ShelfContent): void {
    const folder = resolveRealPath(linked);
    const hasBundle = isFile(join(folder, BUNDLE_SOURCE));
    const files = new Map<string, SkillFile>();
    const remove: string[] = [];
    for (const change of changedPaths(old.files, next.files)) {
      const file = next.files.get(change.path);
      if (file) assertMayWrite(change.path, file, { existing: old.files, folder: { hasBundle } });
      const path = relativePosix(folder, resolveChange(folder, change));
      if (file) files.set(path, file);
      else remove.push(path);
    }
    const ours = written.get(folder) ?? [];
    const result = explainingCopyFailure(id, () => changeSourceFolder(folder, { files, remove, ours }, keepIn));
    written.set(folder, [...ours.filter(({ path }) => !files.has(path)), ...result.written]);
    copies.set(id, result.saved.at(-1));
  }

  function create(id: string, { files }: ShelfContent): void {
    const folder = resolveRealPath(freeFolder(id));
    for (const [path, file] of files) assertMayWrite(path, file, { folder: { hasBundle: files.has(BUNDLE_SOURCE) } });
    written.set(folder, changeSourceFolder(folder, { files, remove: [], ours: [] }, keepIn).written);
  }

  function freeFolder(id: string): string {
    if (!isSkillFolderName(id)) throw refused(id, NO_FOLDER_NAME);
    if (lstatIfExists(join(root, id))) throw refused(join(root, id), TAKEN);
    return join(root, id);
  }

  /** A linked skill loses its link only, unless the folder that it leads to is on this shelf as well. */
  function remove(id: string, folder: string): void {
    const real = realPath(folder);
    const entry = join(realPath(dirname(folder)), basename(folder));
    copies.set(
      id,
      explainingCopyFailure(id, () => removeSourceFolder(entry, keepIn)),
    );
    shelf.refresh(true);
    const again = shelf.folderOf(id);
    if (again && realPath(again) === real) remove(id, again);
  }

  return {
    ...shelf,
    savedCopy: (id) => copies.get(id),
    update(id, edit) {
      shelf.refresh(true);
      const old = shelf.open(id);
      const folder = old && shelf.folderOf(id);
      const next = edit(old);
      const changes = changedPaths(old?.files, next?.files);
      if (changes.length === 0) return { revision: old?.revision ?? 0, changed: false };
      if (folder && next) apply(id, folder, old, next);
      else if (folder) remove(id, folder);
      else if (next) create(id, next);
      shelf.refresh(true);
      return { revision: shelf.open(id)?.revision ?? (old?.revision ?? 0) + 1, changed: true };
    },
    rename(id, newId, edit) {
      shelf.refresh(true);
      const [old, folder] = [shelf.open(id), shelf.folderOf(id)];
      if (!old || !folder) throw noSuchSkill(shelf, id);
      const target = basename(folder) === newId ? folder : freeFolder(newId);
      const next = edit(old);
      renameSourceFolder(folder, target);
      try {
        apply(newId, target, old, next);
      } catch (error) {
        renameSourceFolder(target, folder);
        throw error;
      } finally {
        shelf.refresh(true);
      }
    },
  };
}

function explainingCopyFailure<T>(id: string, change: () => T): T {
  try {
    return change();
  } catch (error) {
    if (!(error instanceof CopyError)) throw error;
    const refusal = {
      en: `"${id}" was not deleted or changed, because no copy of it could be kept.`,
      zh: `无法保存“${id}”的副本，因此未删除或修改。`,
    };
    const hint = {
      en: "Set backupDir or XDG_DATA_HOME to a folder that can be written, or make the change by hand.",
      zh: "请把 backupDir 或 XDG_DATA_HOME 设为可写的文件夹，或手动修改。",
    };
    throw new SkillzError(error.code, joinSentences(refusal, error.wording), { hint, cause: error });
  }
}

/** Where a change lands. Refuses one that would leave the skill, or touch what the shelf does not list. */
function resolveChange(folder: string, { path, kind }: PathChange): string {
  const place = join(folder, path);
  if (parentsOf(path).some((parent) => lstatIfExists(join(folder, parent))?.isSymbolicLink())) {
    throw refused(path, THROUGH_LINK);
  }
  if (kind === "deleted") return place;
  if (kind === "modified") {
    const real = resolveRealPath(place);
    if (!isWithin(folder, real)) throw refused(path, THROUGH_LINK);
    return real;
  }
  if (lstatIfExists(place)) throw refused(path, TAKEN);
  return place;
}

const NO_FOLDER_NAME: Message = { en: "it cannot be the name of a skill's folder", zh: "它不能用作技能的文件夹名" };
const TAKEN: Message = { en: "something else already has this name", zh: "该名称已被占用" };
const THROUGH_LINK: Message = { en: "a link leads from there to another place", zh: "该位置是指向别处的链接" };

function refused(path: string, { en, zh }: Message): SkillzError {
  return new SkillzError("invalid_path", {
    en: `"${path}" was not changed: ${en}.`,
    zh: `未修改“${path}”：${zh}。`,
  });
}
