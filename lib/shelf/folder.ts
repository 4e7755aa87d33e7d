import { chmodSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import {
  isFile,
  lstatIfExists,
  pathBeside,
  realPath,
  resolveRealPath,
  statIfExists,
  withDraftFolder,
} from "../core/disk.ts";
import { SkillzError } from "../core/errors.ts";
import { modeOf, type SkillFile } from "../core/files.ts";
import type { Message } from "../core/locale.ts";
import { isWithin, parentsOf, pathProblem } from "../core/paths.ts";
import { BUNDLE_SOURCE, LEFT_OUT_REASONS, leftOutReason, neverContent } from "../skill/shipping.ts";
import { type RootsOptions, type RootsShelf, rootsShelf } from "./roots.ts";
import { changedPaths, noSuchSkill, type PathChange, type SkillContent } from "./shelf.ts";

export interface FolderShelf extends RootsShelf {
  /** Moves the skill's whole folder. `edit` has to put the new id into the frontmatter. */
  rename(id: string, newId: string, edit: (old: SkillContent) => SkillContent): void;
}

/**
 * The skills right below one folder, for one writer at a time. An update touches only the files that it changes, so
 * whatever else lies in a skill's folder stays. A skill is found by looking, never by making a path of its name.
 */
export function folderShelf(root: string, report?: RootsOptions["report"]): FolderShelf {
  const roots = [{ path: root, scope: "workspace", source: "" } as const];
  const shelf = rootsShelf({ roots, followSymlinks: true, maxDepth: 1, report });

  function freeFolder(id: string): string {
    if (pathProblem(id) || /^\.|\//.test(id) || neverContent(id)) throw refused(id, NO_FOLDER_NAME);
    if (lstatIfExists(join(root, id))) throw refused(join(root, id), TAKEN);
    return join(root, id);
  }

  /** A linked skill loses its link only, unless the folder that it leads to is on this shelf as well. */
  function remove(id: string, folder: string): void {
    const [real, aside] = [realPath(folder), pathBeside(folder)];
    renameSync(folder, aside);
    rmSync(aside, { recursive: true });
    shelf.refresh(true);
    const again = shelf.folderOf(id);
    if (again && realPath(again) === real) remove(id, again);
  }

  return {
    ...shelf,
    update(id, edit) {
      shelf.refresh(true);
      const old = shelf.open(id);
      const folder = old && shelf.folderOf(id);
      const next = edit(old);
      const changes = changedPaths(old?.files, next?.files);
      if (changes.length === 0) return { revision: old?.revision ?? 0, changed: false };
      if (folder && next) apply(folder, changes, next);
      else if (folder) remove(id, folder);
      else if (next) {
        const target = freeFolder(id);
        withDraftFolder(target, next.files, (draft) => renameSync(draft, target));
      }
      shelf.refresh(true);
      return { revision: shelf.open(id)?.revision ?? (old?.revision ?? 0) + 1, changed: true };
    },
    rename(id, newId, edit) {
      shelf.refresh(true);
      const [old, folder] = [shelf.open(id), shelf.folderOf(id)];
      if (!old || !folder) throw noSuchSkill(shelf, id);
      const target = basename(folder) === newId ? folder : freeFolder(newId);
      const next = edit(old);
      const changes = changedPaths(old.files, next.files);
      renameSync(folder, target);
      try {
        apply(target, changes, next);
      } catch (error) {
        renameSync(target, folder);
        throw error;
      } finally {
        shelf.refresh(true);
      }
    },
  };
}

/** Every file is checked and drafted before the first is replaced, so a refusal or a full disk changes none. */
function apply(linked: string, changes: readonly PathChange[], { files }: SkillContent): void {
  const folder = realPath(linked);
  const steps = changes.map((change) => {
    const target = placeOf(folder, change);
    return { target, file: files.get(change.path), draft: pathBeside(target) };
  });
  try {
    for (const { target, file, draft } of steps) if (file) writeDraft(draft, target, file);
    // SKILL.md, which sums up the others, sorts before any folder and so goes last.
    for (const { target, file, draft } of steps.reverse()) {
      if (file) renameSync(draft, target);
      else removeFile(folder, target);
    }
  } finally {
    for (const { draft } of steps) if (statIfExists(draft)) rmSync(draft);
  }
}

function writeDraft(draft: string, target: string, file: SkillFile): void {
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(draft, file.read(), { mode: modeOf(file), flag: "wx" });
  const mode = statIfExists(target)?.mode;
  if (mode !== undefined && (mode & 0o100) === (modeOf(file) & 0o100)) chmodSync(draft, mode);
}

function removeFile(folder: string, target: string): void {
  rmSync(target);
  for (let above = dirname(target); above !== folder && readdirSync(above).length === 0; above = dirname(above)) {
    rmdirSync(above);
  }
}

/** Where a change lands. Refuses one that would leave the skill, or touch what the shelf does not list. */
function placeOf(folder: string, { path, kind }: PathChange): string {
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
  const hasBundle = isFile(join(folder, BUNDLE_SOURCE));
  for (const part of [...parentsOf(path).reverse(), path]) {
    const reason = leftOutReason(part, part !== path, hasBundle);
    if (!reason) continue;
    const { en, zh } = LEFT_OUT_REASONS[reason];
    throw refused(path, { en: `a skill leaves such files out (${en})`, zh: `技能不包含此类文件（${zh}）` });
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
