import { readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { isAbsolute, sep } from "node:path";
import { realPath, statIfExists } from "./disk.ts";
import { assertWithinLimits, type Files, filesOf, type SkillFile } from "./files.ts";
import { isWithin } from "./paths.ts";

export interface FolderOptions {
  /** Links may lead anywhere below this folder. The default is the folder that is read. */
  readonly boundary?: string | undefined;
  /** Asked about each entry before it is opened. `target` is where a link leads. */
  readonly skip?: (path: string, entry: { isFolder: boolean; target?: string | undefined }) => boolean;
}

/** An entry that could not be taken as a file. */
export type UnusableEntry =
  | { readonly kind: "outside-link"; readonly path: string; readonly file: SkillFile | undefined }
  | { readonly kind: "broken-link" | "link-loop" | "special-file"; readonly path: string };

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
  let boundary: string | undefined;
  const entries: [string, SkillFile][] = [];
  const unusable: UnusableEntry[] = [];
  const linkTargets: string[] = [];
  let linksFollowed = 0;

  /** `trail` has the real folder of each link on the way here. */
  function visit(current: string, prefix: string, trail: readonly string[]): void {
    for (const entry of readdirSync(current, { withFileTypes: true })) {
      const path = prefix + entry.name;
      const place = current + sep + entry.name;
      if (entry.isSymbolicLink()) follow(path, place, [...trail, realPath(current)]);
      else if (!options.skip?.(path, { isFolder: entry.isDirectory() })) {
        if (entry.isDirectory()) visit(place, `${path}/`, trail);
        else take(path, place, statSync(place));
      }
    }
  }

  function follow(path: string, link: string, trail: readonly string[]): void {
    const stats = statIfExists(link);
    const target = stats && realPath(link);
    if (options.skip?.(path, { isFolder: stats?.isDirectory() ?? false, target })) return;
    boundary ??= realPath(options.boundary ?? root);
    if (!stats || !target) unusable.push({ kind: "broken-link", path });
    else if (!isWithin(boundary, target)) {
      unusable.push({ kind: "outside-link", path, file: stats.isFile() ? diskFile(target, stats) : undefined });
    } else if (trail.some((visited) => isWithin(target, visited))) unusable.push({ kind: "link-loop", path });
    else {
      // Links between empty folders can fan out without ever adding a file.
      assertWithinLimits(++linksFollowed, 0);
      linkTargets.push(target);
      if (stats.isDirectory()) visit(target, `${path}/`, trail);
      else take(path, target, stats);
    }
  }

  function take(path: string, place: string, stats: Stats): void {
    if (stats.isFile()) assertWithinLimits(entries.push([path, diskFile(place, stats)]), 0);
    else unusable.push({ kind: "special-file", path });
  }

  visit(root, "", []);
  return { files: filesOf(entries), unusable, linkTargets };
}

export function diskFile(path: string, stats: Stats = statSync(path)): SkillFile {
  return { size: stats.size, executable: (stats.mode & 0o100) !== 0, read: () => readFileSync(path) };
}
