// Judges today's skills as an earlier revision had them, with today's configuration.
import { dirname } from "node:path";
import { isFolder, resolveRealPath } from "../../core/disk.ts";
import { isWithin } from "../../core/paths.ts";
import { withScratch } from "../../core/scratch.ts";
import { writeRevisionCopy } from "../../source/revision/copy.ts";
import { findEarlierTargets, findRevisions } from "../../source/revision/revision.ts";
import type { LintScope } from "../plugin/run.ts";
import { type FindingIdentity, identifyFindings } from "./identity.ts";
import type { JudgedRun, KnownOptions } from "./known.ts";
import type { FindingOwner } from "./owner.ts";

const NO_GIT_HINT = {
  en: "--since compares with a commit. Without Git, use --accept.",
  zh: "--since 需要与某次提交比较。没有 Git 时，请使用 --accept。",
};

/** For each of today's skills and files, the findings that it had then. */
export async function findingsAt(
  revision: string,
  { owners, scope, judge }: JudgedRun,
  { env, cwd }: KnownOptions,
): Promise<Map<FindingOwner, FindingIdentity[]>> {
  const earlier = new Map<FindingOwner, FindingIdentity[]>();
  for (const { repository, commit } of await findRevisions(revision, namedFolders(scope, cwd), env, NO_GIT_HINT)) {
    const inside = owners.filter(({ path }) => isWithin(repository.root, path));
    if (inside.every(({ diagnostics }) => diagnostics.length === 0)) continue;
    const targets = inside.flatMap(({ target }) => target ?? []);
    await withScratch(async (scratch) => {
      const copy = await writeRevisionCopy(repository, commit, scratch, targets);
      const earlierTargets = findEarlierTargets(targets, copy);
      const inCopy = (path: string): string => copy.pathOf(resolveRealPath(path));
      const judged = await judge({
        targets: [...earlierTargets.values()],
        skipped: scope.skipped.map((skill) => ({ ...skill, path: inCopy(skill.path) })),
        folders: scope.folders.map(inCopy).filter(isFolder),
      });
      const byPath = new Map(judged.map((owner) => [owner.path, owner]));
      for (const owner of inside.filter(({ diagnostics }) => diagnostics.length > 0)) {
        const then = byPath.get(
          (owner.target && earlierTargets.get(owner.target)?.realPath) ?? copy.pathOf(owner.path),
        );
        if (then) earlier.set(owner, identifyFindings(then.diagnostics, then.readTexts()));
      }
    });
  }
  return earlier;
}

/** They decide the repositories, which need not be the current folder's. */
function namedFolders({ targets, folders }: LintScope, cwd: string): string[] {
  const alone = targets.filter(({ searched }) => searched === undefined);
  const named = [...folders, ...alone.map(({ kind, path }) => (kind === "archive" ? dirname(path) : path))];
  return named.length > 0 ? named : [cwd];
}
