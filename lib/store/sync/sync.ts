// Keeps a folder and the store in step. For each skill the folder is written inside the store's transaction,
// which saves the merge and notes it as the next base. After a kill before the commit, the next sync merges again from
// the old base, and finds the changes that did arrive on both sides.
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isFolder, resolveRealPath, statIfExists } from "../../core/disk.ts";
import { type SkillzError, toSkillzError, UsageError } from "../../core/errors.ts";
import { type Files, filesOf } from "../../core/files.ts";
import { isWithin } from "../../core/paths.ts";
import { ruleSet } from "../../lint/engine.ts";
import { lint } from "../../lint/lint.ts";
import { mergeConflict } from "../../lint/rules/merge-conflict.ts";
import { recoverSourceFolders, renameSourceFolder } from "../../place/merge.ts";
import type { MergeConflict } from "../../place/three-way.ts";
import { manifestOf } from "../../shelf/entry.ts";
import { changedPaths, hasPast, type PathChange, type ShelfContent } from "../../shelf/shelf.ts";
import { ENTRY_FILE } from "../../skill/manifest.ts";
import type { Bundler } from "../../source/bundle-and-stage.ts";
import { DEFAULT_LINT_SETTINGS } from "../../source/lint-settings.ts";
import type { FolderRecord } from "../folders.ts";
import { authorsBetween } from "../overwritten.ts";
import { prepareSkill } from "../prepare.ts";
import type { Store } from "../store.ts";
import { assertId } from "../update.ts";
import { assertWhollyDeleted, checkFolderChanges, renamedFolder, writeFolder } from "./folder-side.ts";
import { pairSkills, type SyncPair } from "./pairs.ts";
import { type FolderSkill, findUndoneAuthors, planSync, type SyncSide } from "./plan.ts";
import {
  changedMeanwhileError,
  conflictError,
  duplicateError,
  noStoredEntryError,
  unsavableError,
} from "./refusals.ts";

export interface SyncOptions {
  readonly folder: string;
  readonly dryRun: boolean;
  /** The side that wins a conflict. */
  readonly prefer?: SyncSide | undefined;
  readonly message?: string | undefined;
  /** Where the folder's files are saved before they lose a conflict. */
  readonly keepIn: string;
  readonly bundler: Bundler;
}

export interface SyncedSkill {
  readonly id: string;
  readonly path: string;
  readonly toStore: readonly PathChange[];
  readonly toFolder: readonly PathChange[];
  /** Whether the skill is now on neither side. */
  readonly isDeleted?: boolean;
  /** The store's last change to the skill. A dry run gives the one before the sync. */
  readonly revision: number;
  /** Of the changes that the folder got. */
  readonly authors?: readonly string[];
  /** Of the changes that the folder undid in the store, by going back to an earlier content. */
  readonly undoneAuthors?: readonly string[];
  readonly movedFrom?: string | undefined;
  readonly storeOnly?: readonly string[];
  /** Without an `error`, the preferred side has won them. */
  readonly conflicts?: readonly MergeConflict[];
  readonly savedTo?: string | undefined;
  /** Why neither side was changed. */
  readonly error?: SkillzError;
}

export interface SyncReport {
  readonly dryRun: boolean;
  readonly skills: readonly SyncedSkill[];
}

/** A skill that cannot be synced stops no other. */
export async function syncFolder(store: Store, options: SyncOptions): Promise<SyncReport> {
  const root = resolveRealPath(options.folder);
  const pairs = pairSkills(store, root, prepareRoot(store, root, options));
  if (pairs.length === 0 && !isFolder(root)) {
    throw new UsageError("no_skill", {
      en: `There is no folder ${root}, and ${store.path} has no skill to put there.`,
      zh: `文件夹 ${root} 不存在，${store.path} 中也没有可放入的技能。`,
    });
  }
  const storePath = resolveRealPath(store.path);
  const skills: SyncedSkill[] = [];
  let busy: SkillzError | undefined;
  for (const pair of pairs) {
    const { id, path } = pair;
    try {
      if (busy) throw busy;
      const folder = await readFolderSkill(pair, storePath, options.bundler);
      // Most skills need no write, and so no lock. The others are planned again once nobody else can change the store.
      const { result, apply } = planSkill(store, pair, folder, options);
      const planAndApply = (): SyncedSkill => {
        assertSameRecord(store, pair);
        const locked = planSkill(store, pair, folder, options);
        return locked.apply?.() ?? locked.result;
      };
      const synced = apply && !options.dryRun ? store.together(planAndApply) : result;
      if (!synced.isDeleted || synced.toFolder.length + synced.toStore.length > 0) skills.push(synced);
    } catch (thrown) {
      const error = toSkillzError(thrown);
      if (error.code === "internal") throw thrown;
      // Each further skill would wait for the lock as long again.
      if (error.code === "store_busy") busy = error;
      skills.push({ id, path, toStore: [], toFolder: [], revision: store.history.latest(id), error });
    }
  }
  return { dryRun: options.dryRun, skills };
}

/** Finishes what a killed run left in the folder, and gives the records that count. */
function prepareRoot(store: Store, root: string, { dryRun, keepIn }: SyncOptions): FolderRecord[] {
  const stats = statIfExists(root);
  if (stats && !stats.isDirectory()) {
    throw new UsageError("bad_usage", { en: `${root} is not a folder.`, zh: `${root} 不是文件夹。` });
  }
  const records = store.folders.all().filter(({ path }) => isWithin(root, path));
  const isDeletedSkill = records.some(({ path }) => path === root) && isFolder(dirname(root));
  if (!stats && !isDeletedSkill) {
    // The whole folder was moved, or its disk is not there. That is no wish to empty the store: it is filled afresh.
    if (!dryRun && records.length > 0) store.together(() => records.forEach(store.folders.delete));
    return [];
  }
  const parents = new Set([root, ...records.map(({ path }) => dirname(resolveRealPath(path)))]);
  if (!dryRun) for (const parent of parents) recoverSourceFolders(parent, keepIn);
  return records;
}

