// Decides what each side of one skill becomes. It writes nothing.
import { join } from "node:path";
import { lstatIfExists } from "../../core/disk.ts";
import type { Files, SkillFile } from "../../core/files.ts";
import { foldPath } from "../../core/paths.ts";
import { hostVerdicts } from "../../hosts/load.ts";
import { DEFAULT_HOSTS } from "../../hosts/table.ts";
import { sameExecutable } from "../../place/changes.ts";
import { hasSameText, type MergeConflict, mergeThreeWays } from "../../place/three-way.ts";
import { completeSkill } from "../../shelf/entry.ts";
import { assertKeptPaths, unlistedReason } from "../../shelf/paths.ts";
import { changedPaths, type FileVersion, type ShelfContent, withFile } from "../../shelf/shelf.ts";
import { ENTRY_FILE, entryNameIn } from "../../skill/manifest.ts";
import { BUNDLE_FILE, BUNDLE_SOURCE, isFolderKeeper } from "../../skill/shipping.ts";
import { type Skill, skillOf } from "../../skill/skill.ts";
import { isDamage } from "../failures.ts";
import type { Store } from "../store.ts";
import type { SyncPair } from "./pairs.ts";

export type SyncSide = "folder" | "store";

export interface FolderSkill {
  /** As it is on the disk. */
  readonly skill: Skill;
  /** As the store would keep it. */
  readonly files: Files;
}

/** A side that lacks the skill has no files. */
export interface SyncPlan {
  readonly before: Readonly<Record<SyncSide, Files>>;
  /** Undefined where conflicts remain. The two sides are equal but for their line ends. */
  readonly after: Readonly<Record<SyncSide, Files>> | undefined;
  /** Also those that the preferred side has won. The folder is `mine`. */
  readonly conflicts: readonly MergeConflict[];
  /** Stored files that take no part, because the folder would not ship them. */
  readonly storeOnly: Files;
}

const NO_FILES: Files = new Map();

export function planSync(store: Store, pair: SyncPair, folder: FolderSkill | undefined, prefer?: SyncSide): SyncPlan {
  const { id, record } = pair;
  const current = store.open(id);
  if (current) assertKeptPaths(id, current.files);
  const stored = asInFolder(id, current);
  const inFolder = withStoredModes(withUsualEntryName(folder?.files ?? NO_FILES), stored);
  const takesPart = partTaker(pair.path, folder, inFolder);
  const inStore = filterFiles(stored, takesPart);
  const recorded = record ? asInFolder(record.baseId, store.history.at(record.baseId, record.baseRevision)) : NO_FILES;
  const base = new Map([...filterFiles(recorded, takesPart), ...findOutdated(store, pair, inFolder, inStore)]);
  // The bundle is made from the folder's sources, so an edit of the stored one has nowhere to go.
  const bundle = prefer === "folder" && folder?.skill.hasBundle ? inStore.get(BUNDLE_FILE) : undefined;
  if (bundle) base.set(BUNDLE_FILE, bundle);

  const before = { folder: inFolder, store: inStore };
  const storeOnly = filterFiles(stored, (path) => !inStore.has(path));
  // These go with the skill too, so a change to one conflicts with the folder's deletion.
  const unseen = folder ? NO_FILES : filterFiles(storeOnly, (path, file) => !isSameFile(file, recorded.get(path)));
  const outcome =
    folder && current
      ? mergeLoadably(id, base, before, prefer)
      : settleMissingSide(base, before, unseen, folder ? "store" : "folder", prefer);
  return { before, ...outcome, storeOnly };
}

type Outcome = Pick<SyncPlan, "after" | "conflicts">;

/** Lines can merge cleanly and still break the frontmatter. A preferred side then wins the whole of SKILL.md. */
function mergeLoadably(id: string, base: Files, before: SyncPlan["before"], prefer: SyncSide | undefined): Outcome {
  const outcome = mergeSides(base, before, prefer);
  if (!outcome.after || !isBrokenByMerge(id, [before.folder, before.store], outcome.after.store)) return outcome;
  const conflicts: MergeConflict[] = [...outcome.conflicts, { path: ENTRY_FILE, kind: "unloadable", lines: [] }];
  const loser = prefer && before[prefer === "folder" ? "store" : "folder"].get(ENTRY_FILE);
  return { after: loser && mergeSides(withFile(base, ENTRY_FILE, loser), before, prefer).after, conflicts };
}

/** Whether a host loads SKILL.md as each side has it, but not as merged. */
function isBrokenByMerge(id: string, sides: readonly Files[], merged: Files): boolean {
  const entry = merged.get(ENTRY_FILE);
  if (!entry || sides.some((side) => isSameFile(entry, side.get(ENTRY_FILE)))) return false;
  const verdictsOf = (files: Files) => hostVerdicts(DEFAULT_HOSTS, skillOf(files, { folderName: id }));
  const before = sides.map(verdictsOf);
  return [...verdictsOf(merged)].some(([host, { loads }]) => !loads && before.every((side) => side.get(host)?.loads));
}

