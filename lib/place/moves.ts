// The one way in which skillz replaces or removes anything. A plan is a list of moves, and each move has three steps:
//
//   1. What is in the place is renamed into the lock's folder.
//   2. Only then is it examined, since no editor can save to it under its new name. Unless skillz wrote it or has a
//      copy of it, a copy is saved or the whole plan is undone.
//   3. The draft is moved in, in a way that cannot replace a file that was saved there meanwhile.
//
// A journal lists the moves before the first is made, and removing it commits them. So work files without a journal
// are rubbish, and those with one are recovered by the next run that takes the lock.
import { chmodSync, lstatSync, mkdirSync, readdirSync, rmdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as v from "valibot";
import { lstatIfExists, readTextIfExists } from "../core/disk.ts";
import type { SkillFile } from "../core/files.ts";
import { parentsOf, pathProblem } from "../core/paths.ts";
import { compareFolder, holdsFile, holdsUneditedFile, isExecutable } from "./changes.ts";
import { type FileContent, writeNewFile } from "./content.ts";
import { isSavedIn, saveCopy } from "./copy.ts";
import { type Lock, withLocks } from "./lock.ts";
import {
  commitPendingReceipts,
  type NextReceipt,
  settleReceipt,
  type WrittenFile,
  writePendingReceipts,
  writtenFile,
} from "./receipt.ts";
import { editedError, foreignError, strandedError } from "./refusals.ts";
import { flushFolder, moveIfFree, removeFile, removeTree, rename, tryTo } from "./system.ts";

/** New content, written out in full in the lock's folder. */
export interface Draft {
  readonly path: string;
  /** A draft that is one file has one entry. */
  readonly files: readonly WrittenFile[];
}

export interface Move {
  readonly lock: Lock;
  /** Relative to the lock's root. Empty for the root itself. */
  readonly path: string;
  /** Without one, the move removes. */
  readonly draft?: Draft | undefined;
  /** What skillz wrote there: the one file, or the files of the folder. */
  readonly ours: readonly WrittenFile[];
  /** The saved copy of what the plan found there. */
  readonly copy?: string | undefined;
}

/** One run of the writer. */
export interface Writer {
  readonly locks: readonly Lock[];
  /** Where the user's files may be saved. Without it, they are never replaced. */
  readonly keepIn: string | undefined;
  /** The copies that were saved so far. */
  readonly saved: { readonly root: string; readonly copy: string }[];
}

/** Takes the locks, recovers from any run that was killed, and runs `job`. A failure to tidy up after it is no failure. */
export function withWriter<T>(roots: readonly string[], keepIn: string | undefined, job: (writer: Writer) => T): T {
  return withLocks(roots, (locks) => {
    const writer: Writer = { locks, keepIn, saved: [] };
    recoverAll(
      writer,
      locks.flatMap(({ root, leftovers }) => leftovers.map((work) => [root, work])),
    );
    try {
      return job(writer);
    } finally {
      for (const { work } of locks) tryTo(() => removeWorkFiles(work));
    }
  });
}

/** While a journal is among them, they may hold something of the user's, and all stay. */
function removeWorkFiles(work: string): void {
  const folder = dirname(work);
  const paths = readdirSync(folder)
    .map((name) => join(folder, name))
    .filter((path) => path.startsWith(work));
  if (!paths.includes(journalPath(work))) for (const path of paths) removeTree(Buffer.from(path));
}

export function keepCopy(
  writer: Writer,
  root: string,
  ...[path, keepIn, options]: Parameters<typeof saveCopy>
): string {
  const copy = saveCopy(path, keepIn, options);
  writer.saved.push({ root, copy });
  return copy;
}

let drafts = 0;

const newDraftPath = ({ work }: Lock): string => `${work}new-${drafts++}`;

export interface DraftOptions {
  /** Waits for the disk, where the draft will be the only copy. */
  readonly flush?: boolean | undefined;
  /** In place of the default permissions. */
  readonly mode?: number | undefined;
}

export function draftFile(lock: Lock, path: string, file: FileContent, { flush, mode }: DraftOptions = {}): Draft {
  const draft = newDraftPath(lock);
  const written = writeDraftFile(draft, join(lock.root, path), file, flush);
  if (mode !== undefined) chmodSync(draft, mode);
  return { path: draft, files: [{ path: path || basename(lock.root), ...written }] };
}

export function draftFolder(lock: Lock, files: Iterable<readonly [string, SkillFile]>, flush = false): Draft {
  const draft = newDraftPath(lock);
  const folders = new Set<string>([draft]);
  mkdirSync(draft);
  const written = [...files].map(([path, file]) => {
    const parent = dirname(join(draft, path));
    if (!folders.has(parent)) mkdirSync(parent, { recursive: true });
    folders.add(parent);
    return { path, ...writeDraftFile(join(draft, path), join(lock.root, path), file, flush) };
  });
  if (flush) for (const folder of folders) flushFolder(folder);
  return { path: draft, files: written };
}

function writeDraftFile(draft: string, target: string, file: FileContent, flush?: boolean): Omit<WrittenFile, "path"> {
  try {
    const { sha256, mode } = writeNewFile(draft, file, flush);
    // As the file system has it, since not every one keeps the mode that it is given.
    return { sha256, executable: isExecutable(mode) };
  } catch (error) {
    // The draft's name would mean nothing to the user.
    throw (error as { path?: string }).path === draft ? Object.assign(error as Error, { path: target }) : error;
  }
}

const journalSchema = v.array(
  v.object({
    id: v.pipe(v.number(), v.integer()),
    path: v.pipe(
      v.string(),
      v.check((path) => path === "" || pathProblem(path) === undefined),
    ),
    ours: v.array(writtenFile),
    drafted: v.array(writtenFile),
    copy: v.optional(v.string()),
  }),
);

type JournalEntry = v.InferOutput<typeof journalSchema>[number];

const journalPath = (work: string): string => `${work}journal.json`;
/** What was in the place. */
const asidePath = (work: string, id: number): string => `${work}old-${id}`;
/** A draft that was moved in, and taken out again. */
const undonePath = (work: string, id: number): string => `${work}undone-${id}`;

/** Makes all the moves or, after a refusal or a failure, none. */
export function applyMoves(writer: Writer, moves: readonly Move[], receipts: readonly NextReceipt[] = []): void {
  const steps = moves.map(({ lock, path, draft, ours, copy }, id) => ({
    lock,
    draft,
    entry: { id, path, ours: [...ours], drafted: [...(draft?.files ?? [])], copy },
  }));
  const locks = [...new Set(moves.map(({ lock }) => lock))];
  const arrived: typeof steps = [];
  for (const lock of locks) {
    const entries = steps.filter((step) => step.lock === lock).map(({ entry }) => entry);
    writeFileSync(journalPath(lock.work), JSON.stringify(entries));
  }
  try {
    writePendingReceipts(receipts);
    for (const step of steps) {
      const { lock, draft, entry } = step;
      setAside(writer, lock, entry);
      if (!draft) removeEmptyParents(lock.root, entry.path);
      else if (moveIn(draft.path, lock.root, entry.path)) arrived.push(step);
      else throw (entry.ours.length > 0 ? editedError : foreignError)(join(lock.root, entry.path));
    }
  } catch (error) {
    for (const { lock, entry } of arrived.reverse()) {
      tryTo(() => rename(join(lock.root, entry.path), undonePath(lock.work, entry.id)));
      removeEmptyParents(lock.root, entry.path);
    }
    recoverAll(
      writer,
      locks.map(({ root, work }) => [root, work]),
    );
    for (const { folder, zipPath } of receipts) tryTo(() => settleReceipt(folder, zipPath));
    throw error;
  }
  for (const { work } of locks) removeFile(journalPath(work));
  commitPendingReceipts(receipts);
}

function setAside(writer: Writer, { root, work }: Lock, { id, path, ours, copy }: JournalEntry): void {
  const [target, aside] = [join(root, path), asidePath(work, id)];
  if (!lstatIfExists(target) || !hasRealParents(root, path)) return;
  rename(target, aside);
  if (isDisposable(aside, ours, copy)) return;
  if (writer.keepIn !== undefined) keepCopy(writer, root, aside, writer.keepIn, { name: join(basename(root), path) });
  else if (ours.length === 0) throw foreignError(target);
  else throw editedError(target, lstatSync(aside).isDirectory() ? compareFolder(aside, ours) : []);
}

function isDisposable(path: string, ours: readonly WrittenFile[], copy: string | undefined): boolean {
  if (copy !== undefined) return isSavedIn(Buffer.from(path), Buffer.from(copy));
  const stats = lstatSync(path);
  if (stats.isDirectory()) return compareFolder(path, ours, holdsUneditedFile).every(({ kind }) => kind === "removed");
  // A link that a plan replaces as a whole holds nothing of the user's.
  return stats.isSymbolicLink() ? ours.length === 0 : ours.some((file) => holdsFile(path, file));
}

/** Whether each folder on the way to `path` is a real one or is missing, so that nothing goes through a link. */
function hasRealParents(root: string, path: string): boolean {
  if (path === "") return true;
  return ["", ...parentsOf(path)].every((parent) => lstatIfExists(join(root, parent))?.isDirectory() ?? true);
}

function moveIn(from: string, root: string, path: string): boolean {
  if (!hasRealParents(root, path)) return false;
  if (path !== "") mkdirSync(dirname(join(root, path)), { recursive: true });
  return moveIfFree(from, join(root, path));
}

function removeEmptyParents(root: string, path: string): void {
  for (const parent of parentsOf(path)) if (!tryTo(() => rmdirSync(join(root, parent)))) return;
}

/** A folder that cannot be recovered does not keep the others from it. */
function recoverAll(writer: Writer, folders: readonly (readonly [root: string, work: string])[]): void {
  const failures: unknown[] = [];
  for (const [root, work] of folders) {
    try {
      recover(writer, root, work);
    } catch (error) {
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
}

/** Puts back what a run had set aside. What has lost its place and is the user's is saved, or else stays and is named. */
function recover(writer: Writer, root: string, work: string): void {
  const text = readTextIfExists(journalPath(work));
  // A journal that was cut short was still being written, so nothing had moved.
  const journal = v.safeParse(v.pipe(v.string(), v.parseJson(), journalSchema), text);
  const restore = (aside: string, { path }: JournalEntry, ours: readonly WrittenFile[], copy?: string): void => {
    if (!lstatIfExists(aside) || moveIn(aside, root, path) || isDisposable(aside, ours, copy)) return;
    // A move that was cut short leaves the same file under both names.
    if (isSavedIn(Buffer.from(aside), Buffer.from(join(root, path)))) return;
    if (writer.keepIn === undefined) throw strandedError(join(root, path), aside);
    keepCopy(writer, root, aside, writer.keepIn, { name: join(basename(root), path) });
  };
  for (const entry of journal.success ? journal.output.reverse() : []) {
    const undone = undonePath(work, entry.id);
    if (lstatIfExists(undone) && !isDisposable(undone, entry.drafted, undefined)) restore(undone, entry, entry.drafted);
    restore(asidePath(work, entry.id), entry, entry.ours, entry.copy);
  }
  removeFile(journalPath(work));
  tryTo(() => removeWorkFiles(work));
}
