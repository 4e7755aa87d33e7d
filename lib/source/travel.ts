// Finds out how a skill on disk travels.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, parse, sep } from "node:path";
import { isWithin, relativePosix } from "../core/paths.ts";
import { remembered } from "../core/remembered.ts";
import { HOST_IDS, HOSTS } from "../hosts/table.ts";
import { PLUGIN_FORMATS } from "../plugins/formats.ts";
import { loadsSkill, pluginFinder } from "../plugins/plugin.ts";
import { ENTRY_FILE } from "../skill/manifest.ts";
import type { Travel } from "../skill/outside.ts";
import { isWorkspace } from "./workspace.ts";

/** `folder` is a real path. `names` is its listing, which spares looks at the disk. */
export type TravelFinder = (folder: string, names?: readonly string[]) => Travel;

/** What is true of every skill below a folder. Paths are absolute. */
interface Ancestry {
  readonly repository?: string | undefined;
  readonly project?: string | undefined;
  readonly outerSkill?: string | undefined;
  readonly hasMarketplace?: boolean | undefined;
}

const MANIFEST_NAMES = new Set(Object.values(PLUGIN_FORMATS).map(({ manifest }) => manifest.split("/")[0]));

/** One finder examines each folder above the skills once. */
export function travelFinder(): TravelFinder {
  const finder = pluginFinder();
  // A plain skills/ is read by a host too, but nearly always holds skills that are meant to be installed elsewhere.
  const hostFolders = HOST_IDS.flatMap((id) => HOSTS[id].projectDirectories)
    .filter((path) => path.startsWith("."))
    .map((path) => join(sep, path));

  const ancestryOf: (folder: string) => Ancestry = remembered((folder) => {
    const isRepository = isRepositoryRoot(folder);
    const above = isRepository || dirname(folder) === folder ? {} : ancestryOf(dirname(folder));
    const hostFolder = hostFolders.find((ending) => folder.endsWith(ending));
    const isSkill = existsSync(join(folder, ENTRY_FILE)) && !isWorkspace(folder);
    return {
      repository: isRepository ? folder : above.repository,
      project: hostFolder ? folder.slice(0, -hostFolder.length) || sep : above.project,
      outerSkill: above.outerSkill ?? (isSkill ? folder : undefined),
      hasMarketplace: above.hasMarketplace || finder.marketplacesAt(folder).length > 0,
    };
  });

  return (folder, names) => {
    const parent = dirname(folder);
    const { project, outerSkill, hasMarketplace, ...above } = ancestryOf(parent);
    const repository = names?.includes(".git") !== false && isRepositoryRoot(folder) ? folder : above.repository;
    const mayBePlugin = hasMarketplace || !names || names.some((name) => MANIFEST_NAMES.has(name));
    const around = finder.pluginsAround(mayBePlugin ? folder : parent);
    const plugins = around.filter((one) => loadsSkill(one, folder));
    const [kind, root]: [Travel["kind"], string] = plugins[0]
      ? ["plugin", plugins[0].root]
      : project
        ? ["project", project]
        : outerSkill
          ? ["nested", around.find((one) => loadsSkill(one, outerSkill))?.root ?? outerSkill]
          : ["alone", folder];
    const top = repository === undefined ? parse(folder).root : isWithin(repository, root) ? repository : root;
    return {
      kind,
      root: relativePosix(folder, root),
      repository: repository && relativePosix(folder, repository),
      route: folder.slice(top.length).split(sep).filter(Boolean),
      plugins: [...new Set(plugins.map(({ name }) => name))],
    };
  };
}

/** A home folder that is kept in Git holds much that belongs to no skill, so it does not count. */
function isRepositoryRoot(folder: string): boolean {
  return basename(folder) !== "" && existsSync(join(folder, ".git")) && folder !== homedir();
}
