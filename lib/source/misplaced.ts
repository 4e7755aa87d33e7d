// Skills that were put almost where a host looks: as a lone file, still zipped, or in `skill` for `skills`.

import { basename, dirname, join } from "node:path";
import { listEntries } from "../core/disk.ts";
import type { AnyHostId } from "../hosts/folders.ts";
import { readSmallText } from "../plugins/components.ts";
import { ENTRY_FILE } from "../skill/manifest.ts";
import { hostRoots, type RootBases } from "./host-roots.ts";

export interface MisplacedSkill {
  readonly name: string;
  readonly path: string;
  readonly isArchive: boolean;
  /** Where that file or folder belongs. */
  readonly belongs: string;
}

const LONE_FILE = /^(?!skill\.md$|readme\.md$)([^.].*)\.(md|zip|skill)$/i;

const hasDescription = (path: string): boolean => /^---\s*\n(?:.*\r?\n){0,50}?description:/.test(readSmallText(path));

export function findMisplaced(bases: RootBases, hosts: readonly AnyHostId[]): MisplacedSkill[] {
  const roots = new Map(hostRoots(bases, hosts).map(({ path, source }) => [path, source]));
  // A plain `skills` folder could hold anything.
  roots.delete(join(bases.project, "skills"));
  // pi loads a lone Markdown file in its own folders, and OpenCode takes both spellings.
  return [...roots].flatMap(([root, owner]) => [
    ...findLoneFiles(root).filter(({ isArchive }) => isArchive || owner !== "pi"),
    ...(owner === "opencode" ? [] : findInSingular(root)),
  ]);
}

function findLoneFiles(root: string): MisplacedSkill[] {
  const names = new Set(listEntries(root).map(({ name }) => name));
  return [...names].flatMap((file) => {
    const [, name, extension] = LONE_FILE.exec(file) ?? [];
    const [path, isArchive] = [join(root, file), extension?.toLowerCase() !== "md"];
    if (!name || names.has(name) || !(isArchive || hasDescription(path))) return [];
    return { name, path, isArchive, belongs: isArchive ? join(root, name) : join(root, name, ENTRY_FILE) };
  });
}

function findInSingular(root: string): MisplacedSkill[] {
  const singular = join(dirname(root), basename(root).slice(0, -1));
  return listEntries(singular)
    .filter(({ name }) => hasDescription(join(singular, name, ENTRY_FILE)))
    .map(({ name }) => ({ name, path: join(singular, name), isArchive: false, belongs: join(root, name) }));
}
