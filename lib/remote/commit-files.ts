// The files below a folder of a commit. Links are followed within the commit's listing, so none ever reaches the disk.
import { posix } from "node:path";
import { assertPath, assertWithinLimits } from "../core/files.ts";
import { type GitEntry, listGitTree, readGitBlobs } from "../core/git-tree.ts";
import { LIMITS } from "../core/limits.ts";
import { neverContent } from "../skill/shipping.ts";
import type { CachedCommit } from "./git-cache.ts";

export interface CommitTree {
  readonly entries: ReadonlyMap<string, GitEntry>;
  /** The names in each folder. The root is "". */
  readonly folders: ReadonlyMap<string, ReadonlySet<string>>;
  readonly linkTargets: ReadonlyMap<string, string>;
}

export async function readCommitTree(cached: CachedCommit): Promise<CommitTree> {
  const listed = await listGitTree(cached, cached.commit);
  const folders = new Map<string, Set<string>>([["", new Set()]]);
  for (const { path } of listed) {
    for (let rest = path, isNew = true; rest !== "" && isNew; ) {
      const cut = rest.lastIndexOf("/");
      const [parent, name] = [rest.slice(0, Math.max(cut, 0)), rest.slice(cut + 1)];
      isNew = !folders.has(parent);
      folders.set(parent, (folders.get(parent) ?? new Set<string>()).add(name));
      rest = parent;
    }
  }
  const linkTargets = new Map<string, string>();
  const links = listed.filter(({ kind, size }) => kind === "link" && size <= LIMITS.pathBytes);
  await readGitBlobs(cached, links, ({ path }, bytes) => linkTargets.set(path, bytes.toString()));
  return { entries: new Map(listed.map((entry) => [entry.path, entry])), folders, linkTargets };
}

export type Unresolved = { readonly failure: "outside" | "broken" };

const MAX_LINKS = 40;
const below = (folder: string, name: string): string => (folder === "" ? name : `${folder}/${name}`);

/** Where a path leads once each link on its way is followed, as the system would do it in a checkout. */
export function resolveInCommit({ entries, folders, linkTargets }: CommitTree, path: string): string | Unresolved {
  const done: string[] = [];
  const waiting = path.split("/").reverse();
  for (let links = 0, name = waiting.pop(); name !== undefined; name = waiting.pop()) {
    if (name === "" || name === ".") continue;
    if (name === "..") {
      if (done.pop() === undefined) return { failure: "outside" };
      continue;
    }
    const place = below(done.join("/"), name);
    const target = linkTargets.get(place);
    if (target === undefined) {
      if (!folders.has(place) && (entries.get(place)?.kind ?? "link") === "link") return { failure: "broken" };
      done.push(name);
    } else if (posix.isAbsolute(target)) return { failure: "outside" };
    else if (++links > MAX_LINKS) return { failure: "broken" };
    else waiting.push(...target.split("/").reverse());
  }
  return done.join("/");
}

export interface CommitFolder {
  /** By their paths in the folder. */
  readonly files: ReadonlyMap<string, GitEntry>;
  /** What is listed, but has no content in the commit. */
  readonly gaps: ReadonlyMap<string, Unresolved["failure"] | "submodule">;
  /** Installed packages and the like, which are not even listed. */
  readonly tooling: readonly string[];
}

/** Throws for a bad path, and as soon as the folder is past a skill's limits, before any content is read. */
export function listCommitFolder(tree: CommitTree, folder: string): CommitFolder {
  const files = new Map<string, GitEntry>();
  const gaps = new Map<string, Unresolved["failure"] | "submodule">();
  const tooling: string[] = [];
  let [bytes, linkedFolders] = [0, 0];

  function visit(real: string, prefix: string, trail: readonly string[]): void {
    for (const name of tree.folders.get(real) ?? []) {
      const [path, place] = [prefix + name, below(real, name)];
      const skipped = neverContent(name);
      if (skipped === "tooling") tooling.push(tree.folders.has(place) ? `${path}/` : path);
      // Litter such as "Icon\r" has names that no skill may hold. A .gitkeep may be needed.
      if (skipped === "tooling" || (skipped === "litter" && !/^\.(?:git)?keep$/i.test(name))) continue;
      assertPath(path);
      const isLink = tree.entries.get(place)?.kind === "link";
      const target = isLink ? resolveInCommit(tree, place) : place;
      const entry = typeof target === "string" ? tree.entries.get(target) : undefined;
      if (typeof target !== "string") gaps.set(path, target.failure);
      else if (entry?.kind === "submodule") gaps.set(path, "submodule");
      else if (entry) {
        files.set(path, entry);
        bytes += entry.size;
      } else if (!isLink) visit(target, `${path}/`, trail);
      else if (![...trail, real].some((visited) => target === "" || `${visited}/`.startsWith(`${target}/`))) {
        assertWithinLimits(++linkedFolders, 0);
        visit(target, `${path}/`, [...trail, real]);
      }
      assertWithinLimits(files.size + gaps.size, bytes);
    }
  }

  visit(folder, "", []);
  return { files, gaps, tooling };
}
