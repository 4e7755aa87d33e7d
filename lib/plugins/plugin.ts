// Which folders are plugins, and which skills each loads.
import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { isWithin } from "../core/paths.ts";
import { remembered } from "../core/remembered.ts";
import {
  type ComponentKind,
  DEFAULT_COMPONENTS,
  PLUGIN_FORMAT_IDS,
  PLUGIN_FORMATS,
  type PluginFormat,
} from "./formats.ts";
import { type JsonFile, type JsonObject, type JsonPath, readJsonFile } from "./json-file.ts";
import { type Marketplace, type MarketplaceEntry, readMarketplaces } from "./marketplace.ts";

/** One folder can be several plugins: one for each format, and one for each marketplace entry that names it. */
export interface Plugin {
  /** Absolute. All that lies below it is installed together. */
  readonly root: string;
  readonly format: PluginFormat;
  /** What comes before the colon in `plugin:skill`. */
  readonly name: string;
  /** The ids of the hosts that install it. */
  readonly hosts: readonly string[];
  /** Undefined where the entry is the whole definition. */
  readonly manifest: JsonFile | undefined;
  readonly entry: MarketplaceEntry | undefined;
  /** Absolute. Each is a skill's folder or a folder of skills, and need not exist. */
  readonly skillPaths: readonly string[];
}

/** An object that describes a plugin: its manifest, or its entry in a marketplace. */
export interface PluginDefinition {
  readonly file: JsonFile;
  readonly at: JsonPath;
  readonly data: JsonObject;
}

export function definitionsOf({ manifest, entry }: Pick<Plugin, "manifest" | "entry">): PluginDefinition[] {
  return [...(manifest ? [{ file: manifest, at: [], data: manifest.data }] : []), ...(entry ? [entry] : [])];
}

/** The paths under a key such as `skills`, which holds one or a list of them. */
export function declaredPaths(
  { data, at }: PluginDefinition,
  kind: ComponentKind,
): { written: string; at: JsonPath }[] {
  const value = data[kind];
  if (typeof value === "string") return [{ written: value, at: [...at, kind] }];
  const items: unknown[] = Array.isArray(value) ? value : [];
  return items.flatMap((written, index) =>
    typeof written === "string" ? [{ written, at: [...at, kind, index] }] : [],
  );
}

/** Whether the plugin offers the skill in this folder. */
export function loadsSkill({ skillPaths, format }: Plugin, skillFolder: string): boolean {
  return skillPaths.some(
    (path) =>
      isWithin(path, skillFolder) && relative(path, skillFolder).split(sep).length <= PLUGIN_FORMATS[format].skillDepth,
  );
}

/** Folders are absolute. One finder reads each manifest once, and never throws for a broken one. */
export interface PluginFinder {
  /** The plugins whose root is this folder. */
  pluginsAt(folder: string): readonly Plugin[];
  /** The plugins whose root is this folder or lies above it, nearest first. */
  pluginsAround(folder: string): readonly Plugin[];
  marketplacesAt(folder: string): readonly Marketplace[];
}

export function pluginFinder(): PluginFinder {
  const marketplacesAt = remembered(readMarketplaces);
  const entriesAt = remembered((root) => {
    const bySource = new Map<string | undefined, MarketplaceEntry[]>();
    for (const entry of marketplacesAt(root).flatMap(({ entries }) => entries)) {
      const others = bySource.get(entry.source?.folder);
      if (others) others.push(entry);
      else bySource.set(entry.source?.folder, [entry]);
    }
    return bySource;
  });
  const entriesNaming = (root: string, from: string): MarketplaceEntry[] => [
    ...(entriesAt(from).get(root) ?? []),
    ...(dirname(from) === from ? [] : entriesNaming(root, dirname(from))),
  ];
  const pluginsAt = remembered((root) => readPlugins(root, entriesNaming(root, root)));
  const pluginsAround: PluginFinder["pluginsAround"] = remembered((folder) => [
    ...pluginsAt(folder),
    ...(dirname(folder) === folder ? [] : pluginsAround(dirname(folder))),
  ]);
  return { pluginsAt, pluginsAround, marketplacesAt };
}

function readPlugins(root: string, entries: readonly MarketplaceEntry[]): Plugin[] {
  return PLUGIN_FORMAT_IDS.flatMap((format) => {
    const manifest = readPluginManifest(root, format);
    // Only Claude's marketplace can define a plugin that has no manifest.
    const own = format === "claude" ? entries.filter((entry) => entry.format === "claude") : [];
    if (own.length > 0) return own.map((entry) => pluginOf(root, format, manifest, entry));
    return manifest ? [pluginOf(root, format, manifest, undefined)] : [];
  });
}

/** A plugin that a host has installed, by the first of that host's formats for which it has a manifest. */
export function readInstalledPlugin(
  root: string,
  formats: readonly [PluginFormat, ...PluginFormat[]],
  installedAs: string,
  entry: MarketplaceEntry | undefined,
): Plugin {
  const format = formats.find((each) => readPluginManifest(root, each)) ?? formats[0];
  const manifest = readPluginManifest(root, format);
  // Where the entry names the marketplace's own folder, the installed copy is a copy of that.
  const copied = entry && entry.source?.folder === entry.marketplaceRoot ? { ...entry, marketplaceRoot: root } : entry;
  const plugin = pluginOf(root, format, manifest, copied);
  return typeof manifest?.data.name === "string" ? plugin : { ...plugin, name: installedAs };
}

function readPluginManifest(root: string, format: PluginFormat): JsonFile | undefined {
  const file = readJsonFile(join(root, PLUGIN_FORMATS[format].manifest));
  // Many other programs have a plugin.json.
  return format === "agent-plugins" && !file?.text.includes("agent-plugins.org") ? undefined : file;
}

function pluginOf(root: string, format: PluginFormat, manifest?: JsonFile, entry?: MarketplaceEntry): Plugin {
  const name = [manifest?.data.name, entry?.data.name].find((value) => typeof value === "string") ?? basename(root);
  const hosts = manifest ? PLUGIN_FORMATS[format].hosts : ["claude-code", "copilot"];
  return { root, format, name, hosts, manifest, entry, skillPaths: findSkillPaths(root, format, manifest, entry) };
}

function findSkillPaths(root: string, format: PluginFormat, manifest?: JsonFile, entry?: MarketplaceEntry): string[] {
  const usual = join(root, DEFAULT_COMPONENTS.skills);
  if (format === "agent-plugins" || format === "gemini") return [usual];
  const declared = definitionsOf({ manifest, entry })
    .flatMap((definition) => declaredPaths(definition, "skills"))
    .map(({ written }) => resolve(root, written));
  // Claude Code takes a plugin with no folder of skills as one skill.
  if (declared.length === 0) return format === "claude" && !existsSync(usual) ? [usual, root] : [usual];
  // Entries that share the marketplace's own folder each pick their skills from it.
  const picksAny = declared.some((path) => path !== root) || existsSync(join(root, "SKILL.md"));
  const picksSkills = entry?.marketplaceRoot === root && entry.data.skills !== undefined && picksAny;
  return format === "claude" && !picksSkills ? [usual, ...declared] : declared;
}
