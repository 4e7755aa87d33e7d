// Lays out skills as a Git revision had them, so that they can be built and run.
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { ancestorsOf, isFolder, lstatIfExists, resolveRealPath } from "../../core/disk.ts";
import { isWithin, relativePosix } from "../../core/paths.ts";
import type { Environment } from "../../core/platform.ts";
import { withScratch } from "../../core/scratch.ts";
import { askGitForIgnored } from "../../source/git-ignored.ts";
import { type RevisionCopy, writeRevisionCopy } from "../../source/revision/copy.ts";
import { findEarlierTargets, findRevisions } from "../../source/revision/revision.ts";
import type { Target } from "../../source/targets.ts";

export interface EarlierRequest {
  readonly revision: string;
  readonly env: Environment;
  /** Each must lie in a repository. */
  readonly tested: readonly Target[];
  /** Those that are outside these repositories, or that Git ignores, stay as they are today. */
  readonly rivals?: readonly Target[];
}

/** Undefined for a skill that is new. */
export type EarlierLookup = (target: Target) => Target | undefined;

const NO_GIT_HINT = {
  en: "--since compares with a commit. Commit the skill first, and then edit it.",
  zh: "--since 需要与某次提交比较。请先提交该技能，再进行修改。",
};

/** The earlier skills can be read until `job` ends. */
export async function withEarlierSkills<T>(
  { revision, env, tested, rivals = [] }: EarlierRequest,
  job: (earlierOf: EarlierLookup) => Promise<T>,
): Promise<T> {
  const revisions = await findRevisions(
    revision,
    tested.map(({ realPath }) => realPath),
    env,
    NO_GIT_HINT,
  );
  const all = [...new Map([...rivals, ...tested].map((target) => [target.realPath, target])).values()];
  const earlier = new Map<string, Target | undefined>();
  return withScratch(async (scratch) => {
    for (const [index, { repository, commit }] of revisions.entries()) {
      const { root } = repository;
      const inside = all.filter(({ realPath }) => isWithin(root, realPath) && !earlier.has(realPath));
      const copy = await writeRevisionCopy(repository, commit, join(scratch, String(index)), inside);
      const found = findEarlierTargets(inside, copy);
      for (const target of inside) {
        const isIgnored = (): boolean => askGitForIgnored(target.realPath, ["SKILL.md"]).length > 0;
        if (found.has(target) || tested.includes(target) || !isIgnored())
          earlier.set(target.realPath, found.get(target));
      }
      const folders = new Set(tested.flatMap(({ realPath }) => [...ancestorsOf(realPath)]));
      for (const folder of folders) if (isWithin(root, folder)) linkPackages(folder, root, copy);
    }
    return job((target) => (earlier.has(target.realPath) ? earlier.get(target.realPath) : target));
  });
}

/** A commit has no node_modules, so it gets today's. A package that is the repository's own stays the commit's. */
function linkPackages(folder: string, root: string, { pathOf }: RevisionCopy): void {
  const modules = join(folder, "node_modules");
  // Nothing is written through a link that the commit has brought.
  const isPlainFolder = isFolder(pathOf(folder)) && resolveRealPath(pathOf(folder)) === pathOf(folder);
  if (!isFolder(modules) || !isPlainFolder || lstatIfExists(pathOf(modules))) return;
  const entriesOf = (path: string): string[] => readdirSync(path).map((name) => join(path, name));
  const isScope = (path: string): boolean => relativePosix(modules, path).startsWith("@") && isFolder(path);
  for (const path of entriesOf(modules).flatMap((entry) => (isScope(entry) ? entriesOf(entry) : [entry]))) {
    if (!isFolder(path)) continue;
    const real = resolveRealPath(path);
    const isOwn = isWithin(root, real) && !relativePosix(root, real).split("/").includes("node_modules");
    mkdirSync(dirname(pathOf(path)), { recursive: true });
    symlinkSync(isOwn ? pathOf(real) : real, pathOf(path), "junction");
  }
}
