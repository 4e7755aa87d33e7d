// The one way to keep what skillz is about to replace or remove.
import {
  chmodSync,
  constants,
  copyFileSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readlinkSync,
  type Stats,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { ancestorsOf, resolveRealPath } from "../core/disk.ts";
import { SkillzError, systemCode, toSkillzError } from "../core/errors.ts";
import { isWithin } from "../core/paths.ts";
import { isExecutable } from "./changes.ts";
import { hashDiskFile } from "./content.ts";
import { childPath, flushFolder, listNames, removeTree, tryTo, withDescriptor } from "./system.ts";

/** No copy could be saved, so nothing was replaced. */
export class CopyError extends SkillzError {}

export interface CopyOptions {
  /** What the copy is called. By default, as the original. */
  readonly name?: string;
  /** Only these paths in the folder are copied. */
  readonly only?: readonly string[];
}

/**
 * Copies a file or folder into a new folder below `keepIn`, and says where. The copy is on the disk when this returns,
 * so that a power cut cannot take both. Pipes, sockets and devices hold no data, and are passed over.
 */
export function saveCopy(
  path: string,
  keepIn: string,
  { name = basename(path), only = [""] }: CopyOptions = {},
): string {
  if (only.some((part) => isWithin(join(path, part), resolveRealPath(keepIn)))) {
    throw new CopyError("io_error", {
      en: `No copy of ${path} can be saved, because the folder for copies, ${keepIn}, lies in it.`,
      zh: `无法保存 ${path} 的副本，因为存放副本的文件夹 ${keepIn} 位于其中。`,
    });
  }
  let parent: string | undefined;
  try {
    mkdirSync(keepIn, { recursive: true });
    parent = mkdtempSync(join(keepIn, `${new Date().toISOString().slice(0, 10)}-`));
    const copy = join(parent, name);
    const folders = new Set<string>();
    for (const part of only) {
      mkdirSync(dirname(join(copy, part)), { recursive: true });
      copyEntry(Buffer.from(join(path, part)), Buffer.from(join(copy, part)));
      for (const folder of ancestorsOf(dirname(join(copy, part)))) folders.add(folder);
    }
    for (const folder of folders) flushFolder(folder);
    return copy;
  } catch (error) {
    if (parent !== undefined) removeTree(Buffer.from(parent));
    const { code, wording, hint } = toSkillzError(error);
    throw new CopyError(code, wording, { hint, cause: error });
  }
}

/** Copies a file, link or folder as it is, with its modes and times. */
export function copyEntry(from: Buffer, to: Buffer): void {
  const stats = lstatSync(from, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) symlinkSync(readlinkSync(from, "buffer"), to);
  if (stats?.isDirectory()) {
    mkdirSync(to);
    for (const name of listNames(from)) copyEntry(childPath(from, name), childPath(to, name));
    flushFolder(to);
  } else if (stats?.isFile()) {
    copyFileSync(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    // Windows flushes only a file that is open for writing.
    tryTo(() => chmodSync(to, 0o600));
    withDescriptor(to, "r+", fsyncSync);
  } else return;
  tryTo(() => chmodSync(to, stats.mode & 0o777));
  tryTo(() => utimesSync(to, stats.atime, stats.mtime));
}

/** Whether all that lies at `path` is in `copy` as well. */
export function isSavedIn(path: Buffer, copy: Buffer): boolean {
  const [stats, saved] = [lstatSync(path), lstatBytes(copy)];
  if (stats.isSymbolicLink()) {
    return saved?.isSymbolicLink() === true && readlinkSync(path, "buffer").equals(readlinkSync(copy, "buffer"));
  }
  if (stats.isDirectory()) {
    const isSaved = (name: Buffer): boolean => isSavedIn(childPath(path, name), childPath(copy, name));
    return saved?.isDirectory() === true && listNames(path).every(isSaved);
  }
  if (!stats.isFile()) return true;
  if (!saved?.isFile() || isExecutable(stats.mode) !== isExecutable(saved.mode)) return false;
  return hashDiskFile(path) === hashDiskFile(copy);
}

function lstatBytes(path: Buffer): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (systemCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}
