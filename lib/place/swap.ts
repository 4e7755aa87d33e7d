import { cpSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { lstatIfExists, pathBeside, withDraftFolder } from "../core/disk.ts";
import type { Files } from "../core/files.ts";
import { readFolder } from "../core/folder.ts";
import { isUsers, occupantOf, refusal } from "./occupant.ts";
import { describeFiles, type Receipt, receiptPath, writeReceipt } from "./receipt.ts";

export interface Swap {
  readonly folder: string;
  readonly receipt: Receipt | undefined;
  /** The user has agreed to give up what stands there. */
  readonly forced: boolean;
}

/** Puts `files` in the place of each folder or, with no files, removes each. A failure puts all of them back. */
export function swapAll(swaps: readonly Swap[], files?: Files): void {
  const displaced = withDrafts(swaps, files, (drafts) => {
    const undo: (() => void)[] = [];
    try {
      return swaps.map((swap, index) => swapOne(swap, drafts[index], undo));
    } catch (error) {
      for (const step of undo.reverse()) step();
      throw error;
    }
  });
  for (const path of displaced) rmSync(path, { recursive: true, force: true });
}

/** Every copy is complete before the first folder is touched. */
function withDrafts<T>([first, ...rest]: readonly Swap[], files: Files | undefined, run: (drafts: string[]) => T): T {
  if (!first || !files) return run([]);
  return withDraftFolder(first.folder, files, (draft) => withDrafts(rest, files, (more) => run([draft, ...more])));
}

/** The receipt changes while the place is empty, so that a crash never leaves a folder with the wrong one. */
function swapOne({ folder, receipt, forced }: Swap, draft: string | undefined, undo: (() => void)[]): string {
  const move = (from: string, to: string): void => {
    renameSync(from, to);
    undo.push(() => renameSync(to, from));
  };
  // Read back, because not every file system keeps the modes that it is given.
  const next = draft === undefined ? undefined : { ...receipt, files: describeFiles(readFolder(draft).files) };
  const aside = pathBeside(folder);
  if (lstatIfExists(folder)) move(folder, aside);
  // An editor may have saved since the plan was made. Under its new name the folder holds still.
  const occupant = occupantOf(aside, receipt);
  if (!forced && isUsers(occupant)) throw refusal(folder, occupant);
  setReceipt(folder, next);
  undo.push(() => setReceipt(folder, receipt));
  if (draft !== undefined) move(draft, folder);
  return aside;
}

function setReceipt(folder: string, receipt: Receipt | undefined): void {
  if (receipt) writeReceipt(folder, receipt);
  else rmSync(receiptPath(folder), { force: true });
}

/** Copies what is about to be given up into a new folder below `keepIn`, and says where. */
export function saveCopy(folder: string, keepIn: string): string {
  mkdirSync(keepIn, { recursive: true });
  const copy = join(mkdtempSync(join(keepIn, `${new Date().toISOString().slice(0, 10)}-`)), basename(folder));
  cpSync(folder, copy, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
  return copy;
}
