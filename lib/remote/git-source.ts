// A commit as a source of skills. What is needed of it is written to a scratch folder, where the one walker and the
// one `open` read it. Its configuration is never among that.
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import type { Diagnostic } from "../core/diagnostic.ts";
import { SkillzError, toSkillzError, UsageError } from "../core/errors.ts";
import { fileOf, MAX_WHOLE_BYTES, type SkillFile, textOf } from "../core/files.ts";
import type { GitOptions } from "../core/git.ts";
import { type GitEntry, readGitBlobs } from "../core/git-tree.ts";
import { LIMITS } from "../core/limits.ts";
import type { Message } from "../core/locale.ts";
import { compareText, pathProblem } from "../core/paths.ts";
import { isEntryName } from "../skill/manifest.ts";
import { BUNDLE_FILE, BUNDLE_SOURCE } from "../skill/shipping.ts";
import { searchFolder } from "../source/folder-search.ts";
import { openTarget } from "../source/open.ts";
import { PUBLISHED_FOLDER, publishedRecordName } from "../source/published-record.ts";
import type { SkippedSkill } from "../source/targets.ts";
import { SKILLS_FOLDER } from "../source/workspace.ts";
import { publicUrl, type RemoteAddress, sourceIdentity } from "./address.ts";
import {
  type CommitFolder,
  type CommitTree,
  listCommitFolder,
  readCommitTree,
  resolveInCommit,
} from "./commit-files.ts";
import { type CachedCommit, fetchCommit, forgetCommit, splitRefAndPath } from "./git-cache.ts";
import type { FetchedSkill, Offer, OfferedSkill, RemoteSource } from "./source.ts";

interface OpenCommit {
  readonly url: string;
  readonly cached: CachedCommit;
  readonly tree: CommitTree;
  readonly scratch: string;
}

export async function openGitSource(
  address: RemoteAddress,
  scratch: string,
  options: GitOptions,
): Promise<RemoteSource> {
  const { ref, path } =
    address.refAndPath === undefined ? address : await splitRefAndPath(address.url, address.refAndPath, options);
  let cached = await fetchCommit(address.url, ref, options);
  const tree = await readCommitTree(cached).catch(async (error: unknown) => {
    if (toSkillzError(error).code !== "git_failed") throw error;
    forgetCommit(cached);
    cached = await fetchCommit(address.url, ref, options);
    return readCommitTree(cached);
  });
  const open = { url: publicUrl(address.url), cached, tree, scratch };
  return {
    url: open.url,
    ref,
    commit: cached.commit,
    readOffer: () => readOffer(open, path ?? "."),
    fetchSkills: (paths) => fetchSkills(open, paths),
  };
}

/** A skill with no name of its own is called after its folder, and at the root after the repository. */
function folderName({ url }: OpenCommit, path: string): string {
  const name = posix.basename(path === "." ? sourceIdentity(url) : path);
  return pathProblem(name) ? "skill" : name;
}

function findFolder({ tree, url, cached }: OpenCommit, path: string): string {
  const folder = resolveInCommit(tree, path);
  if (typeof folder === "string" && tree.folders.has(folder)) return folder;
  const submodule = [...tree.entries.values()].find(
    (entry) => entry.kind === "submodule" && `${path}/`.startsWith(`${entry.path}/`),
  );
  const commit = cached.commit.slice(0, 7);
  throw new UsageError(
    "no_skill",
    { en: `${url} has no folder ${path} at ${commit}.`, zh: `${url} 在提交 ${commit} 中没有文件夹 ${path}。` },
    { hint: submodule && submoduleNote(submodule.path) },
  );
}

function writeScratchFile(path: string, bytes: Uint8Array | string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes, { flag: "wx" });
}

