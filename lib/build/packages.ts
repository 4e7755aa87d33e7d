import { globSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse as parseJson } from "jsonc-parser";
import { type Package, exports as resolveExports } from "resolve.exports";
import { isFile, isFolder, listFolder, readTextFile, realPath } from "../core/disk.ts";
import { sha256 } from "../core/files.ts";
import { remembered } from "../core/remembered.ts";
import { SKILLS_FOLDER } from "../source/workspace.ts";

type DeclaredLicence = string | { type?: string } | (string | { type?: string })[];

export interface PackageJson extends Package {
  readonly workspaces?: string[] | { packages?: string[] };
  readonly version?: string;
  readonly license?: DeclaredLicence;
  readonly licenses?: DeclaredLicence;
  readonly dependencies?: Readonly<Record<string, string>>;
  readonly devDependencies?: Readonly<Record<string, string>>;
  readonly optionalDependencies?: Readonly<Record<string, string>>;
}

export interface WorkspacePackage {
  readonly folder: string;
  readonly json: PackageJson;
}

/** Lenient: where a package.json is broken, the bundler says so, with the line. */
export function readPackageJson(folder: string): PackageJson | undefined {
  const path = join(folder, "package.json");
  return isFile(path) ? (parseJson(readTextFile(path)) ?? undefined) : undefined;
}

/** The packages of a workspace by name, as a package manager would have linked them. Read once in a process. */
export function readWorkspacePackages(workspace: string | undefined): ReadonlyMap<string, WorkspacePackage> {
  return workspace === undefined ? new Map() : packagesOf(workspace);
}

const packagesOf = remembered(findPackages);

/** All that the bundler takes from those packages, for the key of a cached build. */
export function workspacePackagesKey(workspace: string | undefined): string | undefined {
  return workspace && packagesDigest(workspace);
}

const packagesDigest = remembered((workspace) => {
  const packages = [...readWorkspacePackages(workspace)];
  return sha256(
    JSON.stringify(packages.map(([name, { folder, json }]) => [name, folder, json.exports, json.main, json.module])),
  );
});

function findPackages(workspace: string): ReadonlyMap<string, WorkspacePackage> {
  const packages = new Map<string, WorkspacePackage>();
  for (const pattern of new Set([`${SKILLS_FOLDER}/*`, "packages/*", ...readDeclaredPatterns(workspace)])) {
    for (const path of listMatches(workspace, pattern)
      .filter((found) => !found.includes("node_modules"))
      .sort()) {
      const folder = join(workspace, path);
      const json = readPackageJson(folder);
      if (typeof json?.name === "string") packages.set(json.name, { folder, json });
    }
  }
  return packages;
}

/** Nearly every pattern is `folder/*`, which one listing answers. Loading the glob library takes 10 ms. */
function listMatches(workspace: string, pattern: string): string[] {
  const parent = /^([\w./-]+)\/\*$/.exec(pattern)?.[1];
  if (parent === undefined) {
    const exclude = (path: string): boolean => path.includes("node_modules");
    return globSync(`${pattern}/package.json`, { cwd: workspace, exclude }).map(dirname);
  }
  const entries = isFolder(join(workspace, parent)) ? listFolder(join(workspace, parent)) : [];
  return entries.flatMap(({ name }) => (name.startsWith(".") ? [] : join(parent, name)));
}

function readDeclaredPatterns(workspace: string): string[] {
  const { workspaces } = readPackageJson(workspace) ?? {};
  const listed = [Array.isArray(workspaces) ? workspaces : workspaces?.packages, readPnpmPatterns(workspace)].flat();
  return listed.flatMap((pattern) =>
    typeof pattern === "string" && !/^[!/]|\.\./.test(pattern) ? [pattern.replace(/\/$/, "")] : [],
  );
}

function readPnpmPatterns(workspace: string): unknown {
  try {
    const text = readTextFile(join(workspace, "pnpm-workspace.yaml"));
    return (Bun.YAML.parse(text) as { packages?: unknown }).packages;
  } catch {
    // The file is optional. If it is broken, pnpm says so.
    return [];
  }
}

const ENDINGS = ["", ".ts", ".tsx", ".mts", ".js", ".mjs", ".cjs", ".json", "/index.ts", "/index.js"];

/** The file that `subpath`, which is `.` or `./name`, stands for. */
export function resolveInPackage({ folder, json }: WorkspacePackage, subpath: string): string | undefined {
  const file = entriesOf(json, subpath)
    .flatMap((entry) => [...ENDINGS.map((ending) => entry + ending), entry.replace(/\.([cm]?)js$/, ".$1ts")])
    .map((entry) => join(folder, entry))
    .find(isFile);
  return file && realPath(file);
}

/** The entries of a tsconfig's `paths` that lead to what a package exports. */
export function typePathsOf(name: string, { folder, json }: WorkspacePackage): Record<string, string[]> {
  const listed = Object.keys(json.exports ?? { "./*": "" }).filter((key) => key.startsWith("./"));
  const places = (subpath: string): string[] => entriesOf(json, subpath).map((entry) => join(folder, entry));
  return Object.fromEntries(
    [".", ...listed]
      .map((subpath) => [name + subpath.slice(1), places(subpath)] as const)
      .filter(([, found]) => found.length > 0),
  );
}

function entriesOf(json: PackageJson, subpath: string): string[] {
  if (json.exports === undefined) {
    return subpath === "."
      ? [json.main, json.module, ".", "src"].filter((entry) => typeof entry === "string")
      : [subpath];
  }
  try {
    return resolveExports(json, subpath) || [];
  } catch {
    // Not exported, which the bundler reports as it does any import that it cannot find.
    return [];
  }
}
