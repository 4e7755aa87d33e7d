import { type Dirent, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { lstatIfExists, TEMPORARY_SUFFIX } from "../core/disk.ts";
import { MAX_WHOLE_BYTES, sha256 } from "../core/files.ts";
import { compareText, parentsOf } from "../core/paths.ts";
import { hashDiskFile } from "./content.ts";
import { bytesAsText, textAsBytes, withLineEnds } from "./line-endings.ts";
import type { WrittenFile } from "./receipt.ts";

export interface FileDifference {
  readonly kind: "edited" | "added" | "removed";
  readonly path: string;
}

/** How a folder differs from the files that are expected in it. Follows no link. */
export function compareFolder(folder: string, expected: readonly WrittenFile[], holds = holdsFile): FileDifference[] {
  const unseen = new Map(expected.map((file) => [file.path, file]));
  const knownFolders = new Set(expected.flatMap(({ path }) => parentsOf(path)));
  const differences: FileDifference[] = [];

  function visit(prefix: string): void {
    for (const entry of readdirSync(join(folder, prefix), { withFileTypes: true })) {
      const path = prefix + entry.name;
      const file = unseen.get(path);
      unseen.delete(path);
      if (file) {
        if (!holds(join(folder, path), file)) differences.push({ kind: "edited", path });
      } else if (entry.isDirectory() && knownFolders.has(path)) visit(`${path}/`);
      else if (!isResidue(join(folder, path), entry)) {
        differences.push({ kind: "added", path: entry.isDirectory() ? `${path}/` : path });
      }
    }
  }

  visit("");
  for (const path of unseen.keys()) differences.push({ kind: "removed", path });
  return differences.sort((a, b) => compareText(a.path, b.path));
}

/** What an earlier release left in a folder when it was killed while filling it. */
const EARLIER_DRAFT = /^\.\d+-[a-z\d]+\.skillz-tmp$/;

/** What running a skill, looking at its folder or writing into it leaves there. An editor's swap file is somebody's work. */
function isResidue(path: string, entry: Dirent): boolean {
  if (EARLIER_DRAFT.test(entry.name)) return true;
  if (entry.isFile()) return entry.name === ".DS_Store" || entry.name === "Thumbs.db";
  if (!entry.isDirectory()) return false;
  if (entry.name === `.lock${TEMPORARY_SUFFIX}`) return !readdirSync(path).some((name) => name.includes(".work-"));
  if (entry.name !== "__pycache__") return false;
  return readdirSync(path, { withFileTypes: true }).every((inner) => inner.isFile() && /\.py[co]$/.test(inner.name));
}

export const isExecutable = (mode: number): boolean => (mode & 0o100) !== 0;

/** Windows has no execute bit to keep. */
export const sameExecutable = (a: boolean, b: boolean): boolean => a === b || process.platform === "win32";

export function holdsFile(path: string, file: WrittenFile): boolean {
  const stats = lstatSync(path);
  return (
    stats.isFile() && sameExecutable(isExecutable(stats.mode), file.executable) && hashDiskFile(path) === file.sha256
  );
}

/** As `holdsFile`, but also where a checkout by Git has only changed the file's line ends. */
export function holdsUneditedFile(path: string, file: WrittenFile): boolean {
  if (holdsFile(path, file)) return true;
  const stats = lstatSync(path);
  if (!stats.isFile() || stats.size > MAX_WHOLE_BYTES || !sameExecutable(isExecutable(stats.mode), file.executable))
    return false;
  const text = bytesAsText(readFileSync(path));
  const ends = ["\n", "\r\n"] as const;
  return text !== undefined && ends.some((end) => sha256(textAsBytes(withLineEnds(text, end))) === file.sha256);
}

/** Undefined unless a real file is there, in real folders: what lies behind a link is not the folder's. */
export function readFileState(folder: string, path: string): WrittenFile | undefined {
  const stats = lstatIfExists(join(folder, path));
  if (!stats?.isFile() || parentsOf(path).some((parent) => !lstatIfExists(join(folder, parent))?.isDirectory())) {
    return undefined;
  }
  return { path, sha256: hashDiskFile(join(folder, path)), executable: isExecutable(stats.mode) };
}