/** Only the SKILL.md files are written for this, so choosing one skill of thousands stays cheap. */
async function readOffer(open: OpenCommit, start: string): Promise<Offer> {
  const { tree, cached } = open;
  const folder = findFolder(open, start);
  const prefix = folder && `${folder}/`;
  const root = join(mkdtempSync(join(open.scratch, "offer-")), folderName(open, folder || "."));
  mkdirSync(root);
  const inside = [...tree.entries.values()].filter(({ path }) => path.startsWith(prefix));
  const readable: (GitEntry & { readonly place: string })[] = [];
  const taken = new Set<string>();
  for (const { path } of inside) {
    if (!isEntryName(posix.basename(path)) || pathProblem(path) || path.length > LIMITS.pathBytes) continue;
    // Where the disk ignores letter case these would be one file. Skipping the second everywhere gives one result.
    if (taken.has(path.toLowerCase())) continue;
    taken.add(path.toLowerCase());
    const target = resolveInCommit(tree, path);
    const entry = typeof target === "string" ? tree.entries.get(target) : undefined;
    const place = join(root, path.slice(prefix.length));
    if (entry?.kind === "file" && entry.size <= LIMITS.entryBytes) readable.push({ ...entry, place });
    // It is offered all the same, and opening it says what is wrong.
    else writeScratchFile(place, "");
  }
  await readGitBlobs(cached, readable, ({ place }, bytes) => writeScratchFile(place, bytes));

  const openEntry = ({ path }: { path: string }) => openTarget({ kind: "folder", path }, { files: "entry" });
  const found: OfferedSkill[] = [];
  const skipped: SkippedSkill[] = [];
  for (const met of searchFolder(root, { nested: false, isWorkspace: false, open: openEntry })) {
    const path = posix.join(folder, ...met.folder.route);
    if (met.skipped) skipped.push({ path, reason: met.skipped });
    else {
      const { name, manifest } = openEntry(met.folder);
      found.push({ name, description: manifest?.description, path });
    }
  }
  const skills = withoutCopies(found, tree);
  const offered = new Set(skills);
  for (const skill of found) {
    if (!offered.has(skill))
      skipped.push({ path: skill.path, reason: rank(skill) < SOURCE_RANK ? "namesake" : "copy" });
  }
  return { skills, skipped, submodules: inside.filter(({ kind }) => kind === "submodule").map(({ path }) => path) };
}

const isHidden = (path: string): boolean => /(?:^|\/)\.[^/]/.test(path);
const SOURCE_RANK = 2;

/** Of several skills with one name, one in skills/ wins, and one in a workspace's sources or an agent's folder loses. */
function rank({ path }: OfferedSkill): number {
  if (path.startsWith(`${PUBLISHED_FOLDER}/`)) return 0;
  if (isHidden(path)) return SOURCE_RANK + 1;
  return path.startsWith(`${SKILLS_FOLDER}/`) ? SOURCE_RANK : 1;
}

/** Two that rank alike and differ are both offered. Skills that the repository itself installed are not its own. */
function withoutCopies(found: readonly OfferedSkill[], tree: CommitTree): OfferedSkill[] {
  const own = found.filter(
    ({ path }) => !(isHidden(path) && tree.entries.has(`${posix.dirname(path)}/.${posix.basename(path)}.skillz.json`)),
  );
  const depth = ({ path }: OfferedSkill): number => path.split("/").length;
  const contents = ({ path }: OfferedSkill): string => {
    try {
      return JSON.stringify([...listCommitFolder(tree, path).files].map(([file, { id }]) => [file, id]));
    } catch {
      return path;
    }
  };
  const byName = Map.groupBy(own.length > 0 ? own : found, ({ name }) => name);
  const kept = [...byName.values()].flatMap((group) => {
    const [best, ...others] = group.sort((a, b) => rank(a) - rank(b) || depth(a) - depth(b));
    if (!best || others.length === 0) return group;
    const rivals = isHidden(best.path) ? [best] : group.filter((skill) => rank(skill) === rank(best));
    return [...Map.groupBy(rivals, contents).values()].flatMap((alike) => alike[0] ?? []);
  });
  return kept.sort((a, b) => compareText(a.name, b.name));
}

async function fetchSkills(
  open: OpenCommit,
  paths: readonly string[],
): Promise<(path: string) => Promise<FetchedSkill>> {
  const parent = mkdtempSync(join(open.scratch, "skills-"));
  const written = new Map<string, { readonly folder: string; readonly listed: CommitFolder }>();
  const failures = new Map<string, unknown>();
  const wanted: (GitEntry & { readonly skill: string; readonly place: string })[] = [];
  for (const [index, skill] of [...new Set(paths)].entries()) {
    try {
      const listed = listCommitFolder(open.tree, findFolder(open, skill));
      const folder = join(parent, String(index), folderName(open, skill));
      // An empty file stands for each gap, so that the one policy says whether it would have shipped.
      for (const path of listed.gaps.keys()) writeScratchFile(join(folder, path), "");
      for (const [path, entry] of listed.files) wanted.push({ ...entry, skill, place: join(folder, path) });
      written.set(skill, { folder, listed });
    } catch (error) {
      failures.set(skill, error);
    }
  }
  await readGitBlobs(open.cached, wanted, ({ skill, place }, bytes) => {
    try {
      writeScratchFile(place, bytes);
    } catch (error) {
      failures.set(skill, error);
    }
  });
  return async (path) => {
    const skill = written.get(path);
    if (!skill || failures.has(path)) throw failures.get(path);
    return openWritten(open.tree, path, skill.folder, skill.listed);
  };
}

