// The file system calls that the writer is made of.
import {
  chmodSync,
  closeSync,
  constants,
  copyFileSync,
  fsyncSync,
  linkSync,
  lstatSync,
  openSync,
  readdirSync,
  renameSync,
  rmdirSync,
  unlinkSync,
} from "node:fs";
import { sep } from "node:path";
import { lstatIfExists } from "../core/disk.ts";
import { systemCode } from "../core/errors.ts";

export function sleep(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** Windows gives these while a virus scanner holds a file, or while its deletion is pending. */
const BUSY_CODES = process.platform === "win32" ? ["EBUSY", "EPERM", "EACCES"] : ["EBUSY", "EPERM"];
const RETRY_DELAYS_MS = [5, 20, 75, 300];

export function retryWhileBusy<T>(call: () => T): T {
  for (const delay of RETRY_DELAYS_MS) {
    try {
      return call();
    } catch (error) {
      if (!BUSY_CODES.includes(systemCode(error) ?? "")) throw error;
      sleep(delay);
    }
  }
  return call();
}

/** For tidying up, whose failure must not fail the work that is done. Says whether the call succeeded. */
export function tryTo(call: () => void): boolean {
  try {
    call();
    return true;
  } catch (error) {
    if (systemCode(error) === undefined) throw error;
    return false;
  }
}

/** For a look without the lock, at what another run may move meanwhile. Undefined where it has. */
export function unlessMoved<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (systemCode(error) !== "ENOENT") throw error;
    return undefined;
  }
}

export const rename = (from: string, to: string): void => retryWhileBusy(() => renameSync(from, to));

export function removeFile(path: string | Buffer): void {
  try {
    retryWhileBusy(() => unlinkSync(path));
  } catch (error) {
    if (systemCode(error) !== "ENOENT") throw error;
  }
}

/**
 * Moves a file, link or folder to a free place, and gives false where the place is taken. A rename would replace a
 * file that was saved there a moment ago, so a file is hard-linked, which cannot.
 */
export function moveIfFree(from: string, to: string): boolean {
  const isFile = lstatSync(from).isFile();
  try {
    if (isFile && tryTo(() => linkSync(from, to))) removeFile(from);
    // A folder, or a file system with no hard links.
    else if (lstatIfExists(to)) return false;
    else rename(from, to);
  } catch (error) {
    const code = systemCode(error);
    if (code === "ENOTEMPTY" || code === "EEXIST" || code === "ENOTDIR") return false;
    if (code !== "EXDEV" || !isFile) throw error;
    copyFileSync(from, to, constants.COPYFILE_EXCL);
  }
  return true;
}

/** Names are bytes here, because a user's file may have one that is not UTF-8. */
export const listNames = (folder: Buffer): Buffer[] => readdirSync(folder, { encoding: "buffer" });
export const childPath = (folder: Buffer, name: Buffer): Buffer => Buffer.concat([folder, Buffer.from(sep), name]);

/** Removes all that it can, and says whether that was everything. Follows no link. */
export function removeTree(path: Buffer): boolean {
  return tryTo(() => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return;
    if (!stats.isDirectory()) return removeEntry(path);
    if ((stats.mode & 0o700) !== 0o700) chmodSync(path, 0o700);
    const removed = listNames(path).map((name) => removeTree(childPath(path, name)));
    if (removed.every(Boolean)) retryWhileBusy(() => rmdirSync(path));
    else rmdirSync(path);
  });
}

/** A SKILL.md that cannot be removed is renamed, so that no host loads what is left as a second copy. */
function removeEntry(path: Buffer): void {
  try {
    removeFile(path);
  } catch (error) {
    if (/[/\\]skill\.md$/i.test(path.toString())) renameSync(path, Buffer.concat([path, Buffer.from(".old")]));
    throw error;
  }
}

/** Waits until a folder's list of names is on the disk. Windows and some network drives cannot, and are let off. */
export function flushFolder(folder: string | Buffer): void {
  tryTo(() => withDescriptor(folder, "r", fsyncSync));
}

export function withDescriptor<T>(path: string | Buffer, flags: string, use: (fd: number) => T, mode?: number): T {
  const descriptor = openSync(path, flags, mode);
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
