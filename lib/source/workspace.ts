import { existsSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { isFile, isFolder, readTextIfExists } from "../core/disk.ts";
import { BUNDLE_SOURCE } from "../skill/shipping.ts";
import { CONFIG_FILE } from "./config.ts";
import { findSkillFolders, type SkillFolder } from "./walk.ts";

export const SKILLS_FOLDER = "packages/skills";
export const SHARED_FOLDER = "packages/shared";

export function isWorkspace(folder: string): boolean {
  if (!existsSync(join(folder, "packages"))) return false;
  const pnpmFile = join(folder, "pnpm-workspace.yaml");
  if (isFolder(join(folder, SKILLS_FOLDER))) {
    return isFile(pnpmFile) || isFile(join(folder, CONFIG_FILE)) || isFile(join(folder, "package.json"));
  }
  // Git keeps no empty folder, so a workspace with no skill yet is known by its package list.
  return readTextIfExists(pnpmFile).includes(`${SKILLS_FOLDER}/`);
}

/** Gives the root of the workspace at or above a folder. Each folder is examined once by one finder. */
export function workspaceFinder(): (folder: string) => string | undefined {
  const known = new Map<string, string | undefined>();
  return function workspaceOf(folder: string): string | undefined {
    if (!known.has(folder)) {
      const above = dirname(folder);
      known.set(folder, isWorkspace(folder) ? folder : above === folder ? undefined : workspaceOf(above));
    }
    return known.get(folder);
  };
}

export function findWorkspace(folder: string): string | undefined {
  return workspaceFinder()(folder);
}

/** Whether a folder is a workspace's skill that has lost its SKILL.md. It still counts, so that the loss is reported. */
export function hasOnlySources({ path }: { readonly path: string }): boolean {
  const parent = dirname(path);
  return (
    parent.endsWith(join(sep, SKILLS_FOLDER)) &&
    isFile(join(path, BUNDLE_SOURCE)) &&
    isWorkspace(dirname(dirname(parent)))
  );
}

/** The skills right below a workspace's packages/skills, in name order. */
export function listWorkspaceSkills(workspace: string): SkillFolder[] {
  const parent = join(workspace, SKILLS_FOLDER);
  if (!isFolder(parent)) return [];
  return findSkillFolders(parent, {
    maxDepth: 1,
    links: "last",
    skip: ({ path }) => basename(path).startsWith("."),
    isSkillWithoutEntry: hasOnlySources,
  });
}

/** The names by which commands know the skills of the workspace around a folder. */
export function listWorkspaceSkillNames(folder: string): string[] {
  const workspace = findWorkspace(folder);
  return workspace === undefined ? [] : listWorkspaceSkills(workspace).map(({ path }) => basename(path));
}
