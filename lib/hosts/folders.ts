// Where each host looks for skills on this computer.
import { join, resolve } from "node:path";
import { type Environment, homeFolder } from "../core/platform.ts";
import { FOLDER_HOST_IDS, FOLDER_HOSTS, type FolderHostId } from "./folder-hosts.ts";
import { HOST_IDS, HOSTS, type HostId, parseIdsAmong } from "./table.ts";
import type { HostFolders } from "./traits.ts";

/** A host that skills can be installed for, whether or not skillz knows how it loads them. */
export type AnyHostId = HostId | FolderHostId;

export const ANY_HOST_IDS: readonly AnyHostId[] = [...HOST_IDS, ...FOLDER_HOST_IDS];

/** Whether skillz can give this host's verdict on a skill. */
export const isModelledHost = (host: AnyHostId): host is HostId => host in HOSTS;

export const hostFolders = (host: AnyHostId): HostFolders => (isModelledHost(host) ? HOSTS[host] : FOLDER_HOSTS[host]);

/** As `parseHostIds`, for the commands that need only a host's folders. */
export const parseAnyHostIds = (typed: readonly string[]): AnyHostId[] => parseIdsAmong(typed, ANY_HOST_IDS);

/** The absolute path of one of a host's `userDirectories`, which a variable such as CLAUDE_CONFIG_DIR may move. */
export function userFolderOf(host: AnyHostId, directory: string, env: Environment, home = homeFolder(env)): string {
  const { movedBy = {}, readsOnlyMoved } = hostFolders(host);
  for (const [variable, moved] of Object.entries(movedBy)) {
    const value = env[variable];
    if (value && readsOnlyMoved) return resolve(value, "skills");
    if (value && (moved === "" || directory.startsWith(`${moved}/`))) {
      return join(resolve(value), directory.slice(moved.length));
    }
  }
  return join(home, directory);
}
