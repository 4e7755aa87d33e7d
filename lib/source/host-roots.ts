// The folders that hosts read skills from.
import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import { ancestorsOf, isFolder, lstatIfExists } from "../core/disk.ts";
import { UsageError } from "../core/errors.ts";
import type { Environment } from "../core/platform.ts";
import { FOLDER_HOST_IDS } from "../hosts/folder-hosts.ts";
import { ANY_HOST_IDS, type AnyHostId, hostFolders, isModelledHost, userFolderOf } from "../hosts/folders.ts";
import { HOST_IDS, HOSTS, SHARED_DIRECTORY } from "../hosts/table.ts";
import { findWorkspace } from "./workspace.ts";

/** The folders that the hosts' own paths start from. */
export interface RootBases {
  readonly project: string;
  readonly home: string;
  /** For the variables that move a host's folder out of the home folder. */
  readonly env?: Environment;
}

export type RootScope = "user" | "workspace";

export interface HostRoot {
  path: string;
  scope: RootScope;
  /** The first host that reads it, or `agents` for the folder that they share. */
  source: string;
  optional: true;
}

const directoriesOf = (host: AnyHostId, scope: RootScope): readonly string[] =>
  scope === "user" ? hostFolders(host).userDirectories : hostFolders(host).projectDirectories;

/** Lowest precedence first. For a single host, they come in its own order. */
export function hostRoots({ project, home, env = {} }: RootBases, hosts: readonly AnyHostId[] = HOST_IDS): HostRoot[] {
  const userWins = hosts.every((host) => isModelledHost(host) && HOSTS[host].winningScope === "user");
  const scopes: RootScope[] = userWins ? ["workspace", "user"] : ["user", "workspace"];
  return scopes.flatMap((scope) => {
    const pathOf = (host: AnyHostId, directory: string): string =>
      scope === "user" ? userFolderOf(host, directory, env, home) : join(project, directory);
    const byPath = new Map(
      hosts.flatMap((host) => directoriesOf(host, scope).map((directory) => [pathOf(host, directory), directory])),
    );
    const folders = [...byPath].reverse();
    // Hosts disagree on the order, so among several the folder that they share comes out on top.
    if (hosts.length > 1)
      folders.sort(([, a], [, b]) => Number(a === SHARED_DIRECTORY) - Number(b === SHARED_DIRECTORY));
    return folders.map(([path, directory]): HostRoot => {
      const owner = ANY_HOST_IDS.find((host) => directoriesOf(host, scope).includes(directory));
      return { path, scope, source: directory === SHARED_DIRECTORY || !owner ? "agents" : owner, optional: true };
    });
  });
}

/** Whether a path ends in a folder that a host defines, such as .claude/skills. A plain `skills` could be anybody's. */
export function isHostDirectory(path: string): boolean {
  const directories = HOST_IDS.flatMap((host) => [...HOSTS[host].userDirectories, ...HOSTS[host].projectDirectories]);
  return directories.some((directory) => directory.startsWith(".") && path.endsWith(join(sep, directory)));
}

/** Where an agent is started: the root of the workspace around `cwd`, else `cwd` itself. */
export function findProject(cwd: string): string {
  return findWorkspace(cwd) ?? cwd;
}

/** The same or, where that has no skills folder, the nearest folder above it in its repository that has one. */
export function findProjectWithSkills(cwd: string): string {
  const start = findProject(cwd);
  const above = [...ancestorsOf(start)];
  const inRepository = above.slice(0, above.findIndex((folder) => lstatIfExists(join(folder, ".git"))) + 1);
  const directories = HOST_IDS.flatMap((host) => HOSTS[host].projectDirectories);
  return inRepository.find((folder) => directories.some((directory) => isFolder(join(folder, directory)))) ?? start;
}

/** The modelled hosts that read folders, and each other agent that has a skills folder of its own here. */
export function findPresentHosts(bases: RootBases): AnyHostId[] {
  const modelled = HOST_IDS.filter(readsFolders);
  const shared = new Set(hostRoots(bases, modelled).map(({ path }) => path));
  // A folder such as data/skills could be anybody's.
  const isPresent = ({ path }: HostRoot): boolean =>
    !shared.has(path) && path !== join(bases.project, "data/skills") && existsSync(path);
  return [...modelled, ...FOLDER_HOST_IDS.filter((host) => hostRoots(bases, [host]).some(isPresent))];
}

export const readsFolders = (host: AnyHostId): boolean => hostFolders(host).projectDirectories.length > 0;

export function assertReadsFolders(host: AnyHostId): void {
  if (readsFolders(host)) return;
  const { title } = hostFolders(host);
  throw new UsageError(
    "host_takes_uploads",
    { en: `${title} reads no folder on this computer.`, zh: `${title} 不会读取本机上的任何文件夹。` },
    { hint: { en: "Run skillz pack, and upload the zip.", zh: "请运行 skillz pack，然后上传生成的 zip。" } },
  );
}
