import { lstatSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as v from "valibot";
import { isFile, isFolder, TEMPORARY_SUFFIX } from "../core/disk.ts";
import { type Files, hashFile, type SkillFile } from "../core/files.ts";
import { assertNotNewer } from "../core/format-version.ts";
import { parseJsonIfValid } from "../core/json.ts";
import { compareText, pathProblem } from "../core/paths.ts";
import { readFileState } from "./changes.ts";
import { pinOf, pinSchema } from "./pin.ts";
import { foreignError } from "./refusals.ts";
import { removeFile, rename, unlessMoved } from "./system.ts";

const RECEIPT_VERSION = 1;

export const writtenFile = v.object({
  path: v.pipe(
    v.string(),
    v.check((path) => pathProblem(path) === undefined),
  ),
  sha256: v.string(),
  executable: v.boolean(),
});

const receiptSchema = v.object({
  version: v.literal(RECEIPT_VERSION),
  files: v.array(writtenFile),
  /** The digest of the zip beside the folder, where skillz wrote one. */
  archive: v.optional(v.string()),
  /** Whether the script was minified. Absent where that is not known. */
  minified: v.optional(v.boolean()),
  /** Names the folder, archive or stored skill that was installed here. It is no path of one machine. */
  origin: v.optional(v.string()),
  /** The remote skill that was installed here. `files` are always that version's, so merged edits stay edits. */
  pin: v.optional(pinSchema),
  /** The digest of what was written, where local edits were merged into the pinned version. */
  merged: v.optional(v.string()),
  /** Only in a pending receipt: the inode of the folder that is about to be moved in. */
  arriving: v.optional(v.string()),
});

export type WrittenFile = v.InferOutput<typeof writtenFile>;

/** What skillz wrote into a folder: its only licence to replace or remove anything there. */
export type Receipt = Omit<v.InferOutput<typeof receiptSchema>, "version">;

/** Beside the folder, so that the folder holds the skill and nothing else. */
export function receiptPath(folder: string): string {
  return join(dirname(folder), `.${basename(folder)}.skillz.json`);
}

export const isReceiptName = (name: string): boolean => name.startsWith(".") && name.endsWith(".skillz.json");

/** The folders in `parent` that have a receipt, or one of an interrupted run. They need not exist. */
export function listReceiptFolders(parent: string): string[] {
  const names = isFolder(parent) ? readdirSync(parent).filter(isReceiptName).sort(compareText) : [];
  return names.map((name) => join(parent, name.slice(1).replace(/(?:\.pending)?\.skillz\.json$/, "")));
}

export function describeFile(path: string, file: SkillFile): WrittenFile {
  return { path, sha256: hashFile(file), executable: file.executable };
}

export const describeFiles = (files: Files): WrittenFile[] =>
  [...files].map(([path, file]) => describeFile(path, file));

/** A damaged receipt proves nothing, and counts as none. One from a later release is refused. */
export function readReceipt(folder: string): Receipt | undefined {
  const path = receiptPath(folder);
  const bytes = isFile(path) && unlessMoved(() => readFileSync(path));
  if (!bytes) return undefined;
  const json = parseJsonIfValid(new TextDecoder().decode(bytes));
  assertNotNewer(path, json, RECEIPT_VERSION, "receipt_too_new");
  const receipt = v.safeParse(receiptSchema, json);
  return receipt.success ? receipt.output : undefined;
}

/** Call it under the folder's lock. No receipt removes the one that is there. */
export function writeReceipt(folder: string, receipt: Receipt | undefined): void {
  if (receipt) {
    writeNewReceipt(draftPath(folder), receipt);
    rename(draftPath(folder), receiptPath(folder));
  } else removeFile(receiptPath(folder));
}

function receiptText({ files, archive, minified, origin, pin, merged, arriving }: Receipt): string {
  const sorted = [...files].sort((a, b) => compareText(a.path, b.path));
  const provenance = { origin, pin: pin && pinOf(pin), merged, arriving };
  return `${JSON.stringify({ version: RECEIPT_VERSION, files: sorted, archive, minified, ...provenance }, null, 2)}\n`;
}

export const isSameReceipt = (a: Receipt | undefined, b: Receipt | undefined): boolean =>
  (a && receiptText(a)) === (b && receiptText(b));

function writeNewReceipt(path: string, receipt: Receipt): void {
  // Never written through a link that has this name.
  removeFile(path);
  writeFileSync(path, receiptText(receipt), { flag: "wx" });
}

const draftPath = (folder: string): string => receiptPath(folder) + TEMPORARY_SUFFIX;
const pendingName = (folder: string): string => `${folder}.pending`;
const pendingPath = (folder: string): string => receiptPath(pendingName(folder));

export const wasInterrupted = (folder: string): boolean => isFile(pendingPath(folder));

export interface NextReceipt {
  readonly folder: string;
  /** Undefined where nothing of skillz's will be left. */
  readonly receipt: Receipt | undefined;
  readonly zipPath?: string | undefined;
}

/** Before any file moves. With the last receipt, it says what is skillz's at any moment of the run. */
export function writePendingReceipts(next: readonly NextReceipt[]): void {
  const blocked = next.map(({ folder }) => receiptPath(folder)).find(isFolder);
  if (blocked !== undefined) throw foreignError(blocked);
  for (const { folder, receipt } of next) writeNewReceipt(pendingPath(folder), receipt ?? { files: [] });
}

/** After the last file has moved. */
export function commitPendingReceipts(next: readonly NextReceipt[]): void {
  for (const { folder, receipt } of next) {
    if (receipt?.arriving !== undefined) {
      writeReceipt(folder, { ...receipt, arriving: undefined });
      removeFile(pendingPath(folder));
    } else if (receipt) rename(pendingPath(folder), receiptPath(folder));
    else for (const path of [receiptPath(folder), pendingPath(folder)]) removeFile(path);
  }
}

/** The receipt, brought up to date with what an interrupted run had already moved in or out. Changes nothing. */
export function readCurrentReceipt(folder: string, zipPath = `${folder}.zip`): Receipt | undefined {
  const [last, pending] = [readReceipt(folder), readReceipt(pendingName(folder))];
  if (!pending) return last;
  // A merge needs to know which version a folder is based on, and edited files cannot tell. A rename keeps the inode.
  if (pending.arriving !== undefined)
    return isFolder(folder) && inodeOf(folder) === pending.arriving ? { ...pending, arriving: undefined } : last;
  const exists = exactNameTest(folder);
  const arrived = pending.files.flatMap(({ path, sha256 }) => {
    const found = exists(path) ? readFileState(folder, path) : undefined;
    return found?.sha256 === sha256 ? [found] : [];
  });
  const planned = new Set(pending.files.map(({ path }) => path));
  const kept = (last?.files ?? []).filter(({ path }) => planned.has(path) || exists(path));
  const files = [...new Map([...kept, ...arrived].map((file) => [file.path, file])).values()];
  const hasZip = pending.archive && readFileState(dirname(zipPath), basename(zipPath))?.sha256 === pending.archive;
  const archive = hasZip ? pending.archive : last?.archive;
  if (files.length === 0 && archive === undefined) return undefined;
  const minified = last?.minified === pending.minified ? last?.minified : undefined;
  return { ...(last ?? pending), files, archive, minified };
}

export const inodeOf = (path: string): string => String(lstatSync(path, { bigint: true }).ino);

/** The same, made the receipt on the disk. Call it under the folder's lock. */
export function settleReceipt(folder: string, zipPath?: string): Receipt | undefined {
  if (!wasInterrupted(folder)) return readReceipt(folder);
  const [last, current] = [readReceipt(folder), readCurrentReceipt(folder, zipPath)];
  if (last || current) writeReceipt(folder, current);
  removeFile(pendingPath(folder));
  return current;
}

/** Asks the folders' own lists, since a file system that ignores letter case finds API.md when asked for api.md. */
function exactNameTest(root: string): (path: string) => boolean {
  const lists = new Map<string, Set<string>>();
  return (path) => {
    let folder = root;
    return path.split("/").every((name) => {
      const names = lists.get(folder) ?? new Set(isFolder(folder) ? readdirSync(folder) : []);
      lists.set(folder, names);
      folder = join(folder, name);
      return names.has(name);
    });
  };
}
