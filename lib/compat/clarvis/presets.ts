import { join, sep } from "node:path";
import { HOST_IDS, type HostId, parseHostIds, SHARED_DIRECTORY } from "../../hosts/table.ts";
import { hostRoots } from "../../source/host-roots.ts";
import { type BaseFolderOptions, resolveBaseFolders, type SkillRoot } from "./config.ts";

export type ClarvisSkillRootsOptions = BaseFolderOptions;

export interface HostSkillRootsOptions extends BaseFolderOptions {
  /** Every host by default. For a single host, the roots come in its own order. */
  hosts?: readonly HostId[] | undefined;
}

const CLARVIS_DIRECTORY = ".clarvis/skills";

/** The four roots of Clarvis, lowest precedence first. */
export function clarvisSkillRoots(options: ClarvisSkillRootsOptions = {}): SkillRoot[] {
  const { home, workspaceDir } = resolveBaseFolders(options);
  return Object.entries({ agents: SHARED_DIRECTORY, clarvis: CLARVIS_DIRECTORY }).flatMap(([source, directory]) => [
    { path: join(home, directory), scope: "user", source },
    { path: join(workspaceDir, directory), scope: "workspace", source },
  ]);
}

/** The folders that agents read skills from, lowest precedence first. */
export function hostSkillRoots(options: HostSkillRootsOptions = {}): SkillRoot[] {
  const { home, workspaceDir } = resolveBaseFolders(options);
  return hostRoots({ home, project: workspaceDir }, options.hosts?.length ? parseHostIds(options.hosts) : HOST_IDS);
}

export const isClarvisDirectory = (path: string): boolean => path.endsWith(join(sep, CLARVIS_DIRECTORY));
