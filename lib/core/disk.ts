import { chmodSync, mkdirSync, realpathSync, renameSync, rmSync, type Stats, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { systemCode } from "./errors.ts";
import { type Files, modeOf } from "./files.ts";

/** Follows links. A path that leads nowhere gives undefined. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (["ENOTDIR", "ELOOP", "ENAMETOOLONG"].includes(systemCode(error) ?? "")) return undefined;
    throw error;
  }
}

export const isFolder = (path: string): boolean => statOf(path)?.isDirectory() ?? false;
export const isFile = (path: string): boolean => statOf(path)?.isFile() ?? false;

/** Resolves the links of a path whose last parts may not exist yet. */
export function realPathOf(path: string): string {
  if (statOf(path) || dirname(path) === path) return realpathSync(path);
  return join(realPathOf(dirname(path)), basename(path));
}

/** `folder`, then each folder above it. */
export function* ancestorsOf(folder: string): Generator<string> {
  for (let current = folder; ; current = dirname(current)) {
    yield current;
    if (dirname(current) === current) return;
  }
}

export const TEMPORARY_SUFFIX = ".skillz-tmp";

/** A fresh hidden name on the same file system as `target`, so that a rename onto it is atomic. */
export function pathBeside(target: string): string {
  return join(dirname(target), `.${process.pid}-${Math.random().toString(36).slice(2)}${TEMPORARY_SUFFIX}`);
}

/** Readers see the old content or the new, never a part. A file that is replaced keeps its mode. */
export function writeAtomic(target: string, content: string | Uint8Array): void {
  mkdirSync(dirname(target), { recursive: true });
  const draft = pathBeside(target);
  try {
    writeFileSync(draft, content, { flag: "wx" });
    const previous = statOf(target);
    if (previous) chmodSync(draft, previous.mode);
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Writes `files` to a new folder beside `target` and hands it to `commit` to rename. What is left is removed. */
export function withDraftFolder<T>(target: string, files: Files, commit: (draft: string) => T): T {
  const draft = pathBeside(target);
  try {
    mkdirSync(draft, { recursive: true });
    for (const [path, file] of files) {
      if (path.includes("/")) mkdirSync(dirname(join(draft, path)), { recursive: true });
      writeFileSync(join(draft, path), file.read(), { mode: modeOf(file), flag: "wx" });
    }
    return commit(draft);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
