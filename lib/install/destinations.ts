import { join } from "node:path";
import { ancestorsOf, isFolder, lstatIfExists, resolveRealPath } from "../core/disk.ts";
import { UsageError } from "../core/errors.ts";
import { type Environment, homeFolder } from "../core/platform.ts";
import { DEFAULT_HOSTS, HOST_IDS, HOSTS, type HostId, SHARED_DIRECTORY } from "../hosts/table.ts";
import { findWorkspace } from "../source/workspace.ts";

export interface DestinationOptions {
  /** None means every host. */
  readonly hosts?: readonly HostId[] | undefined;
  readonly global?: boolean | undefined;
  readonly cwd: string;
  readonly env: Environment;
}

/** Where an agent is started: the root of the workspace around `cwd`, else `cwd` itself. */
function projectFolder(cwd: string): string {
  return findWorkspace(cwd) ?? cwd;
}

/** The same or, where that has no skills folder, the nearest folder above it in its repository that has one. */
export function projectWithSkills(cwd: string): string {
  const start = projectFolder(cwd);
  const above = [...ancestorsOf(start)];
  const inRepository = above.slice(0, above.findIndex((folder) => lstatIfExists(join(folder, ".git"))) + 1);
  const directories = HOST_IDS.flatMap((host) => HOSTS[host].projectDirectories);
  return inRepository.find((folder) => directories.some((directory) => isFolder(join(folder, directory)))) ?? start;
}

/** The skills folders that reach these hosts, as absolute paths. Two that are one through a link count once. */
export function destinationsFor({ hosts = [], global = false, cwd, env }: DestinationOptions): string[] {
  const base = global ? homeFolder(env) : projectFolder(cwd);
  const folders = (hosts.length > 0 ? hosts : DEFAULT_HOSTS).map((host) => join(base, directoryOf(host, global)));
  const real = folders.sort().map(resolveRealPath);
  return folders.filter((_, index) => real.indexOf(real[index] ?? "") === index);
}

/** The shared directory wherever a host reads it: a host that finds two copies may list both. */
function directoryOf(host: HostId, global: boolean): string {
  assertReadsFolders(host);
  const directories = global ? HOSTS[host].userDirectories : HOSTS[host].projectDirectories;
  return directories.includes(SHARED_DIRECTORY) ? SHARED_DIRECTORY : (directories[0] ?? SHARED_DIRECTORY);
}

export const readsFolders = (host: HostId): boolean => HOSTS[host].projectDirectories.length > 0;

export function assertReadsFolders(host: HostId): void {
  if (readsFolders(host)) return;
  const { title } = HOSTS[host];
  throw new UsageError(
    "host_takes_uploads",
    { en: `${title} reads no folder on this computer.`, zh: `${title} 不会读取本机上的任何文件夹。` },
    { hint: { en: "Run skillz pack, and upload the zip.", zh: "请运行 skillz pack，然后上传生成的 zip。" } },
  );
}
