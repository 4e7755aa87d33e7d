// Lays a commit out in a temporary folder, as data: no filter or hook runs, and the repository is only read.
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, parse, posix, resolve } from "node:path";
import { systemCode } from "../../core/errors.ts";
import type { GitRepository } from "../../core/git.ts";
import { type GitEntry, listGitTree, readGitBlobs } from "../../core/git-tree.ts";
import { LIMITS } from "../../core/limits.ts";
import { isWithin, parentsOf, relativePosix } from "../../core/paths.ts";
import { isEntryName } from "../../skill/manifest.ts";
import { CONFIG_FILE } from "../config.ts";
import type { Target } from "../targets.ts";

export interface RevisionCopy {
  /** The real paths that the commit's skills have, or had, in the working tree, each with its entry file's name. */
  readonly skills: ReadonlyMap<string, string>;
  /** Where a real path of the working tree lies in the copy. */
  pathOf(path: string): string;
}

/** Names that this system cannot hold, or holds as one. The working tree lacks those files too. */
const UNWRITABLE = ["EEXIST", "EISDIR", "ENOTDIR", "ENAMETOOLONG", "EINVAL", "ENOENT", "EPERM"];

function writeIfPossible(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!UNWRITABLE.includes(systemCode(error) ?? "")) throw error;
  }
}

/** A name with a backslash or a colon is kept, since lint reports it, so the place is checked and not the spelling. */
function staysInside(top: string, path: string): boolean {
  return !/(?:^|[/\\])(?:\.\.|\.git)(?:[/\\]|$)/i.test(path) && isWithin(top, join(top, path));
}

/**
 * The copy repeats the whole path of the repository, since the names of the folders above a skill take part in its
 * findings. It has the configuration files of today's `targets` in place of its own.
 */
export async function writeRevisionCopy(
  repository: GitRepository & { readonly root: string },
  commit: string,
  scratch: string,
  targets: readonly Target[],
): Promise<RevisionCopy> {
  const { root } = repository;
  const pathOf = (path: string): string => join(scratch, path.slice(parse(path).root.length));
  const top = pathOf(root);
  const entries = (await listGitTree(repository, commit)).filter(
    ({ path }) => staysInside(top, path) && posix.basename(path) !== CONFIG_FILE,
  );
  const entryFiles = entries.map(({ path }) => path).filter((path) => isEntryName(posix.basename(path)));
  const held = new Set([
    ...entryFiles.map(posix.dirname),
    ...targets.map(({ realPath }) => relativePosix(root, realPath)),
  ]);
  // Of a large file outside every skill, lint asks only whether it is there.
  const isRead = ({ path, kind, size }: GitEntry): boolean =>
    kind !== "submodule" &&
    (size <= LIMITS.entryBytes || [path, ...parentsOf(path), "."].some((folder) => held.has(folder)));

  const folders = entries.map(({ path, kind }) => (kind === "submodule" ? path : posix.dirname(path)));
  for (const folder of new Set([".git", ...folders])) {
    writeIfPossible(() => mkdirSync(join(top, folder), { recursive: true }));
  }
  for (const folder of new Set(targets.flatMap(({ config }) => config.folder ?? []))) {
    const file = join(folder, CONFIG_FILE);
    mkdirSync(pathOf(folder), { recursive: true });
    copyFileSync(file, pathOf(file));
  }
  const writeFile = ({ path, executable }: GitEntry, bytes: Uint8Array): void =>
    writeIfPossible(() => writeFileSync(join(top, path), bytes, { flag: "wx", mode: executable ? 0o755 : 0o644 }));
  const links: [path: string, leadsTo: string][] = [];
  await readGitBlobs(repository, entries.filter(isRead), (entry, bytes) => {
    if (entry.kind === "link") links.push([entry.path, bytes.toString()]);
    else writeFile(entry, bytes);
  });
  for (const entry of entries) if (entry.kind === "file" && !isRead(entry)) writeFile(entry, new Uint8Array());
  // Links come last, and never lie below a link, so that nothing is written through one.
  for (const [path, leadsTo] of links) {
    const place = resolve(root, dirname(path), leadsTo);
    const inCopy = !isWithin(root, place) ? place : isAbsolute(leadsTo) ? pathOf(place) : leadsTo;
    if (!leadsTo.includes("\0")) writeIfPossible(() => symlinkSync(inCopy, join(top, path)));
  }
  return { pathOf, skills: new Map(entryFiles.map((path) => [resolve(root, dirname(path)), basename(path)])) };
}
