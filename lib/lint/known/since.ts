// Judges today's skills as an earlier revision had them, with today's configuration.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isFolder, resolveRealPath } from "../../core/disk.ts";
import { UsageError } from "../../core/errors.ts";
import { findGitRepository, type GitRepository, resolveCommit, runGit } from "../../core/git.ts";
import { isWithin } from "../../core/paths.ts";
import { withScratch } from "../../core/scratch.ts";
import type { Target } from "../../source/targets.ts";
import { type TravelFinder, travelFinder } from "../../source/travel.ts";
import type { LintScope } from "../plugin/run.ts";
import { type FindingIdentity, identifyFindings } from "./identity.ts";
import type { JudgedRun, KnownOptions } from "./known.ts";
import type { FindingOwner } from "./owner.ts";
import { findEarlierFolders } from "./renames.ts";
import { type RevisionCopy, writeRevisionCopy } from "./revision-copy.ts";

type Repository = GitRepository & { readonly root: string };

/** For each of today's skills and files, the findings that it had then. */
export async function findingsAt(
  revision: string,
  { owners, scope, judge }: JudgedRun,
  { env, cwd }: KnownOptions,
): Promise<Map<FindingOwner, FindingIdentity[]>> {
  const earlier = new Map<FindingOwner, FindingIdentity[]>();
  for (const repository of await findRepositories(scope, { env, cwd })) {
    const commit = await resolveOrExplain(repository, revision);
    const inside = owners.filter(({ path }) => isWithin(repository.root, path));
    if (inside.every(({ diagnostics }) => diagnostics.length === 0)) continue;
    const targets = inside.flatMap(({ target }) => target ?? []);
    await withScratch(async (scratch) => {
      const copy = await writeRevisionCopy(repository, commit, scratch, targets);
      const folders = findEarlierFolders(targets, copy);
      const travelOf = travelFinder();
      const inCopy = (path: string): string => copy.pathOf(resolveRealPath(path));
      const judged = await judge({
        targets: [...folders].map(([target, folder]) => targetIn(copy, target, folder, travelOf)),
        skipped: scope.skipped.map((skill) => ({ ...skill, path: inCopy(skill.path) })),
        folders: scope.folders.map(inCopy).filter(isFolder),
      });
      const byPath = new Map(judged.map((owner) => [owner.path, owner]));
      for (const owner of inside.filter(({ diagnostics }) => diagnostics.length > 0)) {
        const then = byPath.get(copy.pathOf((owner.target && folders.get(owner.target)) ?? owner.path));
        if (then) earlier.set(owner, identifyFindings(then.diagnostics, then.readTexts()));
      }
    });
  }
  return earlier;
}

/** Those of the folders that were named, which need not be the current folder's. */
async function findRepositories({ targets, folders }: LintScope, { env, cwd }: KnownOptions): Promise<Repository[]> {
  const alone = targets.filter(({ searched }) => searched === undefined);
  const named = [...folders, ...alone.map(({ kind, path }) => (kind === "archive" ? dirname(path) : path))];
  const repositories: Repository[] = [];
  for (const folder of [...new Set(named.length > 0 ? named : [cwd])].map(resolveRealPath)) {
    if (repositories.some(({ root }) => isWithin(root, folder))) continue;
    try {
      repositories.push(await findGitRepository(folder, { env }));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      const hint = {
        en: "--since compares with a commit. Without Git, use --accept.",
        zh: "--since 需要与某次提交比较。没有 Git 时，请使用 --accept。",
      };
      throw new UsageError(error.code, error.wording, { hint });
    }
  }
  return repositories;
}

async function resolveOrExplain(repository: Repository, revision: string): Promise<string> {
  const commit = await resolveCommit(repository, revision);
  if (commit) return commit;
  const { stdout } = await runGit(["rev-parse", "--is-shallow-repository"], { ...repository, cwd: repository.root });
  if (stdout.trim() === "true") {
    throw new UsageError(
      "bad_ref",
      {
        en: `This is a shallow clone, and it does not hold "${revision}".`,
        zh: `这是一个浅克隆，其中没有“${revision}”。`,
      },
      {
        hint: {
          en: "Fetch that commit, as with git fetch --depth=1 origin BRANCH and then --since FETCH_HEAD, or all with git fetch --unshallow.",
          zh: "请先获取该提交，例如运行 git fetch --depth=1 origin BRANCH 后使用 --since FETCH_HEAD；或用 git fetch --unshallow 获取全部历史。",
        },
      },
    );
  }
  throw new UsageError(
    "bad_ref",
    { en: `The repository has no commit "${revision}".`, zh: `仓库中没有提交“${revision}”。` },
    {
      hint: {
        en: "Name a branch, a tag or a commit, such as origin/main or HEAD.",
        zh: "请指定分支、标签或提交，例如 origin/main 或 HEAD。",
      },
    },
  );
}

/** The target as it lies in the copy. `folder` is the real path that it had then. */
function targetIn({ pathOf }: RevisionCopy, target: Target, folder: string, travelOf: TravelFinder): Target {
  const { searched, workspace, config } = target;
  const realPath = pathOf(folder);
  // A link gives the skill's folder another name.
  const isLink = folder === target.realPath && target.path !== folder;
  const link = isLink ? pathOf(join(resolveRealPath(dirname(target.path)), basename(target.path))) : undefined;
  return {
    ...target,
    path: link && existsSync(link) ? link : realPath,
    realPath,
    findTravel: () => travelOf(realPath, undefined),
    searched: searched && pathOf(resolveRealPath(searched)),
    workspace: workspace && pathOf(workspace),
    config: { ...config, folder: config.folder && pathOf(config.folder) },
  };
}
