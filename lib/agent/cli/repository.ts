// The folder that an installed agent is started in.
import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { lstatIfExists, resolveRealPath } from "../../core/disk.ts";
import { SkillzError, UsageError } from "../../core/errors.ts";
import { type Files, fileOf, filesOf } from "../../core/files.ts";
import { gitFailure, runGit } from "../../core/git.ts";
import type { Environment } from "../../core/platform.ts";
import { withScratch } from "../../core/scratch.ts";
import { writeNewFile } from "../../place/content.ts";
import type { SkillFiles } from "../agent.ts";

/** Agents look for skills and instructions up to the root of a repository, so this keeps out what lies above. */
export async function initRepository(folder: string, env: Environment, signal: AbortSignal): Promise<void> {
  if (lstatIfExists(join(folder, ".git"))) return;
  const result = await runGit(["init", "--quiet", "--template="], { cwd: folder, env, signal }).catch((error) => {
    throw error?.code === "no_git" ? new UsageError(error.code, error.wording, { hint: error.hint }) : error;
  });
  if (result.code !== 0) throw gitFailure(result);
}

/** The files of skills, by their paths in a repository. */
export function placedSkills(directory: string, skills: readonly SkillFiles[]): Files {
  return filesOf(
    skills.flatMap(({ name, files }) =>
      [...files].map(([path, file]) => [`${directory}/${name}/${path}`, file] as const),
    ),
  );
}

/** The folder is skillz's own scratch, so this needs no lock and no journal. It replaces nothing. */
function writeFiles(repository: string, files: Files): void {
  for (const [path, file] of files) {
    const place = join(repository, path);
    mkdirSync(dirname(place), { recursive: true });
    writeNewFile(place, file);
  }
}

/** A fresh repository that holds these files, and is gone once `use` has ended. */
export function withRepository<T>(files: Files, use: (repository: string) => Promise<T>): Promise<T> {
  return withScratch(async (repository) => {
    writeFiles(repository, files);
    // The least that Git takes for a repository. It saves starting `git init` for each run.
    for (const folder of ["objects", "refs"]) mkdirSync(join(repository, ".git", folder), { recursive: true });
    writeFileSync(join(repository, ".git/HEAD"), "ref: refs/heads/main\n");
    return use(repository);
  });
}

/**
 * Adds `entries` to a repository for as long as `use` runs, so that they are not taken for the agent's work. A task
 * may have put a link anywhere, so nothing is written or removed through one.
 */
export async function withAdded<T>(
  repository: string,
  entries: readonly string[],
  files: Files,
  use: () => Promise<T>,
): Promise<T> {
  const isPlain = (path: string): boolean => resolveRealPath(dirname(path)) === dirname(path);
  for (const entry of entries) {
    const path = join(repository, entry);
    if (isPlain(path) && !lstatIfExists(path)) continue;
    throw new SkillzError("exists", {
      en: `The task's files are in the way of ${entry}, which the agent needs.`,
      zh: `任务的文件占用了智能体需要的 ${entry}。`,
    });
  }
  writeFiles(repository, files);
  try {
    return await use();
  } finally {
    for (const path of entries.map((entry) => join(repository, entry)).filter(isPlain)) {
      rmSync(path, { recursive: true, force: true });
      removeEmptyFolders(dirname(path), repository);
    }
  }
}

function removeEmptyFolders(folder: string, root: string): void {
  if (folder === root || !existsSync(folder) || readdirSync(folder).length > 0) return;
  rmdirSync(folder);
  removeEmptyFolders(dirname(folder), root);
}

export function withAddedFiles<T>(
  repository: string,
  texts: Readonly<Record<string, string>>,
  use: () => Promise<T>,
): Promise<T> {
  const files = new Map(Object.entries(texts).map(([path, text]) => [path, fileOf(text)]));
  return withAdded(repository, [...files.keys()], files, use);
}
