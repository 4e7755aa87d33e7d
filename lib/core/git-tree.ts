// Reads a commit as data. Nothing is checked out, so no hook, filter, attribute or submodule acts.
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { SkillzError } from "./errors.ts";
import { readRange } from "./folder.ts";
import { type GitRepository, gitEnvironment, gitFailure, runGit } from "./git.ts";
import { LIMITS } from "./limits.ts";
import { runProcess } from "./process.ts";
import { withScratch } from "./scratch.ts";

export interface GitEntry {
  /** From the repository's root, as the commit has it. Check it with `pathProblem` before it reaches the disk. */
  readonly path: string;
  /** A link's content is its target. A submodule has none. */
  readonly kind: "file" | "link" | "submodule";
  readonly executable: boolean;
  readonly id: string;
  readonly size: number;
}

const ENTRY = /^(\d+) \w+ (\w+) +(\d+|-)\t(.*)$/s;
const KINDS: Readonly<Record<string, GitEntry["kind"]>> = { 120000: "link", 160000: "submodule" };

/** Everything in a commit, or at and below some of its paths. `commit` is an id, as `resolveCommit` gives it. */
export async function listGitTree(
  repository: GitRepository,
  commit: string,
  paths: readonly string[] = [],
): Promise<GitEntry[]> {
  const args = ["ls-tree", "-r", "-l", "-z", "--full-tree", "--", commit, ...paths];
  const result = await runGit(args, { ...repository, mayPrompt: false, cwd: repository.gitDir });
  if (result.stopped === "output") {
    throw new SkillzError("limit_exceeded", {
      en: "The list of the commit's files is over the limit of 64 MiB.",
      zh: "该提交的文件列表超过了 64 MiB 的上限。",
    });
  }
  if (result.code !== 0) throw gitFailure(result);
  const lines = result.stdout.split("\0").slice(0, -1);
  return lines.map((line) => {
    const [, mode = "", id, size, path] = ENTRY.exec(line) ?? [];
    if (id === undefined || path === undefined) throw gitFailure({ ...result, stderr: line });
    return { path, kind: KINDS[mode] ?? "file", executable: mode === "100755", id, size: Number(size) || 0 };
  });
}

/** Of one call. Each skill has a lower limit, and this one stops a commit that repeats a large file many times. */
const MAX_BYTES = 4 * LIMITS.skillBytes;

/**
 * Hands each file's or link's bytes to `take`, in order, from one run of git. Git writes them to a temporary file,
 * so only one is in memory at a time. The shell that redirects them gets a fixed line, with nothing of the source in it.
 */
export async function readGitBlobs<Entry extends Pick<GitEntry, "id" | "size">>(
  repository: GitRepository,
  entries: readonly Entry[],
  take: (entry: Entry, bytes: Buffer) => void,
): Promise<void> {
  if (entries.length === 0) return;
  if (entries.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES) {
    const limit = MAX_BYTES / 2 ** 20;
    throw new SkillzError("limit_exceeded", {
      en: `The files to read from the commit are over the limit of ${limit} MiB.`,
      zh: `要从该提交读取的文件超过了 ${limit} MiB 的上限。`,
    });
  }
  const { signal } = repository;
  await withScratch(async (cwd) => {
    const git = { program: "git cat-file --batch > blobs", env: gitEnvironment({ ...repository, mayPrompt: false }) };
    const input = entries.map(({ id }) => `${id}\n`).join("");
    const result = await runProcess(git, [], { cwd, shell: true, capture: true, input, signal });
    signal?.throwIfAborted();
    if (result.code !== 0) throw gitFailure(result);
    const descriptor = openSync(join(cwd, "blobs"), "r");
    try {
      let offset = 0;
      for (const entry of entries) {
        const header = `${entry.id} blob ${entry.size}\n`;
        const record = readRange(descriptor, offset, header.length + entry.size + 1);
        if (record.toString("latin1", 0, header.length) !== header)
          throw gitFailure({ ...result, stderr: `the object ${entry.id} is missing` });
        take(entry, record.subarray(header.length, -1));
        offset += record.length;
      }
    } finally {
      closeSync(descriptor);
    }
  });
}