/** It merges once for each side, so that each keeps its own line ends. */
function mergeSides(base: Files, { folder, store }: SyncPlan["before"], prefer: SyncSide | undefined): Outcome {
  const tried = mergeThreeWays(base, folder, store);
  const forStore = prefer ? mergeThreeWays(base, folder, store, prefer === "folder" ? "mine" : "theirs") : tried;
  const forFolder = mergeThreeWays(base, store, folder, prefer === "store" ? "mine" : "theirs");
  const isSettled = forStore.conflicts.length === 0;
  return {
    after: isSettled ? { folder: forFolder.files, store: forStore.files } : undefined,
    conflicts: isSettled ? tried.conflicts : forStore.conflicts,
  };
}

/** The skill is new to the side that lacks it, or was deleted there. A deletion conflicts with any change but another. */
function settleMissingSide(
  base: Files,
  before: SyncPlan["before"],
  unseen: Files,
  missing: SyncSide,
  prefer: SyncSide | undefined,
): Outcome {
  const remaining = before[missing === "folder" ? "store" : "folder"];
  const onBothSides = (files: Files): SyncPlan["before"] => ({ folder: files, store: files });
  if (!base.has(ENTRY_FILE)) return { after: onBothSides(remaining), conflicts: [] };
  const kind = missing === "folder" ? "removed-by-me" : "removed-by-them";
  const conflicts = [...remaining, ...unseen]
    .filter(([path, file]) => !isSameFile(file, base.get(path)))
    .map(([path]): MergeConflict => ({ path, kind, lines: [] }));
  if (conflicts.length === 0 || prefer === missing) return { after: onBothSides(NO_FILES), conflicts };
  return { after: prefer && onBothSides(remaining), conflicts };
}

const isSameFile = (a: SkillFile, b: SkillFile | undefined): boolean =>
  b !== undefined && sameExecutable(a.executable, b.executable) && hasSameText(a, b);

/** Damage to an old version must not stop every later sync. */
function isVersionOf(file: SkillFile, version: FileVersion): boolean {
  try {
    return isSameFile(file, version.file);
  } catch (error) {
    if (isDamage(error)) return false;
    throw error;
  }
}

/**
 * The folder's files that the store has held, and replaced since the last sync. They are no edits of the folder's: they
 * came through Git, or from a sync that was killed. For a folder that was never synced, this is all the base there is.
 */
function findOutdated({ history }: Store, { id, record }: SyncPair, folder: Files, stored: Files): Files {
  const since = record?.baseId === id ? record.baseRevision : 0;
  if (since > 0 && since === history.latest(id)) return NO_FILES;
  return filterFiles(
    folder,
    (path, file) =>
      !isSameFile(file, stored.get(path)) &&
      history.versions(id, { path }).some((old) => (old.replacedBy ?? 0) > since && isVersionOf(file, old)),
  );
}

/**
 * Who else wrote what the folder undoes by going back to a file's earlier content. That may be meant, but it also comes
 * of checking out an older commit, or of clearing the work tree before a pull.
 */
export function findUndoneAuthors({ history, author }: Store, id: string, { before, after }: SyncPlan): string[] {
  const undone = changedPaths(before.store, after?.store).flatMap(({ path, kind }) => {
    const file = kind === "modified" ? after?.store.get(path) : undefined;
    const replacedBy = file && history.versions(id, { path }).find((old) => isVersionOf(file, old))?.replacedBy;
    return replacedBy ? history.changes(id, { path }).filter(({ revision }) => revision >= replacedBy) : [];
  });
  return [...new Set(undone.flatMap((change) => (change.author === author ? [] : (change.author ?? []))))];
}

/**
 * A sync writes only what the folder would ship, so it never touches tests or secrets. Nor can an agent plant settings
 * or sources that would make the next sync save other files of this machine.
 */
function partTaker(root: string, folder: FolderSkill | undefined, shipped: Files): FileTest {
  const folded = new Set([...shipped.keys()].map(foldPath));
  return (path, file) => {
    if (folded.has(foldPath(path))) return true;
    if (foldPath(path) === BUNDLE_SOURCE) return false;
    const hasBundle = folder?.skill.hasBundle ?? false;
    const isUnlisted = [path, foldPath(path)].some((each) => unlistedReason(each, file, hasBundle));
    if (isUnlisted && !isFolderKeeper(path)) return false;
    // What lies there and does not ship was left out by the author's settings, or is a link that leads elsewhere.
    return !folder || (lstatIfExists(join(root, path))?.isDirectory() ?? true);
  };
}

type FileTest = (path: string, file: SkillFile) => boolean;

const filterFiles = (files: Files, keeps: FileTest): Files => new Map([...files].filter((entry) => keeps(...entry)));

/** With frontmatter where the store keeps the description beside the files, as in an export. */
const asInFolder = (id: string, content: ShelfContent | undefined): Files =>
  content ? withUsualEntryName(completeSkill(id, content).files) : NO_FILES;

function withUsualEntryName(files: Files): Files {
  const entry = entryNameIn([...files.keys()]);
  return new Map(Array.from(files, ([path, file]) => [path === entry ? ENTRY_FILE : path, file]));
}

/** Windows has no execute bit, which must not count as clearing it. */
function withStoredModes(files: Files, stored: Files): Files {
  return new Map(
    Array.from(files, ([path, file]) => {
      const executable = stored.get(path)?.executable ?? file.executable;
      return [path, sameExecutable(executable, file.executable) ? { ...file, executable } : file];
    }),
  );
}
