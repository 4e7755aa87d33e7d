// The names under which a plugin or a project offers its skills, commands and agents.

import { basename, dirname, join } from "node:path";
import { listEntries } from "../../core/disk.ts";
import { isRecord } from "../../core/json.ts";
import { listComponentFiles, readSmallText } from "../../plugins/components.ts";
import { definitionsOf, type Plugin } from "../../plugins/plugin.ts";
import { ENTRY_FILE } from "../../skill/manifest.ts";

/** A file goes by its own name, or its folder's, and by the one in its frontmatter, even if that is broken. */
export function readNamesOf(files: readonly string[]): string[] {
  return files.flatMap((file) => {
    const text = readSmallText(file);
    if (text === "") return [];
    const declared = /^name:[ \t]*["']?([^\r\n"']+)/m.exec(text)?.[1]?.trim();
    const own = basename(file) === ENTRY_FILE ? basename(dirname(file)) : basename(file, ".md");
    return declared === undefined ? [own] : [own, declared.slice(declared.lastIndexOf(":") + 1)];
  });
}

/** Each skill of a plugin asks for the same names. */
function oncePerPlugin(read: (plugin: Plugin) => string[]): (plugin: Plugin) => ReadonlySet<string> {
  const known = new WeakMap<Plugin, ReadonlySet<string>>();
  return (plugin) => {
    const names = known.get(plugin) ?? new Set(read(plugin));
    known.set(plugin, names);
    return names;
  };
}

export const readAgentNames = oncePerPlugin((plugin) => readNamesOf(listComponentFiles(plugin, "agents")));

/** All that may follow `plugin:`. */
export const readOfferedNames = oncePerPlugin((plugin) => {
  const folders = plugin.skillPaths.flatMap((path) => [path, ...listEntries(path).map(({ name }) => join(path, name))]);
  const files = [...folders.map((folder) => join(folder, ENTRY_FILE)), ...listComponentFiles(plugin, "commands")];
  const inline = definitionsOf(plugin).flatMap(({ data }) =>
    isRecord(data.commands) ? Object.keys(data.commands) : [],
  );
  return [...readNamesOf(files), ...inline, ...readAgentNames(plugin)];
});
