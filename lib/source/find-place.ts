// Which hosts read the folder that a named skill lies in.
import { basename, dirname, join, relative, sep } from "node:path";
import { ancestorsOf, isFile, resolveRealPath } from "../core/disk.ts";
import { type Environment, homeFolder } from "../core/platform.ts";
import { ANY_HOST_IDS, hostFolders, userFolderOf } from "../hosts/folders.ts";
import { HOST_IDS, HOSTS, type HostId } from "../hosts/table.ts";
import { type Dropped, drop } from "../hosts/verdict.ts";
import { readsFolders } from "./host-roots.ts";
import type { PlaceInRoot } from "./placed-verdicts.ts";

/** A plain `skills` is left out: in a repository it holds skills for others to install. */
const PROJECT_DIRECTORIES = [...new Set(ANY_HOST_IDS.flatMap((host) => hostFolders(host).projectDirectories))].filter(
  (path) => path.startsWith("."),
);

const userFoldersOf = (host: HostId, env: Environment): string[] =>
  HOSTS[host].userDirectories.map((directory) => userFolderOf(host, directory, env));

interface SkillsFolder {
  readonly root: string;
  /** As a person would name it. */
  readonly label: string;
  /** The folders that a host reads in the same project, or for the same user. */
  readonly foldersOf: (host: HostId) => string[];
}

/** For each host, a skill's place in the nearest skills folder above it. Nothing where it is not installed in one. */
export function placeFinder(env: Environment): (folder: string) => (host: HostId) => PlaceInRoot | Dropped | undefined {
  const userFolders = new Set(HOST_IDS.flatMap((host) => userFoldersOf(host, env)));

  function skillsFolderAt(root: string): SkillsFolder | undefined {
    // `skill` for `skills` is a slip that only OpenCode forgives.
    if (basename(root) === "skill" && !dirname(root).endsWith("opencode")) {
      const meant = skillsFolderAt(`${root}s`);
      return meant && { ...meant, root, label: meant.label.slice(0, -1) };
    }
    if (basename(root) !== "skills") return undefined;
    if (userFolders.has(root)) {
      const label = root.startsWith(homeFolder(env) + sep) ? join("~", relative(homeFolder(env), root)) : root;
      return { root, label, foldersOf: (host) => userFoldersOf(host, env) };
    }
    const label = PROJECT_DIRECTORIES.find((directory) => root.endsWith(join(sep, directory)));
    if (!label) return undefined;
    const project = root.slice(0, -label.length);
    return { root, label, foldersOf: (host) => HOSTS[host].projectDirectories.map((path) => join(project, path)) };
  }

  return (folder) => {
    const above = [...ancestorsOf(dirname(folder))];
    const found = above.map(skillsFolderAt).find(Boolean);
    if (!found) return () => undefined;
    const { root, label, foldersOf } = found;
    const place: PlaceInRoot = {
      root,
      route: relative(root, folder).split(sep),
      realPath: resolveRealPath(folder),
      insideSkill: above.slice(0, above.indexOf(root)).some((outer) => isFile(join(outer, "SKILL.md"))),
    };
    return (host) => {
      const folders = foldersOf(host);
      if (folders.includes(root)) return place;
      // An install puts a copy where each host reads, and that copy stands for this one.
      const hasCopy = folders.some((other) => isFile(join(other, basename(folder), "SKILL.md")));
      if (hasCopy || !readsFolders(host)) return undefined;
      return drop("folder-unread", {
        en: `it is in ${label}, which this host does not read`,
        zh: `它位于 ${label}，而该宿主不读取这个文件夹`,
      });
    };
  };
}
