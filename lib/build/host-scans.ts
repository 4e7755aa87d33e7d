// Tells whether a host would find a SKILL.md that is written into a skill's dist/. Some hosts search their skills
// folders at any depth, and would list the copy as a second skill.
import { basename, dirname, join, sep } from "node:path";
import { ancestorsOf, listEntries, resolveRealPath } from "../core/disk.ts";
import { type Environment, homeFolder } from "../core/platform.ts";
import { HOSTS } from "../hosts/table.ts";
import { isEntryName } from "../skill/manifest.ts";
import type { Target } from "../source/targets.ts";

/** Of a plugin, and of a project for a host that does not look inside a skill. */
const SKILLS = "skills";
const PLUGIN_MARKER = /^(?:\.[\w-]+-plugin|plugin\.json|[\w-]+\.plugin\.json|gemini-extension\.json)$/;
/** Variables that move a host's folder away from the home folder. */
const HOST_HOME_VARIABLES = ["CLAUDE_CONFIG_DIR", "CODEX_HOME"];

const HOST_DIRECTORIES = [
  ...new Set(Object.values(HOSTS).flatMap((host) => [...host.projectDirectories, ...host.userDirectories])),
]
  .filter((directory) => directory !== SKILLS)
  .map((directory) => directory.split("/"));

/**
 * Gives the test. A skill is scanned where it lies in a host's or a plugin's skills folder, or is linked into one.
 * Such links are looked for from the home folder, and from each folder above the skill and above `cwd`.
 */
export function hostScanTest(cwd: string, env: Environment): (target: Target) => boolean {
  /** The real paths of the hosts' folders, and of what is linked into them. */
  const scanned = new Set<string>();
  const examined = new Set<string>();
  const plugins = new Set<string>();

  function addScanned(folder: string): void {
    scanned.add(resolveRealPath(folder));
    for (const link of listLinks(folder)) scanned.add(resolveRealPath(link));
  }

  function examine(base: string): void {
    if (examined.has(base)) return;
    examined.add(base);
    const names = listEntries(base).map(({ name }) => name);
    for (const parts of HOST_DIRECTORIES) if (names.includes(parts[0] ?? "")) addScanned(join(base, ...parts));
    if (!names.some((name) => PLUGIN_MARKER.test(name))) return;
    plugins.add(base);
    addScanned(join(base, SKILLS));
  }

  return ({ kind, path, realPath }) => {
    if (examined.size === 0) {
      for (const base of [homeFolder(env), ...ancestorsOf(cwd)]) examine(base);
      for (const home of HOST_HOME_VARIABLES.flatMap((name) => env[name] || [])) addScanned(join(home, SKILLS));
    }
    // An archive's dist/ is made beside the name that was given, wherever that name leads.
    const starts = kind === "folder" ? [path, realPath] : [dirname(path), resolveRealPath(dirname(path))];
    const folders = [...new Set(starts.flatMap((start) => [...ancestorsOf(start)]))];
    for (const folder of folders) examine(folder);
    // A marketplace's manifest, further up, can make a plugin of a folder that has none of its own.
    const isInPlugin = (folder: string): boolean => [...ancestorsOf(folder)].some((above) => plugins.has(above));
    return folders.some(
      (folder) => scanned.has(folder) || (basename(folder) === SKILLS && (kind === "archive" || isInPlugin(folder))),
    );
  };
}

/** The links in a skills folder, and in the folders that group its skills. */
function listLinks(folder: string, isTop = true): string[] {
  const entries = listEntries(folder);
  if (!isTop && entries.some(({ name }) => isEntryName(name))) return [];
  return entries.flatMap((entry) => {
    const path = folder + sep + entry.name;
    return entry.isSymbolicLink() ? [path] : entry.isDirectory() ? listLinks(path, false) : [];
  });
}
