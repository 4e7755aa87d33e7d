// The plugins that each host has installed, from its own records. A cache also holds old versions, so none is scanned.

import { join, sep } from "node:path";
import { listEntries } from "../core/disk.ts";
import type { HostId } from "../hosts/table.ts";
import { PLUGIN_FORMATS, type PluginFormat } from "../plugins/formats.ts";
import { type MarketplaceEntry, readMarketplaces } from "../plugins/marketplace.ts";
import { readInstalledPlugin } from "../plugins/plugin.ts";
import type { InstalledPlugin, Restriction } from "./restriction.ts";
import type { Root } from "./root-folders.ts";
import {
  entriesAt,
  itemsAt,
  readClaudeSettings,
  type SettingsReader,
  textAt,
  textsAt,
  valueAt,
} from "./settings-files.ts";

export interface PluginRoot extends Root {
  readonly plugin: InstalledPlugin;
}

interface PluginRecord {
  readonly id: string;
  readonly folder: string;
  /** It may define the plugin, in place of a manifest. */
  readonly entry?: MarketplaceEntry | undefined;
  readonly isForProject?: boolean;
  readonly disabledBy: Restriction | undefined;
}

function splitId(id: string): { name: string; marketplace: string } {
  const at = id.lastIndexOf("@");
  return at > 0 ? { name: id.slice(0, at), marketplace: id.slice(at + 1) } : { name: id, marketplace: "" };
}

function findEntry(marketplaceFolder: string | undefined, id: string): MarketplaceEntry | undefined {
  const entries = marketplaceFolder ? readMarketplaces(marketplaceFolder).flatMap(({ entries }) => entries) : [];
  return entries.find(({ data }) => data.name === splitId(id).name);
}

const off = (file: string, setting: string, command?: string[]): Restriction => ({
  effect: "off",
  file,
  setting,
  ...(command && { command }),
});

function* claudeCode(reader: SettingsReader): Generator<PluginRecord> {
  const { read, ownPath, project } = reader;
  const settings = readClaudeSettings(reader);
  for (const [id, installs] of entriesAt(
    read(ownPath("claude-code", "plugins/installed_plugins.json")).data,
    "plugins",
  )) {
    const forProject = itemsAt(installs).find((install) => textAt(install, "projectPath") === project);
    const cached = textAt(
      forProject ?? itemsAt(installs).find((install) => !textAt(install, "projectPath")),
      "installPath",
    );
    if (!cached) continue;
    const known = valueAt(
      read(ownPath("claude-code", "plugins/known_marketplaces.json")).data,
      splitId(id).marketplace,
    );
    const entry = findEntry(textAt(known, "installLocation"), id);
    // A marketplace that is a folder on this computer is used where it lies.
    const live = textAt(known, "source", "source") === "directory" ? entry?.source?.folder : undefined;
    const nearest = settings.findLast(({ data }) => valueAt(data, "enabledPlugins", id) !== undefined);
    const file = nearest?.path ?? ownPath("claude-code", "settings.json");
    const disabledBy = valueAt(nearest?.data, "enabledPlugins", id)
      ? undefined
      : off(file, `enabledPlugins.${id}`, ["claude", "plugin", "enable", id]);
    yield { id, folder: live ?? cached, entry, isForProject: forProject !== undefined, disabledBy };
  }
}

/** Of a plugin's cached versions, Codex takes `local`, and else the highest. */
function* codex({ read, ownPath }: SettingsReader): Generator<PluginRecord> {
  const { path: file, data } = read(ownPath("codex", "config.toml"));
  for (const [id, plugin] of entriesAt(data, "plugins")) {
    const cache = ownPath("codex", "plugins/cache", splitId(id).marketplace, splitId(id).name);
    const versions = listEntries(cache).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
    versions.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    const version = versions.includes("local") ? "local" : versions.at(-1);
    const disabledBy = valueAt(plugin, "enabled") === false ? off(file, `plugins."${id}".enabled`) : undefined;
    if (version) yield { id, folder: join(cache, version), disabledBy };
  }
}

