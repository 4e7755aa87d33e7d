// What a file that is open in the editor belongs to.
import { homedir } from "node:os";
import { basename, dirname } from "node:path";
import { ancestorsOf, listEntries, resolveRealPath } from "../core/disk.ts";
import { CONFIGURABLE_RULE_IDS } from "../core/rule-ids.ts";
import type { PluginFinder } from "../plugins/plugin.ts";
import { isEntryName } from "../skill/manifest.ts";
import { type Config, ConfigError, configFinder, defaultConfig } from "../source/config.ts";
import { type Target, targetMaker } from "../source/targets.ts";
import { workspaceFinder } from "../source/workspace.ts";

/** The folders above a file, up to its repository's root. A SKILL.md that was left in the home folder owns nothing. */
function* foldersAbove(path: string): Generator<{ folder: string; names: string[] }> {
  for (const folder of ancestorsOf(dirname(path))) {
    if (folder === homedir()) return;
    const names = listEntries(folder).map(({ name }) => name);
    yield { folder, names };
    if (names.includes(".git")) return;
  }
}

export function findSkillFolder(path: string): string | undefined {
  if (isEntryName(basename(path))) return dirname(path);
  for (const { folder, names } of foldersAbove(path)) if (names.some(isEntryName)) return folder;
  return undefined;
}

/** The nearest folder that is a plugin or holds a marketplace. */
export function findPluginFolder(path: string, finder: PluginFinder): string | undefined {
  for (const { folder } of foldersAbove(path)) {
    if (finder.pluginsAt(folder).length > 0 || finder.marketplacesAt(folder).length > 0) return folder;
  }
  return undefined;
}

/** With a broken configuration the defaults apply, so that the other findings go on while it is being typed. */
export function readConfigAt(folder: string): { config: Config; configError?: ConfigError } {
  try {
    return { config: configFinder(CONFIGURABLE_RULE_IDS)(resolveRealPath(folder)) };
  } catch (error) {
    if (error instanceof ConfigError) return { config: defaultConfig(), configError: error };
    throw error;
  }
}

/** The folder need not exist yet. */
export function targetAt(folder: string, config: Config): Target {
  return targetMaker(workspaceFinder(), () => config)({ path: folder, realPath: resolveRealPath(folder) });
}
