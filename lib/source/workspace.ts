import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isFile, isFolder } from "../core/disk.ts";
import { compareText } from "../core/paths.ts";
import { entryNameIn } from "../skill/manifest.ts";
import { BUNDLE_SOURCE } from "../skill/shipping.ts";
import { CONFIG_FILE } from "./config.ts";

export const SKILLS_FOLDER = "packages/skills";
export const SHARED_FOLDER = "packages/shared";

export function isWorkspace(folder: string): boolean {
  if (!existsSync(join(folder, "packages"))) return false;
  const pnpmFile = join(folder, "pnpm-workspace.yaml");
  if (isFolder(join(folder, SKILLS_FOLDER))) {
    return isFile(pnpmFile) || isFile(join(folder, CONFIG_FILE)) || isFile(join(folder, "package.json"));
  }
  // Git keeps no empty folder, so a workspace with no skill yet is known by its package list.
  return isFile(pnpmFile) && readFileSync(pnpmFile, "utf8").includes(`${SKILLS_FOLDER}/`);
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

/** The folders of a workspace's skills. One with sources but no SKILL.md counts, so that the loss is reported. */
export function skillFoldersOf(workspace: string): string[] {
  const parent = join(workspace, SKILLS_FOLDER);
  if (!isFolder(parent)) return [];
  return readdirSync(parent)
    .filter((name) => !name.startsWith("."))
    .sort(compareText)
    .map((name) => join(parent, name))
    .filter((folder) => isFolder(folder) && (entryNameIn(readdirSync(folder)) || isFile(join(folder, BUNDLE_SOURCE))));
}
