import { join, resolve } from "node:path";
import { isFolder } from "../../core/disk.ts";
import { isWithin } from "../../core/paths.ts";
import { findTargets, type SkippedSkill } from "../../source/targets.ts";
import { findWorkspace, listWorkspaceSkills, SHARED_FOLDER, SKILLS_FOLDER } from "../../source/workspace.ts";
import type { TestedPackage } from "./prepare.ts";

/** The skills that `word` names, or the shared package; with no word, all of them. */
export function findTestedPackages(
  word: string | undefined,
  cwd: string,
): { packages: readonly TestedPackage[]; skipped: readonly SkippedSkill[] } {
  const workspace = findWorkspace(cwd);
  const shared = workspace !== undefined && isFolder(join(workspace, SHARED_FOLDER)) ? [sharedPackage(workspace)] : [];
  if (workspace !== undefined && word === undefined) {
    // A member that is linked in from elsewhere is still tested with the workspace's packages.
    const members = listWorkspaceSkills(workspace).map(({ path }) => ({ path, workspace }));
    const skipped = members.length > 0 ? findTargets([], cwd, { packagesOnly: true }).skipped : [];
    return { packages: [...members, ...shared], skipped };
  }
  if (workspace !== undefined && word !== undefined && shared.length > 0) {
    const isSharedName = /^(?:@skills\/)?shared$/.test(word) && !isFolder(join(workspace, SKILLS_FOLDER, word));
    if (isSharedName || resolve(cwd, word) === shared[0]?.path) return { packages: shared, skipped: [] };
  }
  const { targets, skipped } = findTargets(word === undefined ? [] : [word], cwd, { packagesOnly: true });
  return { packages: targets.filter(({ kind }) => kind === "folder"), skipped };
}

const sharedPackage = (workspace: string): TestedPackage => ({ path: join(workspace, SHARED_FOLDER), workspace });

/** The shared package, if some of a script's `inputs` are from it. */
export function sharedPackageIn(inputs: readonly string[], workspace: string | undefined): TestedPackage[] {
  const shared = workspace === undefined ? [] : [sharedPackage(workspace)];
  return shared.filter(({ path }) => inputs.some((input) => isWithin(path, input)));
}
