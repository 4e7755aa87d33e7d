// Works out which folder belongs to which stored skill.
import { basename, dirname, join } from "node:path";
import { isFolder } from "../../core/disk.ts";
import { SkillzError } from "../../core/errors.ts";
import { compareText, isWithin } from "../../core/paths.ts";
import { completeSkill } from "../../shelf/entry.ts";
import { toValidName } from "../../skill/name.ts";
import { openTarget } from "../../source/open.ts";
import { findTargets, holdsEntry, type Target } from "../../source/targets.ts";
import { type FolderRecord, folderKey } from "../folders.ts";
import { defaultId } from "../prepare.ts";
import type { Store } from "../store.ts";

export interface SyncPair {
  readonly id: string;
  /** The skill's folder, or where it would be. */
  readonly path: string;
  /** Undefined where no folder holds the skill. */
  readonly target: Target | undefined;
  /** Its path is another where the user has moved the folder. */
  readonly record: FolderRecord | undefined;
  /** Other folders that hold a skill with this id. */
  readonly rivals: readonly string[];
}

/** The skills in and below a folder, which may hold none. */
export function findSkillFolders(root: string): readonly Target[] {
  try {
    return isFolder(root) ? findTargets([root], root).targets : [];
  } catch (error) {
    if (error instanceof SkillzError && error.code === "no_skill") return [];
    throw error;
  }
}

/** `root` is a real path, and `records` are those within it. Skills that have a folder come first. */
export function pairSkills(store: Store, root: string, records: readonly FolderRecord[]): SyncPair[] {
  const targets = new Map(findSkillFolders(root).map((target) => [folderKey(target.path), target]));
  const isOneSkill = targets.has(root) || (targets.size === 0 && isPlaceOfOneSkill(store, root, records));
  const inScope = records.filter(({ path }) => !isOneSkill || path === root);
  const [recordsAt, recordsOf] = [groupBy(inScope, ({ path }) => path), groupBy(inScope, ({ id }) => id)];
  const storedIds = isOneSkill ? newSkillAt(store, root, records) : store.list().map(({ id }) => id);
  const parent = isOneSkill ? dirname(root) : parentForNewSkills(root, [...targets.keys(), ...recordsAt.keys()]);
  const newFolder = (id: string): string => join(parent, toValidName(id) ?? "skill");

  const idOf = ([path, target]: [string, Target]): string => findId(store, target, recordsAt.get(path) ?? []);
  const adopt = (paths: readonly string[]): [string, Target][] =>
    paths.flatMap((path) => {
      const [target] = !targets.has(path) && isFolder(path) && holdsEntry(path) ? findSkillFolders(path) : [];
      if (target) targets.set(path, target);
      return target ? [[path, target]] : [];
    });
  // A search passes over some skills, such as those that Git ignores. They must not be taken for deleted or missing.
  adopt([...recordsAt.keys()]);
  const folders = groupBy(targets, idOf);
  for (const folder of adopt(storedIds.filter((id) => !folders.has(id)).map(newFolder))) {
    const id = idOf(folder);
    folders.set(id, [...(folders.get(id) ?? []), folder]);
  }

  const otherIds = [...new Set([...storedIds, ...recordsOf.keys()])].filter((id) => !folders.has(id));
  return [...[...folders.keys()].sort(compareText), ...otherIds.sort(compareText)].map((id) => {
    const [[path, target] = [], ...rivals] = folders.get(id) ?? [];
    const own = (recordsOf.get(id) ?? []).sort((a, b) => b.baseRevision - a.baseRevision);
    const record = own.find((each) => each.path === path) ?? own[0];
    return { id, path: path ?? record?.path ?? newFolder(id), target, record, rivals: rivals.map(([other]) => other) };
  });
}

/** A skill's own folder that was deleted, or is yet to be made, must not be filled with the whole store. */
function isPlaceOfOneSkill(store: Store, root: string, records: readonly FolderRecord[]): boolean {
  return records.some(({ path }) => path === root) || newSkillAt(store, root, records).length > 0;
}

/** The stored skill that a missing folder is called after, if there is one. */
function newSkillAt(store: Store, root: string, records: readonly FolderRecord[]): string[] {
  const id = basename(root);
  return records.length === 0 && id !== "skills" && !isFolder(root) && store.open(id) ? [id] : [];
}

function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  return groups;
}

/** In the root of a repository, that is its one folder called `skills`. */
function parentForNewSkills(root: string, folders: readonly string[]): string {
  const [only, ...others] = new Set(folders.map((folder) => dirname(folder)));
  return only && others.length === 0 && basename(only) === "skills" && isWithin(root, only) ? only : root;
}

/** An id need not match the skill's name. A folder keeps such an id until the user gives the skill a new name. */
function findId(store: Store, target: Target, records: readonly FolderRecord[]): string {
  const skill = openTarget(target, { files: "entry" });
  const [id, name] = [defaultId(skill), skill.manifest?.name];
  if (id !== undefined && records.some((record) => record.id === id)) return id;
  function hasName(storedId: string, revision = store.history.latest(storedId)): boolean {
    const content = store.history.at(storedId, revision);
    return content !== undefined && (name === undefined || completeSkill(storedId, content).manifest?.name === name);
  }
  const kept = records.find((record) => hasName(record.id) || hasName(record.baseId, record.baseRevision));
  if (kept) return kept.id;
  const { folderName } = skill;
  return id === undefined || (store.history.latest(id) === 0 && hasName(folderName)) ? folderName : id;
}