/** Each extension has a list of folders, with `!` before those where it is off. The last that matches decides. */
function* gemini({ read, ownPath, project }: SettingsReader): Generator<PluginRecord> {
  const here = `/${project.replaceAll(sep, "/")}/`.replace(/^\/+/, "/");
  const coversProject = (rule: string): boolean => {
    const folder = rule.replace(/^!/, "");
    return folder.endsWith("*") ? here.startsWith(folder.slice(0, -1)) : here === folder;
  };
  const extensions = ownPath("gemini", "extensions");
  for (const { name } of listEntries(extensions).filter((entry) => !entry.isFile())) {
    const install = read(join(extensions, name, ".gemini-extension-install.json")).data;
    const folder = (textAt(install, "type") === "link" && textAt(install, "source")) || join(extensions, name);
    const id = textAt(read(join(folder, PLUGIN_FORMATS.gemini.manifest)).data, "name");
    if (!id) continue;
    const { path: file, data } = read(join(extensions, "extension-enablement.json"));
    const isOff = textsAt(data, id, "overrides").findLast(coversProject)?.startsWith("!");
    const command = ["gemini", "extensions", "enable", id, "--scope", "workspace"];
    yield { id, folder, disabledBy: isOff ? off(file, `${id}.overrides`, command) : undefined };
  }
}

/** A plugin from a marketplace that is a folder is used where it lies, and only the settings name it. */
function* copilot({ read, ownPath }: SettingsReader): Generator<PluginRecord> {
  const [settings, config] = [read(ownPath("copilot", "settings.json")), read(ownPath("copilot", "config.json"))];
  function findDisabling(id: string, record?: unknown): Restriction | undefined {
    const [command, chosen] = [["copilot", "plugin", "enable", id], valueAt(settings.data, "enabledPlugins", id)];
    if (chosen !== undefined) return chosen ? undefined : off(settings.path, `enabledPlugins.${id}`, command);
    return valueAt(record, "enabled") === false ? off(config.path, "installedPlugins", command) : undefined;
  }
  for (const record of itemsAt(config.data, "installedPlugins")) {
    const id = [textAt(record, "name"), textAt(record, "marketplace")].filter(Boolean).join("@");
    const folder = textAt(record, "cache_path");
    if (folder) yield { id, folder, disabledBy: findDisabling(id, record) };
  }
  for (const [id] of entriesAt(settings.data, "enabledPlugins")) {
    const source = valueAt(settings.data, "extraKnownMarketplaces", splitId(id).marketplace, "source");
    const entry = textAt(source, "source") === "directory" ? findEntry(textAt(source, "path"), id) : undefined;
    if (entry?.source) yield { id, folder: entry.source.folder, entry, disabledBy: findDisabling(id) };
  }
}

interface PluginHost {
  readonly readRecords: (reader: SettingsReader) => Iterable<PluginRecord>;
  /** The manifests that it takes, in the order of trying. The first is also assumed for a plugin with none. */
  readonly formats: readonly [PluginFormat, ...PluginFormat[]];
  /** Whether it calls a skill `plugin:skill`, which then shadows no other. */
  readonly prefixesNames: boolean;
}

const PLUGIN_HOSTS: Readonly<Partial<Record<HostId, PluginHost>>> = {
  "claude-code": { readRecords: claudeCode, formats: ["claude"], prefixesNames: true },
  codex: { readRecords: codex, formats: ["codex", "agent-plugins", "claude"], prefixesNames: true },
  gemini: { readRecords: gemini, formats: ["gemini"], prefixesNames: false },
  copilot: { readRecords: copilot, formats: ["claude", "agent-plugins", "codex"], prefixesNames: false },
};

/** The folders that hold the skills of a host's plugins, also of those that are off. Highest precedence first. */
export function findPluginRoots(host: HostId, reader: SettingsReader): PluginRoot[] {
  const traits = PLUGIN_HOSTS[host];
  if (!traits) return [];
  const { readRecords, formats, prefixesNames } = traits;
  return [...readRecords(reader)].flatMap(({ id, folder, entry, isForProject, disabledBy }) => {
    // A plugin that is gone has no skills, and one that may not be listed has none for its host either.
    if (listEntries(folder).length === 0) return [];
    const { name, skillPaths } = readInstalledPlugin(folder, formats, splitId(id).name, entry);
    const plugin = { id, prefix: prefixesNames ? `${name}:` : "", disabledBy };
    const scope = isForProject ? "workspace" : "user";
    return [...new Set(skillPaths)].map((path): PluginRoot => ({ path, scope, optional: true, plugin }));
  });
}
