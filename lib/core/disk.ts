import {
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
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
export function statIfExists(path: string, stat: StatSyncFn = statSync): Stats | undefined {
  try {
    return stat(path, { throwIfNoEntry: false });
  } catch (error) {
    if (["ENOTDIR", "ELOOP", "ENAMETOOLONG"].includes(systemCode(error) ?? "")) return undefined;
    throw error;
  }
}

export const isFolder = (path: string): boolean => statIfExists(path)?.isDirectory() ?? false;
export const isFile = (path: string): boolean => statIfExists(path)?.isFile() ?? false;

/** What stands at `path` itself, be it a link. */
export function lstatIfExists(path: string): Stats | undefined {
  return statIfExists(path, lstatSync);
}

/**
 * The path of something that exists, with every link resolved. Real paths are made only here, so that they compare
 * equal: on Windows, Node's other call keeps short names such as RUNNER~1, and this one expands them.
 */
export const realPath = (path: string): string => realpathSync.native(path);

const MAX_LINKS = 40;

/** Where the system would read or write `path`, whose last parts, or a link's target, may not exist yet. */
export function resolveRealPath(path: string): string {
  let links = 0;
  return (function follow(current: string): string {
    // Only the native call, and a path left as written, take `link/..` as the system does.
    if (statIfExists(current) || dirname(current) === current) return realPath(current);
    const place = join(follow(dirname(current)), basename(current));
    if (!lstatIfExists(place)?.isSymbolicLink() || ++links > MAX_LINKS) return place;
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