const EVERYTHING = { build: { include: ["**"], exclude: [] } };

function openWritten(tree: CommitTree, path: string, folder: string, listed: CommitFolder): FetchedSkill {
  // A published skill was staged by its author. One with a src/main.ts of its own kind needs its sources.
  const isPublished = tree.entries.has(posix.join(posix.dirname(path), publishedRecordName(posix.basename(path))));
  const config = isPublished || listed.files.has(BUNDLE_SOURCE) ? EVERYTHING : undefined;
  const opened = openTarget({ kind: "folder", path: folder, config });
  if (opened.hasBundle && !opened.files.has(BUNDLE_FILE) && opened.manifest?.text.includes(BUNDLE_FILE))
    throw notBuilt(path);

  const files = new Map<string, SkillFile>();
  const problems = [...opened.problems];
  const notes: Message[] = [];
  const isSmall = [...opened.files.values()].reduce((sum, { size }) => sum + size, 0) <= MAX_WHOLE_BYTES;
  for (const [name, onDisk] of opened.files) {
    // Each file is searched for keys, linted, hashed and written twice, and one read serves all of that.
    const file = isSmall ? { ...onDisk, ...fileOf(onDisk.read()) } : onDisk;
    const gap = listed.gaps.get(name);
    if (gap === "submodule") notes.push(submoduleNote(name));
    else if (gap) problems.push(linkProblem(name, gap));
    // The commit's mode, since not every disk keeps one.
    else files.set(name, { ...file, executable: listed.files.get(name)?.executable ?? false });
    if (isLfsPointer(file)) notes.push(lfsNote(name));
  }
  const leftOut = [...opened.leftOut, ...listed.tooling.map((name) => ({ path: name, reason: "tooling" as const }))];
  return { skill: { ...opened, files, problems, leftOut, hasBundle: false, bundleSource: undefined }, notes };
}

/** A pointer has a version, a hash and a size, which fixes its length within a few bytes. */
const isLfsPointer = (file: SkillFile): boolean =>
  file.size > 120 && file.size < 150 && textOf(file).startsWith("version https://git-lfs.github.com/spec/");

const lfsNote = (path: string): Message => ({
  en: `${path} is only a Git LFS pointer: its content is not fetched.`,
  zh: `${path} 只是 Git LFS 指针，其实际内容不会被获取。`,
});

export const submoduleNote = (path: string): Message => ({
  en: `${path} is a submodule, which is not fetched.`,
  zh: `${path} 是子模块，不会被获取。`,
});

function linkProblem(file: string, gap: "outside" | "broken"): Diagnostic {
  return {
    rule: gap === "outside" ? "symlink-outside" : "symlink-broken",
    severity: "error",
    file,
    message:
      gap === "outside"
        ? { en: `${file} is a link that leaves the repository.`, zh: `${file} 是指向仓库之外的链接。` }
        : { en: `${file} is a link to nothing in the repository.`, zh: `${file} 是链接，但仓库中没有它指向的内容。` },
  };
}

function notBuilt(path: string): SkillzError {
  return new SkillzError(
    "not_shippable",
    {
      en: `${path} is not built: it has ${BUNDLE_SOURCE}, but not the ${BUNDLE_FILE} that it runs.`,
      zh: `${path} 尚未构建：其中有 ${BUNDLE_SOURCE}，却没有它要运行的 ${BUNDLE_FILE}。`,
    },
    {
      hint: {
        en: "Ask its author to run skillz publish. Or clone it, install its packages, and install that folder.",
        zh: "请让作者运行 skillz publish；或克隆仓库、安装依赖后，再安装该文件夹。",
      },
    },
  );
}
