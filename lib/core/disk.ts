import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  type StatSyncFn,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { systemCode } from "./errors.ts";
import { type Files, modeOf } from "./files.ts";

/** Follows links. A path that leads nowhere gives undefined. */
export function statOf(path: string, stat: StatSyncFn = statSync): Stats | undefined {
  try {
    return stat(path, { throwIfNoEntry: false });
  } catch (error) {
    if (["ENOTDIR", "ELOOP", "ENAMETOOLONG"].includes(systemCode(error) ?? "")) return undefined;
    throw error;
  }
}

export const isFolder = (path: string): boolean => statOf(path)?.isDirectory() ?? false;
export const isFile = (path: string): boolean => statOf(path)?.isFile() ?? false;

/** What stands at `path` itself, be it a link. */
export function linkStatOf(path: string): Stats | undefined {
  return statOf(path, lstatSync);
}

const MOST_LINKS = 40;

/** Where the system would read or write `path`, whose last parts, or a link's target, may not exist yet. */
export function realPathOf(path: string): string {
  let links = 0;
  return (function follow(current: string): string {
    // Only the native call, and a path left as written, take `link/..` as the system does.
    if (statOf(current) || dirname(current) === current) return realpathSync.native(current);
    const place = join(follow(dirname(current)), basename(current));
    if (!linkStatOf(place)?.isSymbolicLink() || ++links > MOST_LINKS) return place;
    const target = readlinkSync(place);
    return follow(isAbsolute(target) ? target : dirname(place) + sep + target);
  })(path);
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
    // The draft's name would mean nothing to the user.
    throw Object.assign(error as Error, { path: target });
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
