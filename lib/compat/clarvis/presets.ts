import { join, sep } from "node:path";
import { HOST_IDS, HOSTS, type HostId, parseHostIds, SHARED_DIRECTORY } from "../../hosts/table.ts";
import { type PlaceOptions, placesOf, type SkillRoot, type SkillScope } from "./config.ts";

export type ClarvisSkillRootsOptions = PlaceOptions;

export interface HostSkillRootsOptions extends PlaceOptions {
  /** Every host by default. For a single host, the roots come in its own order. */
  hosts?: readonly HostId[] | undefined;
}

const CLARVIS_DIRECTORY = ".clarvis/skills";

/** The four roots of Clarvis, lowest precedence first. */
export function clarvisSkillRoots(options: ClarvisSkillRootsOptions = {}): SkillRoot[] {
  const { home, workspaceDir } = placesOf(options);
  return Object.entries({ agents: SHARED_DIRECTORY, clarvis: CLARVIS_DIRECTORY }).flatMap(([source, directory]) => [
    { path: join(home, directory), scope: "user", source },
    { path: join(workspaceDir, directory), scope: "workspace", source },
  ]);
}

const directoriesOf = (host: HostId, scope: SkillScope): readonly string[] =>
  scope === "user" ? HOSTS[host].userDirectories : HOSTS[host].projectDirectories;

/** The folders that agents read skills from, lowest precedence first. */
export function hostSkillRoots(options: HostSkillRootsOptions = {}): SkillRoot[] {
  const { home, workspaceDir } = placesOf(options);
  const hosts = options.hosts?.length ? parseHostIds(options.hosts) : HOST_IDS;
  const userWins = hosts.every((host) => HOSTS[host].winningScope === "user");
  const scopes: SkillScope[] = userWins ? ["workspace", "user"] : ["user", "workspace"];
  return scopes.flatMap((scope) => {
    const directories = [...new Set(hosts.flatMap((host) => directoriesOf(host, scope)))].reverse();
    // Hosts disagree on the order, so among several the folder that they share comes out on top.
    if (hosts.length > 1) directories.sort((a, b) => Number(a === SHARED_DIRECTORY) - Number(b === SHARED_DIRECTORY));
    return directories.map((directory) => {
      const owner = HOST_IDS.find((host) => directoriesOf(host, scope).includes(directory));
      const source = directory === SHARED_DIRECTORY || !owner ? "agents" : owner;
      return { path: join(scope === "user" ? home : workspaceDir, directory), scope, source, optional: true };
    });
  });
}

/** A root that is missing is taken for a typing slip, unless agents define it: most of theirs do not exist. */
export function mayBeMissing({ path, optional }: SkillRoot): boolean {
  const defined = HOST_IDS.flatMap((host) => [...HOSTS[host].userDirectories, ...HOSTS[host].projectDirectories]);
  const endsPath = (directory: string): boolean => directory.startsWith(".") && path.endsWith(sep + join(directory));
  return optional ?? [...defined, CLARVIS_DIRECTORY].some(endsPath);
}
