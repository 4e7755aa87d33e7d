// Finds the commit that --since names, and today's skills in it.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { resolveRealPath } from "../../core/disk.ts";
import { UsageError } from "../../core/errors.ts";
import { findGitRepository, type GitRepository, resolveCommit, runGit } from "../../core/git.ts";
import type { Message } from "../../core/locale.ts";
import { isWithin } from "../../core/paths.ts";
import type { Environment } from "../../core/platform.ts";
import type { Target } from "../targets.ts";
import { type TravelFinder, travelFinder } from "../travel.ts";
import type { RevisionCopy } from "./copy.ts";
import { findEarlierFolders } from "./renames.ts";

type Repository = GitRepository & { readonly root: string };

export interface Revision {
  readonly repository: Repository;
  readonly commit: string;
}

/** One for each repository that the folders lie in. Throws a UsageError, with `noGitHint` for a folder that is in none. */
export async function findRevisions(
  name: string,
  folders: readonly string[],
  env: Environment,
  noGitHint: Message,
): Promise<Revision[]> {
  const revisions: Revision[] = [];
  for (const folder of [...new Set(folders)].map(resolveRealPath)) {
    if (revisions.some(({ repository }) => isWithin(repository.root, folder))) continue;
    const repository = await findGitRepository(folder, { env }).catch((error) => {
      throw error instanceof UsageError ? new UsageError(error.code, error.wording, { hint: noGitHint }) : error;
    });
    revisions.push({ repository, commit: await resolveOrExplain(repository, name) });
  }
  return revisions;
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

/** From each of today's targets that the revision has, to the same skill in the copy. */
export function findEarlierTargets(targets: readonly Target[], copy: RevisionCopy): Map<Target, Target> {
  const travelOf = travelFinder();
  const folders = [...findEarlierFolders(targets, copy)];
  return new Map(folders.map(([target, folder]) => [target, targetIn(copy, target, folder, travelOf)]));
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
