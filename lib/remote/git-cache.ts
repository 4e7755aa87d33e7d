// Fetches one commit of a repository into the cache.
//
// Each commit gets a bare repository of its own, which is filled under a temporary name, renamed, and never changed.
// So runs need no lock, a kill leaves nothing half done under a real name, and a cached commit needs no network.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { statIfExists, TEMPORARY_SUFFIX } from "../core/disk.ts";
import { sha256 } from "../core/files.ts";
import { type GitOptions, type GitRepository, gitFailure, resolveCommit, runGit } from "../core/git.ts";
import { cacheFolder } from "../core/platform.ts";
import { moveIfFree, tryTo } from "../place/system.ts";
import { isCommitId, isRefName, publicUrl, sourceIdentity } from "./address.ts";
import { fetchFailure, noSuchRef } from "./failures.ts";

export interface CachedCommit extends GitRepository {
  readonly commit: string;
}

const folderFor = (url: string, { env }: GitOptions): string =>
  join(cacheFolder(env), "git", sha256(sourceIdentity(url)).slice(0, 32));

/** The commit that `ref` names now, or the head of the default branch. */
export async function fetchCommit(url: string, ref: string | undefined, options: GitOptions): Promise<CachedCommit> {
  const folder = folderFor(url, options);
  mkdirSync(folder, { recursive: true });
  const cached = readdirSync(folder).filter(isCommitId);
  let commit = ref !== undefined && isCommitId(ref.toLowerCase()) ? ref.toLowerCase() : undefined;
  // Asking first costs a connection, which only pays where the answer may be in the cache.
  if (commit === undefined && cached.length > 0) commit = commitOf(await listRefs(url, options), ref ?? "HEAD");
  if (commit === undefined || !cached.includes(commit)) commit = await download(url, ref, folder, options);
  const [gitDir, now] = [join(folder, commit), new Date()];
  tryTo(() => utimesSync(gitDir, now, now));
  return { ...options, gitDir, commit };
}

/** It is renamed first, so that no run meets half of it. */
export function forgetCommit({ gitDir }: Pick<CachedCommit, "gitDir">): void {
  const aside = `${gitDir}-${process.pid}${TEMPORARY_SUFFIX}`;
  tryTo(() => moveIfFree(gitDir, aside));
  rmSync(aside, { recursive: true, force: true });
}

/** Splits `feature/x/skills/pdf` at the end of the longest branch or tag that it starts with. */
export async function splitRefAndPath(
  url: string,
  refAndPath: string,
  options: GitOptions,
): Promise<{ ref: string; path: string | undefined }> {
  const parts = refAndPath.split("/");
  const refs = parts.length > 1 && !isCommitId(parts[0] ?? "") ? await listRefs(url, options) : new Map();
  const length =
    1 +
    Math.max(
      0,
      parts.findLastIndex((_, last) => commitOf(refs, parts.slice(0, last + 1).join("/"))),
    );
  const ref = parts.slice(0, length).join("/");
  if (!isRefName(ref)) throw noSuchRef(url, ref);
  return { ref, path: parts.slice(length).join("/") || undefined };
}

async function listRefs(url: string, options: GitOptions): Promise<Map<string, string>> {
  const cwd = folderFor(url, options);
  mkdirSync(cwd, { recursive: true });
  // Named as the repository, which it is not, so that git takes no settings from one around it.
  const result = await runGit(["ls-remote", "--", url], { ...options, cwd, gitDir: cwd });
  if (result.code !== 0) throw fetchFailure(url, result);
  return new Map(result.stdout.split("\n").map((line) => line.split("\t").reverse() as [string, string]));
}

/** In git's own order. `^{}` marks the commit behind an annotated tag. */
function commitOf(refs: ReadonlyMap<string, string>, ref: string): string | undefined {
  const names = ["", "refs/", "refs/tags/", "refs/heads/"].flatMap((start) => [`${start}${ref}^{}`, start + ref]);
  return names.map((name) => refs.get(name)).find(Boolean);
}

async function download(url: string, ref: string | undefined, folder: string, options: GitOptions): Promise<string> {
  removeUnused(folder);
  const draft = mkdtempSync(join(folder, `${TEMPORARY_SUFFIX}-`));
  const repository = { ...options, gitDir: draft, cwd: draft };
  const fetchRefs = (flags: readonly string[], refspecs: readonly string[]) =>
    runGit(
      ["fetch", "--quiet", "--keep", "--no-tags", "--no-recurse-submodules", ...flags, "--", url, ...refspecs],
      repository,
    );
  try {
    const made = await runGit(["init", "--quiet", "--bare", "--template="], repository);
    if (made.code !== 0) throw gitFailure(made);
    const wanted = ref ?? "HEAD";
    let revision = "FETCH_HEAD";
    let result = await fetchRefs(["--depth=1"], [wanted]);
    // A server of static files cannot cut the history.
    if (/does not support shallow/.test(result.stderr)) result = await fetchRefs([], [wanted]);
    // No server takes a shortened id, and some no id at all. The history has to be searched for it.
    if (result.code !== 0 && /^[\da-f]{4,40}$/i.test(wanted) && NO_SUCH_REF.test(result.stderr)) {
      result = await fetchRefs([], ["+refs/heads/*:refs/all/heads/*", "+refs/tags/*:refs/all/tags/*"]);
      revision = wanted;
    }
    if (result.code !== 0) throw NO_SUCH_REF.test(result.stderr) ? noSuchRef(url, ref) : fetchFailure(url, result);
    const commit = await resolveCommit(repository, revision);
    if (commit === undefined) throw noSuchRef(publicUrl(url), ref);
    // It holds the URL as typed.
    rmSync(join(draft, "FETCH_HEAD"), { force: true });
    // Where another run was quicker, its copy is as good.
    if (!existsSync(join(folder, commit))) moveIfFree(draft, join(folder, commit));
    return commit;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

const NO_SUCH_REF = /couldn't find remote ref|not our ref|unadvertised object|no such remote ref/i;
const DAY_MS = 24 * 60 * 60 * 1000;
const KEPT_COMMITS = 5;
const KEPT_DAYS = 30;

/** Drafts that killed runs have left, and commits that are neither among the last few used nor used of late. */
function removeUnused(folder: string): void {
  const found = readdirSync(folder).map((name) => {
    const path = join(folder, name);
    return { name, path, days: (Date.now() - (statIfExists(path)?.mtimeMs ?? Date.now())) / DAY_MS };
  });
  // No fetch that is still running is a day old.
  for (const { name, path, days } of found) {
    if (name.includes(TEMPORARY_SUFFIX) && days > 1) tryTo(() => rmSync(path, { recursive: true, force: true }));
  }
  const commits = found.filter(({ name }) => isCommitId(name)).sort((a, b) => a.days - b.days);
  for (const { path, days } of commits.slice(KEPT_COMMITS)) {
    if (days > KEPT_DAYS) tryTo(() => forgetCommit({ gitDir: path }));
  }
}
