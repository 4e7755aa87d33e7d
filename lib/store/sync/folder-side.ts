// Makes a skill's folder what the plan says, or refuses before anything is touched.
import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isFolder, lstatIfExists, resolveRealPath } from "../../core/disk.ts";
import { SkillzError } from "../../core/errors.ts";
import type { Files, SkillFile } from "../../core/files.ts";
import { parentsOf } from "../../core/paths.ts";
import { changeSourceFolder } from "../../place/merge.ts";
import { describeFile } from "../../place/receipt.ts";
import { changedPaths, type PathChange } from "../../shelf/shelf.ts";
import { ENTRY_FILE } from "../../skill/manifest.ts";
import { BUNDLE_FILE } from "../../skill/shipping.ts";
import { holdsEntry } from "../../source/targets.ts";
import type { SyncPair } from "./pairs.ts";
import type { FolderSkill } from "./plan.ts";
import {
  brokenLinkError,
  changedMeanwhileError,
  editedBundleError,
  halfDeletedError,
  linkedFileError,
  placeTakenError,
} from "./refusals.ts";

/** What to write or remove. Throws where the folder cannot take it. */
export function checkFolderChanges(
  { id, path: root, record }: SyncPair,
  folder: FolderSkill | undefined,
  before: Files,
  after: Files,
): PathChange[] {
  const isBuilt = ({ path }: PathChange): boolean => path === BUNDLE_FILE && folder?.skill.hasBundle === true;
  const all = changedPaths(before, after);
  if (all.some((change) => isBuilt(change) && change.kind !== "deleted")) throw editedBundleError(id);
  const changes = all.filter((change) => !isBuilt(change));
  if (!folder && changes.length > 0 && lstatIfExists(root)) {
    // A folder that held the skill before may still have its tests.
    const isFree = isFolder(root) && (record ? !holdsEntry(root) : holdsNoFile(root));
    if (!isFree) throw placeTakenError(id, root);
  }
  for (const { path } of changes) {
    const places = [diskPath(folder, path), ...parentsOf(path)].map((part) => join(root, part));
    const link = places.find((place) => lstatIfExists(place)?.isSymbolicLink());
    if (link !== undefined) throw linkedFileError(id, link);
  }
  return changes;
}

const holdsNoFile = (folder: string): boolean =>
  readdirSync(folder, { withFileTypes: true }).every(
    (entry) => entry.isDirectory() && holdsNoFile(join(folder, entry.name)),
  );

/** A folder that lost only its SKILL.md, or a link that lost its folder, was more likely broken than deleted. */
export function assertWhollyDeleted({ id, path: root }: SyncPair, stored: Files): void {
  if (stored.size > 0 && lstatIfExists(root)?.isSymbolicLink() && !isFolder(root)) throw brokenLinkError(id, root);
  if (!isFolder(root) || holdsEntry(root)) return;
  const remaining = [...stored.keys()].find((path) => lstatIfExists(join(root, path)));
  if (remaining !== undefined) throw halfDeletedError(id, root, remaining);
}

/** Where the folder moves after a rename in the store. One that was not called by the old id stays. */
export function renamedFolder({ id, path, record }: SyncPair): string | undefined {
  const renamed = join(dirname(path), id);
  return record && record.baseId !== id && basename(path) === record.baseId && !lstatIfExists(renamed)
    ? renamed
    : undefined;
}

/** SKILL.md keeps the spelling that it has on the disk. */
const diskPath = (folder: FolderSkill | undefined, path: string): string =>
  (path === ENTRY_FILE && folder?.skill.manifest?.file) || path;

/**
 * Replaces only the bytes that were read for the merge, which lives on in the result or in the store's history. With
 * `keepIn`, some of them lost a conflict, so all are saved there first. Gives the copy.
 */
export function writeFolder(
  { id, path: root }: SyncPair,
  folder: FolderSkill | undefined,
  { changes, files, keepIn }: { changes: readonly PathChange[]; files: Files; keepIn: string | undefined },
): string | undefined {
  const written = new Map<string, SkillFile>();
  const remove: string[] = [];
  for (const { path } of changes) {
    const file = files.get(path);
    if (file) written.set(diskPath(folder, path), file);
    else remove.push(diskPath(folder, path));
  }
  const ours = [...written.keys(), ...remove].flatMap((path) => {
    const read = keepIn === undefined ? folder?.skill.files.get(path) : undefined;
    return read ? describeFile(path, read) : [];
  });
  try {
    return changeSourceFolder(resolveRealPath(root), { files: written, remove, ours }, keepIn).saved.at(-1);
  } catch (error) {
    const isRefusal =
      error instanceof SkillzError && ["destination_edited", "destination_foreign"].includes(error.code);
    throw isRefusal ? changedMeanwhileError(id, error) : error;
  }
}
