import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ancestorsOf, isFolder, resolveRealPath } from "../core/disk.ts";
import { SkillzError } from "../core/errors.ts";
import type { PatchSide } from "../core/patch.ts";
import { isWithin, relativePosix } from "../core/paths.ts";
import { patchSideOf, type RevisionRange, resolveRange } from "../shelf/diff.ts";
import { findChange } from "../shelf/history.ts";
import { changedPaths, type PathChange, type ShelfChange } from "../shelf/shelf.ts";
import { openTarget } from "../source/open.ts";
import { defaultId } from "./prepare.ts";
import type { Store } from "./store.ts";
import { findSkillFolders } from "./sync/pairs.ts";

/** What differs between two revisions. */
export interface StoreDiff {
  readonly id: string;
  readonly from: number;
  /** The change that gave the second revision. */
  readonly change: ShelfChange;
  readonly details: readonly {
    readonly field: "name" | "description";
    readonly from: string | null;
    readonly to: string | null;
  }[];
  readonly files: readonly (PathChange & Record<"before" | "after", PatchSide | undefined>)[];
}

export function readDiff(store: Store, id: string, range: RevisionRange): StoreDiff {
  const { from, to } = resolveRange(store, id, range);
  const [before, after] = [store.history.at(id, from), store.history.at(id, to)];
  return {
    id,
    from,
    change: findChange(store, id, to),
    details: (["name", "description"] as const)
      .map((field) => ({ field, from: before?.[field] ?? null, to: after?.[field] ?? null }))
      .filter((detail) => detail.from !== detail.to),
    files: changedPaths(before?.files, after?.files).map(({ path, kind }) => ({
      path,
      kind,
      before: patchSideOf(before?.files, path),
      after: patchSideOf(after?.files, path),
    })),
  };
}

/**
 * Where the skill lies in the Git repository around `cwd`, from its root, which is how Git reads a patch's paths in
 * any folder. That is where it was saved from, or else where a search finds it, or else beside the saved skills.
 */
export function findRepositoryFolder(store: Store, id: string, cwd: string): string | undefined {
  const here = resolveRealPath(cwd);
  const root = [...ancestorsOf(here)].find((folder) => existsSync(join(folder, ".git")));
  if (root === undefined) return undefined;
  const records = store.folders.all().filter(({ path }) => isWithin(root, path));
  const saved = records.filter((record) => record.id === id).map(({ path }) => path);
  const existing = saved.filter(isFolder);
  const found = existing.length > 0 ? existing : searchForSkill(root, id);
  const sibling = records.find(({ path }) => path !== root);
  const folder =
    found.map(resolveRealPath).find((path) => isWithin(path, here)) ??
    found[0] ??
    saved[0] ??
    (sibling && join(dirname(sibling.path), id));
  return folder && relativePosix(root, folder);
}

/** A diff needs only the store, so a fault in the repository, such as a broken configuration, must not stop it. */
function searchForSkill(root: string, id: string): string[] {
  try {
    return findSkillFolders(root)
      .filter((target) => defaultId(openTarget(target, { files: "entry" })) === id)
      .map(({ path }) => path);
  } catch (error) {
    if (error instanceof SkillzError) return [];
    throw error;
  }
}
