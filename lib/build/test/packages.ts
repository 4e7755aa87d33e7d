import { join, resolve } from "node:path";
import { isFolder } from "../../core/disk.ts";
import { isWithin } from "../../core/paths.ts";
import { resolveTargets } from "../../source/targets.ts";
import { findWorkspace, SHARED_FOLDER, SKILLS_FOLDER, skillFoldersOf } from "../../source/workspace.ts";
import type { Tested } from "./prepare.ts";

/** The skills that `word` names, or the shared package; with no word, all of them. */
export function testedPackages(word: string | undefined, cwd: string): Tested[] {
  const workspace = findWorkspace(cwd);
  if (workspace !== undefined) {
    const path = join(workspace, SHARED_FOLDER);
    const shared = isFolder(path) ? [path] : [];
    const isSharedName =
      /^(?:@skills\/)?shared$/.test(word ?? "") && !isFolder(join(workspace, SKILLS_FOLDER, word ?? ""));
    if (word === undefined)
      return [...skillFoldersOf(workspace), ...shared].map((folder) => ({ path: folder, workspace }));
    if (shared.length > 0 && (isSharedName || resolve(cwd, word) === path)) return [{ path, workspace }];
  }
  return resolveTargets(word === undefined ? [] : [word], cwd).filter(({ kind }) => kind === "folder");
}

/** The shared package, if some of a script's `inputs` are from it. */
export function sharedPackageIn(inputs: readonly string[], workspace: string | undefined): Tested[] {
  const path = workspace === undefined ? undefined : join(workspace, SHARED_FOLDER);
  return path !== undefined && inputs.some((input) => isWithin(path, input)) ? [{ path, workspace }] : [];
}
