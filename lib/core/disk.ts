import {
  type Dirent,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type StatSyncFn,
  type Stats,
  statSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { systemCode } from "./errors.ts";
import { compareText } from "./paths.ts";
import { currentReadLog } from "./read-log.ts";

/** Follows links. A path that leads nowhere gives undefined. */
export function statIfExists(path: string, stat: StatSyncFn = statSync): Stats | undefined {
  const log = currentReadLog();
  let stats: Stats | undefined;
  try {
    stats = stat(path, { throwIfNoEntry: false });
  } catch (error) {
    if (!["ENOTDIR", "ELOOP", "ENAMETOOLONG"].includes(systemCode(error) ?? "")) {
      log?.noteUnrepeatable();
      throw error;
    }
  }
  log?.noteStats("stat", path, stats);
  return stats;
}

export function listFolder(path: string): Dirent[] {
  const log = currentReadLog();
  try {
    const entries = readdirSync(path, { withFileTypes: true });
    log?.noteListing(path, entries);
    return entries;
  } catch (error) {
    if (systemCode(error) === "ENOENT") log?.noteStats("stat", path, undefined);
    else log?.noteUnrepeatable();
    throw error;
  }
}

/** In name order. A folder that is absent or may not be listed is empty. */
export function listEntries(folder: string): Dirent[] {
  try {
    return listFolder(folder).sort((a, b) => compareText(a.name, b.name));
  } catch {
    return [];
  }
}

export const isFolder = (path: string): boolean => statIfExists(path)?.isDirectory() ?? false;
export const isFile = (path: string): boolean => statIfExists(path)?.isFile() ?? false;

/** As UTF-8, without a byte order mark. A read log learns of the file only from a stat, such as that of `isFile`. */
export const readTextFile = (path: string): string => new TextDecoder().decode(readFileSync(path));

/** A path that leads to no file gives an empty text. */
export const readTextIfExists = (path: string): string => (isFile(path) ? readTextFile(path) : "");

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
