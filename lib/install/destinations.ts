// Where install, update and uninstall work: the project, its lock and the hosts' skills folders.
import { join } from "node:path";
import { ancestorsOf, isFile, isFolder, lstatIfExists, resolveRealPath } from "../core/disk.ts";
import { dataFolder, type Environment, homeFolder } from "../core/platform.ts";
import { type AnyHostId, hostFolders, userFolderOf } from "../hosts/folders.ts";
import { DEFAULT_HOSTS, HOST_IDS, HOSTS, SHARED_DIRECTORY } from "../hosts/table.ts";
import { assertReadsFolders, findProject } from "../source/host-roots.ts";

const SKILL_LOCK_FILE = "skillz.lock.json";

export interface DestinationOptions {
  /** None means every host. */
  readonly hosts?: readonly AnyHostId[] | undefined;
  readonly global?: boolean | undefined;
  readonly cwd: string;
  readonly env: Environment;
}

/**
 * The nearest folder in the repository that has a lock or a skills folder, as `list` finds it, and else where an agent
 * would be started. A home folder that is a repository is no project of the folders below it.
 */
export function findInstallProject({ cwd, env }: DestinationOptions): string {
  const start = findProject(cwd);
  const above = [...ancestorsOf(start)];
  const inRepository = above.slice(0, above.findIndex((folder) => lstatIfExists(join(folder, ".git"))) + 1);
  const directories = [...new Set(HOST_IDS.flatMap((host) => HOSTS[host].projectDirectories))];
  const found = inRepository.find(
    (folder) => isFile(join(folder, SKILL_LOCK_FILE)) || directories.some((name) => isFolder(join(folder, name))),
  );
  return found === undefined || isHome(found, env) ? start : found;
}

const isHome = (folder: string, env: Environment): boolean => folder === resolveRealPath(homeFolder(env));

/** In the home folder itself, the project's skills folders are the global ones, and so is its lock. */
export function findSkillLockPath(options: DestinationOptions): string {
  const project = options.global ? undefined : findInstallProject(options);
  return join(
    project === undefined || isHome(project, options.env) ? dataFolder(options.env) : project,
    SKILL_LOCK_FILE,
  );
}

/** The skills folders that reach these hosts, as absolute paths. Two that are one through a link count once. */
export function destinationsFor(options: DestinationOptions): string[] {
  return destinationFinder(options)(options.hosts ?? []);
}

/** The same for many lists of hosts, with the project found once. */
export function destinationFinder(options: DestinationOptions): (hosts: readonly AnyHostId[]) => string[] {
  const project = options.global ? undefined : findInstallProject(options);
  const folderOf = (host: AnyHostId): string =>
    project === undefined
      ? userFolderOf(host, directoryOf(host, true), options.env)
      : join(project, directoryOf(host, false));
  return (hosts) => {
    const folders = [...new Set((hosts.length > 0 ? hosts : DEFAULT_HOSTS).map(folderOf))].sort();
    const real = folders.map(resolveRealPath);
    return folders.filter((_, index) => real.indexOf(real[index] ?? "") === index);
  };
}

/** The shared directory wherever a host reads it: a host that finds two copies may list both. */
function directoryOf(host: AnyHostId, global: boolean): string {
  assertReadsFolders(host);
  const { userDirectories, projectDirectories } = hostFolders(host);
  const directories = global ? userDirectories : projectDirectories;
  return directories.includes(SHARED_DIRECTORY) ? SHARED_DIRECTORY : (directories[0] ?? SHARED_DIRECTORY);
}
