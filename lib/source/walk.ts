import { type Dirent, readdirSync } from "node:fs";
import { basename, dirname, sep } from "node:path";
import { isFile, isFolder, realPath } from "../core/disk.ts";
import { compareText, isWithin } from "../core/paths.ts";
import { receiptPath } from "../place/receipt.ts";
import { isEntryName } from "../skill/manifest.ts";
import { neverContent } from "../skill/shipping.ts";

export interface Place {
  /** With links as the user named them. */
  readonly path: string;
  readonly real: string;
  /** What it holds, where the walk has listed it. */
  readonly names?: readonly string[] | undefined;
}

/**
 * The skills at or below a folder, each once, in path order. What lies inside a skill is that skill's content.
 * A folder that cannot be listed is given too, so that opening it reports the cause.
 */
export function findSkillFolders(root: string): Place[] {
  const start = { path: root, real: realPath(root) };
  const found: Place[] = [];
  const visited = new Set<string>();
  const links: string[] = [];

  function visit({ path, real }: Place): void {
    if (visited.has(real)) return;
    visited.add(real);
    const entries = list(path);
    if (!entries || entries.some((entry) => isEntryName(entry.name) && !entry.isDirectory())) {
      found.push({ path, real, names: entries?.map(({ name }) => name) });
      return;
    }
    for (const entry of entries.sort((a, b) => compareText(a.name, b.name))) {
      if (entry.isFile() || neverContent(entry.name)) continue;
      if (entry.isDirectory()) visit({ path: below(path, entry.name), real: below(real, entry.name) });
      else if (entry.isSymbolicLink()) links.push(below(path, entry.name));
    }
  }

  visit(start);
  // Links wait for the real folders, so that a skill with an alias is met under its own name.
  for (const path of links) {
    const real = folderBehind(path);
    if (real && !isWithin(real, start.real)) visit({ path, real });
  }
  return withoutOwnCopies(found, start).sort((a, b) => compareText(a.path + sep, b.path + sep));
}

/** What a build or an install wrote must not stand beside its source, nor in for it. */
function withoutOwnCopies(found: readonly Place[], start: Place): Place[] {
  const counts = new Map<string, number>();
  for (const { real } of found) counts.set(basename(real), (counts.get(basename(real)) ?? 0) + 1);
  const isInDist = ({ real }: Place): boolean =>
    basename(dirname(real)) === "dist" && !isWithin(dirname(real), start.real);
  const suspects = found.filter((place) => counts.get(basename(place.real)) !== 1 || isInDist(place));
  const copies = new Set(suspects.filter(({ real }) => isFile(receiptPath(real))));
  const originals = new Set(suspects.filter((place) => !copies.has(place)).map(({ real }) => basename(real)));
  return found.filter((place) => !copies.has(place) || !(originals.has(basename(place.real)) || isInDist(place)));
}

const below = (folder: string, name: string): string => (folder.endsWith(sep) ? folder : folder + sep) + name;

function list(folder: string): Dirent[] | undefined {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return undefined;
  }
}

function folderBehind(link: string): string | undefined {
  try {
    return isFolder(link) ? realPath(link) : undefined;
  } catch {
    // Where the link leads may not be looked at, so nothing says that it is a skill.
    return undefined;
  }
}