async function readFolderSkill(pair: SyncPair, storePath: string, bundler: Bundler): Promise<FolderSkill | undefined> {
  const { id, path, target, rivals } = pair;
  if (rivals.length > 0) throw duplicateError(id, [path, ...rivals]);
  if (!target) return undefined;
  const { skill, files, diagnostics } = await prepareSkill(target, { id, storePath, bundler });
  if (!files) throw unsavableError(id, diagnostics);
  // A file that could not be listed would look deleted.
  const unread = skill.problems.filter(
    ({ rule, severity }) => severity === "error" && ["unreadable", "limit"].includes(rule),
  );
  if (unread.length > 0) throw unsavableError(id, unread);
  return { skill, files };
}

/** After another sync of this folder, what was read of it here is older than the base, and would look like an edit. */
function assertSameRecord(store: Store, { id, path, record }: SyncPair): void {
  const now = store.folders.of(id).find((each) => each.path === (record?.path ?? path));
  if (!isDeepStrictEqual({ ...now }, { ...record })) throw changedMeanwhileError(id);
}

const MERGE_MARKERS = ruleSet([mergeConflict]);

/** Halfway through a merge in Git, a sync would hand the markers to every agent. */
function assertNoMergeUnderWay(id: string, { skill }: FolderSkill, changes: readonly PathChange[]): void {
  const found = changes.length > 0 ? lint(skill, DEFAULT_LINT_SETTINGS, { rules: MERGE_MARKERS }) : [];
  const markers = found.filter(
    ({ rule, file }) => rule === mergeConflict.id && changes.some(({ path }) => path === file),
  );
  if (markers.length > 0) throw unsavableError(id, markers);
}

interface PlannedSkill {
  readonly result: SyncedSkill;
  /** Absent where there is nothing to write, or a conflict. */
  readonly apply?: () => SyncedSkill;
}

function planSkill(store: Store, pair: SyncPair, folder: FolderSkill | undefined, options: SyncOptions): PlannedSkill {
  const { id, path, record } = pair;
  const { history, folders } = store;
  // Read before the skill is, so that a change in between shows as a record that is out of date.
  const revision = history.latest(id);
  const plan = planSync(store, pair, folder, options.prefer);
  const { before, after, conflicts, storeOnly } = plan;
  const untouched = { id, path, revision, conflicts, toStore: [], toFolder: [] };
  if (!after) return { result: { ...untouched, error: conflictError(id, conflicts) } };
  const isDeleted = after.store.size === 0 && (!folder || after.folder.size === 0);
  if (!isDeleted && !after.store.has(ENTRY_FILE)) throw noStoredEntryError(id);
  if (isDeleted && !folder) assertWhollyDeleted(pair, before.store);
  if (!hasPast(history, id)) assertId(id);

  const toFolder = checkFolderChanges(pair, folder, before.folder, after.folder);
  const toStore = changedPaths(before.store, after.store);
  if (folder) assertNoMergeUnderWay(id, folder, toStore);
  const renamed = folder && !isDeleted && path !== resolveRealPath(options.folder) ? renamedFolder(pair) : undefined;
  const seen = record?.baseId === id ? record.baseRevision : 0;
  const result: SyncedSkill = {
    ...untouched,
    path: renamed ?? path,
    movedFrom: renamed && path,
    toStore,
    toFolder,
    isDeleted,
    authors: toFolder.length > 0 ? authorsBetween(history, id, seen, revision) : [],
    undoneAuthors: findUndoneAuthors(store, id, plan),
    storeOnly: isDeleted ? [] : [...storeOnly.keys()],
  };
  if (toStore.length + toFolder.length === 0 && record?.path === path && seen === revision) return { result };

  const apply = (): SyncedSkill => {
    // The store goes first, since a refusal by either side can still undo its write.
    const edit = (old: ShelfContent | undefined): ShelfContent | undefined =>
      isDeleted ? undefined : toContent(id, old, filesOf([...storeOnly, ...after.store]));
    const saved = toStore.length > 0 ? store.update(id, edit, options.message).revision : revision;
    const keepIn = conflicts.length > 0 && options.prefer === "store" ? options.keepIn : undefined;
    const request = { changes: toFolder, files: after.folder, keepIn };
    const savedTo = toFolder.length > 0 ? writeFolder(pair, folder, request) : undefined;
    if (renamed) renameSourceFolder(path, renamed);
    if (record) folders.delete(record);
    // Deletions are noted too, so that a folder which Git brings back counts as new.
    if (record && record.baseId !== id && !store.open(record.baseId))
      folders.set(record.path, record.baseId, history.latest(record.baseId));
    folders.set(result.path, id, saved);
    return { ...result, revision: saved, savedTo };
  };
  return { result, apply };
}

/** The name and description follow the frontmatter where that changed, and else stay as an agent set them. */
function toContent(id: string, old: ShelfContent | undefined, files: Files): ShelfContent {
  const [previous, next] = [old && manifestOf(old.files), manifestOf(files)];
  const pick = (field: "name" | "description"): string | undefined =>
    (next?.[field] !== previous?.[field] && next?.[field]) || old?.[field];
  return { name: pick("name") ?? id, description: pick("description") ?? "", files };
}
