import { closeSync, type Dirent, openSync, readFileSync, readSync, type Stats, statSync } from "node:fs";
import { isAbsolute, sep } from "node:path";
import { listFolder, lstatIfExists, realPath, statIfExists } from "./disk.ts";
import {
  assertPathLength,
  assertWithinLimits,
  CHUNK_BYTES,
  type Files,
  fileOf,
  filesOf,
  type SkillFile,
} from "./files.ts";
import { isWithin } from "./paths.ts";
import { currentReadLog } from "./read-log.ts";
import { unsavedContent } from "./unsaved.ts";

/** A file or folder that `readFolder` has met. Its functions go to the disk once, and reading reuses their answers. */
export interface FolderEntry {
  readonly isFolder: boolean;
  /** Where it really lies, if it is a link or was reached through one. */
  readonly target: string | undefined;
  /** The names in a folder. */
  listNames(): string[];
  /** Whether the folder that lists it also has this name. */
  hasSibling(name: string): boolean;
  /** Undefined for what is no regular file. */
  openFile(): SkillFile | undefined;
}

export interface FolderOptions {
  /** The real folder below which the link at a path may lead. The default is the folder that is read. */
  readonly boundaryOf?: ((path: string) => string) | undefined;
  /** Lifts the limit on bytes, for a caller that takes a few files and never holds them. */
  readonly anySize?: boolean | undefined;
  /** Asked about each entry before it is taken. */
  readonly skip?: (path: string, entry: FolderEntry) => boolean;
}

/** An entry that could not be taken as a file. */
export type UnusableEntry =
  | { readonly kind: "outside-link"; readonly path: string; readonly file: SkillFile | undefined }
  | { readonly kind: "broken-link" | "link-loop" | "special-file" | "non-utf8-name"; readonly path: string };

export interface Folder {
  readonly files: Files;
  readonly unusable: readonly UnusableEntry[];
  /** The real paths that links led to, for those who watch for changes. */
  readonly linkTargets: readonly string[];
}

/** Lists a folder, following links that stay inside the boundary. Contents are read on demand. */
export function readFolder(folder: string, options: FolderOptions = {}): Folder {
  // Real paths are asked for only where a link is met, which few folders have.
  const root = isAbsolute(folder) ? folder : realPath(folder);
  const files: [string, SkillFile][] = [];
  const unusable: UnusableEntry[] = [];
  const linkTargets: string[] = [];

  /** `trail` has the real folder of each link on the way here. */
  function visit(parent: DiskEntry, prefix: string, trail: readonly string[]): void {
    for (const child of parent.list()) {
      const path = prefix + child.name;
      const place = parent.place + sep + child.name;
      if (hasNonUtf8Name(place, child.name)) unusable.push({ kind: "non-utf8-name", path });
      else if (child.isSymbolicLink()) follow(path, place, parent, [...trail, realPath(parent.place)]);
      else {
        const entry = new DiskEntry(place, child.isDirectory(), trail.length > 0 ? place : undefined, parent);
        if (!options.skip?.(path, entry)) take(path, entry, trail);
      }
    }
  }

  function follow(path: string, link: string, parent: DiskEntry, trail: readonly string[]): void {
    // Where a link may lead depends on much else, such as what Git ignores.
    currentReadLog()?.noteUnrepeatable();
    const stats = statIfExists(link);
    const target = stats && realPath(link);
    const entry = new DiskEntry(target ?? link, stats?.isDirectory() ?? false, target, parent);
    if (options.skip?.(path, entry)) return;
    const boundary = options.boundaryOf?.(path) ?? realPath(root);
    if (!target) unusable.push({ kind: "broken-link", path });
    else if (!isWithin(boundary, target)) unusable.push({ kind: "outside-link", path, file: entry.openFile() });
    else if (trail.some((visited) => isWithin(target, visited))) unusable.push({ kind: "link-loop", path });
    else {
      linkTargets.push(target);
      // Links between empty folders can fan out without ever adding a file.
      assertWithinLimits(linkTargets.length, 0);
      take(path, entry, trail);
    }
  }

  function take(path: string, entry: DiskEntry, trail: readonly string[]): void {
    assertPathLength(path);
    const file = entry.openFile();
    if (file) files.push([path, file]);
    else if (entry.isFolder) visit(entry, `${path}/`, trail);
    else unusable.push({ kind: "special-file", path });
    assertWithinLimits(files.length, 0);
  }

  visit(new DiskEntry(root, true, undefined, undefined), "", []);
  return { files: options.anySize ? new Map(files) : filesOf(files), unusable, linkTargets };
}

class DiskEntry implements FolderEntry {
  readonly place: string;
  readonly isFolder: boolean;
  readonly target: string | undefined;
  private readonly parent: DiskEntry | undefined;
  private names: Set<string> | undefined;
  private children: Dirent[] | undefined;
  private file: SkillFile | undefined;

  constructor(place: string, isFolder: boolean, target: string | undefined, parent: DiskEntry | undefined) {
    this.place = place;
    this.isFolder = isFolder;
    this.target = target;
    this.parent = parent;
  }

  list(): Dirent[] {
    this.children ??= listFolder(this.place);
    return this.children;
  }

  listNames(): string[] {
    return this.list().map(({ name }) => name);
  }

  hasSibling(name: string): boolean {
    if (!this.parent) return false;
    this.parent.names ??= new Set(this.parent.listNames());
    return this.parent.names.has(name);
  }

  openFile(): SkillFile | undefined {
    if (this.isFolder || this.file) return this.file;
    const stats = statIfExists(this.place);
    if (stats?.isFile()) this.file = diskFile(this.place, stats);
    return this.file;
  }
}

/**
 * A listing gives U+FFFD for each byte of a name that is not UTF-8, and that spelling leads to no file. Only a path
 * that is a Buffer, as `readdirSync(folder, "buffer")` gives, can reach it.
 */
function hasNonUtf8Name(place: string, name: string): boolean {
  return name.includes("\uFFFD") && !lstatIfExists(place);
}

/** Throws where there is no such file. */
export function diskFile(path: string, stats: Stats = statIfExists(path) ?? statSync(path)): SkillFile {
  const executable = (stats.mode & 0o100) !== 0;
  const unsaved = unsavedContent(path);
  if (unsaved) return fileOf(unsaved, executable);
  return {
    size: stats.size,
    executable,
    read: () => readFileSync(path),
    readChunks: () => readChunks(path),
  };
}

function* readChunks(path: string): Generator<Uint8Array> {
  const descriptor = openSync(path, "r");
  try {
    for (let start = 0; ; start += CHUNK_BYTES) {
      const chunk = readRange(descriptor, start, CHUNK_BYTES);
      yield chunk;
      if (chunk.length < CHUNK_BYTES) return;
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Shorter than `length` only at the file's end. */
export function readRange(descriptor: number, start: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  let filled = 0;
  while (filled < length) {
    const count = readSync(descriptor, bytes, filled, length - filled, start + filled);
    if (count === 0) break;
    filled += count;
  }
  return bytes.subarray(0, filled);
}
