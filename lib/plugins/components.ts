// Finds the commands, agents, hooks and servers of a plugin.

import { join, resolve } from "node:path";
import { isFile, listEntries } from "../core/disk.ts";
import { textOf } from "../core/files.ts";
import { diskFile } from "../core/folder.ts";
import { isRecord } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";
import { isWithin } from "../core/paths.ts";
import { neverContent } from "../skill/shipping.ts";
import { DEFAULT_COMPONENTS } from "./formats.ts";
import { readJsonFile } from "./json-file.ts";
import { declaredPaths, definitionsOf, type Plugin, type PluginDefinition } from "./plugin.ts";

/** A file that is absent, huge or unreadable is empty. */
export function readSmallText(path: string): string {
  try {
    const file = isFile(path) ? diskFile(path) : undefined;
    return file && file.size <= LIMITS.entryBytes ? textOf(file) : "";
  } catch {
    return "";
  }
}

/** The Markdown files at or below a path. Links to folders below it are not followed. */
export function listMarkdownFiles(path: string): string[] {
  if (path.endsWith(".md")) return [path];
  return listEntries(path)
    .filter((entry) => (entry.isDirectory() ? !neverContent(entry.name) : entry.name.endsWith(".md")))
    .flatMap(({ name }) => listMarkdownFiles(join(path, name)));
}

function placesOf(plugin: Plugin, kind: keyof typeof DEFAULT_COMPONENTS): string[] {
  const declared = definitionsOf(plugin).flatMap((definition) => declaredPaths(definition, kind));
  const places = [DEFAULT_COMPONENTS[kind], ...declared.map(({ written }) => written)];
  return [...new Set(places.map((place) => resolve(plugin.root, place)))].filter((path) => isWithin(plugin.root, path));
}

export function listComponentFiles(plugin: Plugin, kind: "commands" | "agents"): string[] {
  return [...new Set(placesOf(plugin, kind).flatMap(listMarkdownFiles))];
}

/** Each object that holds hooks or MCP servers: a whole file, or a value in a manifest. */
export function readSettings(plugin: Plugin, kind: "hooks" | "mcpServers"): PluginDefinition[] {
  const { format, root } = plugin;
  const hasOwnServers = kind === "mcpServers" && (format === "agent-plugins" || format === "gemini");
  const paths = hasOwnServers ? (format === "gemini" ? [] : [join(root, "mcp.json")]) : placesOf(plugin, kind);
  const files = paths.flatMap((path) => readJsonFile(path) ?? []).map((file) => ({ file, at: [], data: file.data }));
  const inline = definitionsOf(plugin).flatMap(({ file, at, data: { [kind]: data } }) =>
    isRecord(data) ? [{ file, at: [...at, kind], data }] : [],
  );
  return [...files, ...inline];
}
