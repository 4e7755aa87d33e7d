// Single files that have no receipt: skillz's own, a user's file under --fix, and reports.
import {
  chmodSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readSync,
  type Stats,
  statSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { isFolder, lstatIfExists, realPath, resolveRealPath, statIfExists, TEMPORARY_SUFFIX } from "../core/disk.ts";
import { SkillzError, UsageError } from "../core/errors.ts";
import { flushFolder, removeFile, rename, tryTo, withDescriptor } from "./system.ts";

const uniqueSuffix = (): string => `${process.pid}-${Math.random().toString(36).slice(2)}${TEMPORARY_SUFFIX}`;

/** For skillz's own files. Readers see the old content or the new, never a part. A replaced file keeps its mode. */
export function writeAtomic(target: string, content: string | Uint8Array): void {
  mkdirSync(dirname(target), { recursive: true });
  const draft = join(dirname(target), `.${uniqueSuffix()}`);
  try {
    writeFileSync(draft, content, { flag: "wx" });
    const previous = statIfExists(target);
    if (previous) chmodSync(draft, previous.mode);
    rename(draft, target);
  } catch (error) {
    tryTo(() => removeFile(draft));
    // The draft's name would mean nothing to the user.
    throw Object.assign(error as Error, { path: target });
  }
}

export interface FileEdit {
  /** Absolute. */
  readonly path: string;
  readonly newPath: string;
  /** What the file held when the edit was worked out. */
  readonly before: Uint8Array;
  readonly after: Uint8Array;
}

/** Changes a user's file, as --fix does. Throws where it is read-only, or no longer holds `before`. */
export function editFile({ path, newPath, before, after }: FileEdit): void {
  const real = realPath(path);
  // Root could write it all the same.
  if ((statSync(real).mode & 0o222) === 0) {
    throw new SkillzError(
      "read_only",
      { en: `${path} is read-only, and is left as it is.`, zh: `${path} 是只读文件，因此保持原样。` },
      { hint: { en: "Make it writable to have it fixed.", zh: "如需修复，请先让它可写。" } },
    );
  }
  if (path !== newPath) assertFreeName(newPath, path);
  if (!readFileSync(real).equals(after)) rewriteInPlace(path, real, before, after);
  if (path !== newPath) rename(path, newPath);
}

/** Where letter case is ignored the new name finds the old file, so the folder's own list decides. */
function assertFreeName(newPath: string, oldPath: string): void {
  if (!lstatIfExists(newPath)) return;
  const isOtherCase = newPath.toLowerCase() === oldPath.toLowerCase();
  if (isOtherCase && !readdirSync(dirname(newPath)).includes(basename(newPath))) return;
  throw new SkillzError("conflict", { en: `${newPath} exists already.`, zh: `${newPath} 已存在。` });
}

/**
 * Only writing into the file itself keeps its owner, hard links and extended attributes. That is not atomic, so the
 * old text lies on the disk beside it, under a visible name, until the new text does.
 */
function rewriteInPlace(path: string, real: string, before: Uint8Array, after: Uint8Array): void {
  const backup = join(dirname(real), `${basename(real).slice(0, 60)}.before-fix-${uniqueSuffix()}`);
  let isWhole = true;
  withDescriptor(real, "r+", (descriptor) => {
    try {
      const saveOldText = (copy: number): void => {
        writeFileSync(copy, before);
        fsyncSync(copy);
      };
      withDescriptor(backup, "wx", saveOldText, 0o600);
      flushFolder(dirname(real));
      // Compared last, since waiting for the disk takes long enough for an editor to save.
      if (!readFileSync(real).equals(before) || !isSameFile(statSync(real), fstatSync(descriptor))) {
        throw new SkillzError("conflict", {
          en: `${path} changed while it was being fixed, and is left as it is.`,
          zh: `${path} 在修复期间被改动，因此保持原样。`,
        });
      }
      try {
        overwrite(descriptor, after);
      } catch (error) {
        isWhole = tryTo(() => {
          overwrite(descriptor, before);
          fsyncSync(descriptor);
        });
        throw error;
      }
      isWhole = false;
      fsyncSync(descriptor);
      isWhole = true;
    } finally {
      if (isWhole) tryTo(() => removeFile(backup));
    }
  });
}

/** Shorter text is padded with line ends and then cut, so that a kill between the two leaves nothing of the old text. */
function overwrite(descriptor: number, content: Uint8Array): void {
  const padded = Buffer.alloc(Math.max(content.length, fstatSync(descriptor).size), "\n");
  padded.set(content);
  for (let done = 0; done < padded.length; ) done += writeSync(descriptor, padded, done, padded.length - done, done);
  if (padded.length > content.length) ftruncateSync(descriptor, content.length);
}

const isSameFile = (a: Stats, b: Stats): boolean => a.dev === b.dev && a.ino === b.ino;

/** Tells from the first few kilobytes of a file whether it is an earlier report. */
export type ReportTest = (start: string) => boolean;

/** The process's own output, where `path` leads to it as /dev/stdout does. It may be a socket, which cannot be opened. */
function findStandardStream(stats: Stats): NodeJS.WriteStream | undefined {
  // Windows gives pipes and consoles no number.
  const isAt = (descriptor: number): boolean => {
    let isSame = false;
    tryTo(() => (isSame = stats.ino !== 0 && isSameFile(stats, fstatSync(descriptor))));
    return isSame;
  };
  return isAt(1) ? process.stdout : isAt(2) ? process.stderr : undefined;
}

/** Throws unless a report may go to `path`: nothing is there, or an empty file, an earlier report, a pipe or a device. */
export function assertFreeForReport(path: string, isReport: ReportTest): void {
  const stats = statIfExists(path);
  if (!stats || findStandardStream(stats)) return;
  if (stats.isBlockDevice()) throw notAReport(path);
  if (stats.isFile()) withDescriptor(path, "r", (descriptor) => assertReplaceable(path, descriptor, isReport));
}

/** The same for all the report files of one run, of which no two may be one file. */
export function assertFreeForReports(paths: readonly string[], isReport: ReportTest): void {
  const taken = new Set<string>();
  for (const path of paths) {
    assertFreeForReport(path, isReport);
    const stats = statIfExists(path);
    if (stats && (!stats.isFile() || findStandardStream(stats))) continue;
    const identity = stats?.ino ? `${stats.dev}:${stats.ino}` : resolveRealPath(path);
    if (taken.has(identity)) {
      const wording = { en: `Two reports would go to ${path}.`, zh: `有两份报告都将写入 ${path}。` };
      throw new UsageError("bad_usage", wording, {
        hint: { en: "Give each a file of its own.", zh: "请为每份报告各选一个文件。" },
      });
    }
    taken.add(identity);
  }
}

function assertReplaceable(path: string, descriptor: number, isReport: ReportTest): void {
  const start = Buffer.alloc(4096);
  const length = readSync(descriptor, start, 0, start.length, 0);
  if (length > 0 && !isReport(start.toString("utf8", 0, length))) throw notAReport(path);
}

function notAReport(path: string): UsageError {
  const wording = {
    en: `${path} is not a report of skillz's, so no report replaces it.`,
    zh: `${path} 不是 skillz 的报告，因此不会被报告覆盖。`,
  };
  const hint = {
    en: "Give the report a file of its own, or remove this one.",
    zh: "请为报告另选一个文件，或先删除该文件。",
  };
  return new UsageError("destination_foreign", wording, { hint });
}

/** Writes through a link, a pipe or a device. An earlier report is rewritten in place, and so keeps its owner and links. */
export function writeReport(path: string, content: string, isReport: ReportTest): void {
  const stats = statIfExists(path);
  const stream = stats && findStandardStream(stats);
  if (stream) stream.write(content);
  else if (!stats) {
    const real = resolveRealPath(path);
    if (!isFolder(dirname(real))) mkdirSync(dirname(real), { recursive: true });
    writeFileSync(real, content, { flag: "wx" });
  } else if (stats.isFile()) {
    withDescriptor(path, "r+", (descriptor) => {
      assertReplaceable(path, descriptor, isReport);
      overwrite(descriptor, Buffer.from(content));
    });
  } else {
    assertFreeForReport(path, isReport);
    writeFileSync(path, content);
  }
}
