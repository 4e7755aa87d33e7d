import {
  chmodSync,
  closeSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { pathBeside, realPath, resolveRealPath, statIfExists } from "../core/disk.ts";
import { SkillzError, UsageError } from "../core/errors.ts";

/** For skillz's own files. Readers see the old content or the new, never a part. A replaced file keeps its mode. */
export function writeAtomic(target: string, content: string | Uint8Array): void {
  mkdirSync(dirname(target), { recursive: true });
  const draft = pathBeside(target);
  try {
    writeFileSync(draft, content, { flag: "wx" });
    const previous = statIfExists(target);
    if (previous) chmodSync(draft, previous.mode);
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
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

/** Changes a user's file, as --fix does. Throws a conflict where it no longer holds `before`. */
export function editFile({ path, newPath, before, after }: FileEdit): void {
  // A link stays a link.
  const real = realPath(path);
  const current = readFileSync(real);
  if (!current.equals(after)) {
    if (!current.equals(before)) {
      throw new SkillzError("conflict", {
        en: `${path} changed while it was being fixed, and is left as it is.`,
        zh: `${path} 在修复期间被改动，因此保持原样。`,
      });
    }
    writeAtomic(real, after);
  }
  if (path === newPath) return;
  // Where letter case is ignored, the new name finds the same file.
  const inTheWay = lstatSync(newPath, { throwIfNoEntry: false });
  if (inTheWay && inTheWay.ino !== lstatSync(path).ino) {
    throw new SkillzError("conflict", { en: `${newPath} exists already.`, zh: `${newPath} 已存在。` });
  }
  renameSync(path, newPath);
}

/** Tells from the first few kilobytes of a file whether it is an earlier report. */
export type ReportTest = (start: string) => boolean;

/** Throws unless a report may go to `path`: nothing is there, or an empty file, an earlier report, a pipe or a device. */
export function assertFreeForReport(path: string, isReport: ReportTest): void {
  const stats = statIfExists(path);
  if (!stats?.isFile() || stats.size === 0) return;
  const [start, descriptor] = [Buffer.alloc(4096), openSync(path, "r")];
  const length = readSync(descriptor, start);
  closeSync(descriptor);
  if (isReport(start.toString("utf8", 0, length))) return;
  throw new UsageError(
    "destination_foreign",
    {
      en: `${path} is not a report of skillz's, so no report replaces it.`,
      zh: `${path} 不是 skillz 的报告，因此不会被报告覆盖。`,
    },
    {
      hint: {
        en: "Give the report a file of its own, or remove this one.",
        zh: "请为报告另选一个文件，或先删除该文件。",
      },
    },
  );
}

/** Writes through a link, a pipe or a device. */
export function writeReport(path: string, content: string, isReport: ReportTest): void {
  assertFreeForReport(path, isReport);
  if (statIfExists(path)?.isFile() === false) writeFileSync(path, content);
  else writeAtomic(resolveRealPath(path), content);
}
