import { join } from "node:path";
import { resolveRealPath } from "../core/disk.ts";
import { type Environment, homeFolder } from "../core/platform.ts";
import { DEFAULT_HOSTS, HOSTS, type HostId, SHARED_DIRECTORY } from "../hosts/table.ts";
import { assertReadsFolders, findProject } from "../source/host-roots.ts";

export interface DestinationOptions {
  /** None means every host. */
  readonly hosts?: readonly HostId[] | undefined;
  readonly global?: boolean | undefined;
  readonly cwd: string;
  readonly env: Environment;
}

/** The skills folders that reach these hosts, as absolute paths. Two that are one through a link count once. */
export function destinationsFor({ hosts = [], global = false, cwd, env }: DestinationOptions): string[] {
  const base = global ? homeFolder(env) : findProject(cwd);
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
