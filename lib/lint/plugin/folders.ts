// Finds the plugins and marketplaces below the folders that are linted.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { listEntries } from "../../core/disk.ts";
import { isWithin } from "../../core/paths.ts";
import { MARKETPLACE_FILES, PLUGIN_FORMATS } from "../../plugins/formats.ts";
import type { PluginFinder } from "../../plugins/plugin.ts";
import { isEntryName } from "../../skill/manifest.ts";
import { neverContent } from "../../skill/shipping.ts";
import { isFixture } from "../../source/folder-kinds.ts";

/** A folder with none of these names in it has no manifest, which spares a look for each. */
const MANIFEST_STARTS = new Set(
  [...Object.values(PLUGIN_FORMATS).map(({ manifest }) => manifest), ...Object.values(MARKETPLACE_FILES)].map(
    (path) => path.split("/")[0],
  ),
);
/** A manifest in one of these has blanks to fill in, or is somebody else's. */
const NOT_INSTALLED = /^[._]?(?:templates?|boilerplate|skeleton|vendor|third[-_]party)$|[-_]template$|\{\{/i;

/** `skills` are folders that need no listing, since a manifest inside a skill is only its content. */
export function findPluginRoots(searched: string, skills: ReadonlySet<string>, finder: PluginFinder): string[] {
  const roots = new Set<string>();

  function visit(folder: string, route: readonly string[]): void {
    const entries = listEntries(folder);
    if (entries.some(({ name }) => MANIFEST_STARTS.has(name))) {
      const marketplaces = finder.marketplacesAt(folder);
      if (marketplaces.length > 0 || finder.pluginsAt(folder).length > 0) roots.add(folder);
      for (const { source } of marketplaces.flatMap((marketplace) => marketplace.entries)) {
        if (source && isWithin(folder, source.folder) && existsSync(source.folder)) roots.add(source.folder);
      }
    }
    if (route.length > 0 && entries.some(({ name }) => isEntryName(name))) return;
    for (const entry of entries) {
      if (!entry.isDirectory()) continue;
      const path = join(folder, entry.name);
      if (skills.has(path) || neverContent(entry.name) || NOT_INSTALLED.test(entry.name)) continue;
      const inner = [...route, entry.name];
      if (!isFixture(searched, { route: [...inner, ""], outer: undefined })) visit(path, inner);
    }
  }

  visit(searched, []);
  // A marketplace above may define a plugin that has no manifest.
  if (finder.pluginsAt(searched).length > 0) roots.add(searched);
  return [...roots];
}
