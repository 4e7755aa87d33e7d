// What the four manifests should hold. An existing one gets its name and version set, and keeps every other byte.

import { join } from "node:path";
import { locator } from "../../core/diagnostic.ts";
import { UsageError } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import { joinSentences, type Message } from "../../core/locale.ts";
import { AGENT_PLUGINS_SCHEMA, DEFAULT_COMPONENTS, MARKETPLACE_FILES, PLUGIN_FORMATS } from "../../plugins/formats.ts";
import { type JsonFile, type JsonObject, type JsonPath, jsonRangeOf, readJsonFile } from "../../plugins/json-file.ts";
import { type Marketplace, type MarketplaceEntry, readMarketplaces } from "../../plugins/marketplace.ts";
import { chooseName, chooseVersion, type PluginIdentity, type WantedIdentity } from "./identity.ts";
import { withJsonValue } from "./json-text.ts";

export interface PlannedManifest {
  /** From the repository's root. */
  readonly path: string;
  /** Undefined where the file is new. */
  readonly before: JsonFile | undefined;
  readonly text: string;
  readonly isChanged: boolean;
}

export interface ManifestsPlan extends PluginIdentity {
  /** What follows the @ when the plugin is installed. */
  readonly marketplaceName: string;
  readonly files: readonly PlannedManifest[];
  /** Whether the manifests that exist have this version already. */
  readonly isSameVersion: boolean;
  /** Whether plugin.json is another program's, and so left alone. */
  readonly hasForeignPluginJson: boolean;
}

type Setting = readonly [at: JsonPath, value: unknown];

/** An Agent Plugins manifest has no other key but `$schema`. Its author may have taken that out, and it stays out. */
const PORTABLE_KEY = /^(?:name|version|description|author|homepage|repository|license|keywords|extensions)$/;
/** Claude Code keeps such marketplace names for Anthropic. */
const RESERVED_MARKETPLACE = /^(?:agent-skills|knowledge-work-plugins|life-sciences)$/;

/** Writes nothing. Throws a UsageError for a manifest that cannot be edited, or where name or version is unclear. */
export function planManifests(root: string, wanted: WantedIdentity = {}): ManifestsPlan {
  const read = (format: keyof typeof PLUGIN_FORMATS): JsonFile | undefined =>
    editable(readJsonFile(join(root, PLUGIN_FORMATS[format].manifest)));
  const [claude, gemini, rootJson] = [read("claude"), read("gemini"), read("agent-plugins")];
  // These two are never made, but a host that finds its own prefers it, so their versions have to follow.
  const others = (["codex", "cursor"] as const).map((format) => ({ format, file: read(format) }));
  const marketplace = readMarketplaces(root).find(({ format }) => format === "claude");
  editable(marketplace?.file);
  if (marketplace && !claude) assertRoomForManifest(marketplace);
  const packageJson = readJsonFile(join(root, "package.json"))?.data ?? {};

  const hasOnlyPortableKeys = Object.keys(rootJson?.data ?? {}).every((key) => PORTABLE_KEY.test(key));
  const isOurs =
    hasOnlyPortableKeys ||
    String(rootJson?.data.$schema).includes("agent-plugins.org") ||
    (claude !== undefined && rootJson?.data.name === claude.data.name);
  const portable = isOurs ? rootJson : undefined;
  const entry = marketplace && findOwnEntry(marketplace, wanted.name ?? claude?.data.name);
  const sourcesOf = (files: readonly (JsonFile | undefined)[]) =>
    files.flatMap((file) => (file ? [{ file, data: file.data }] : []));
  const main = [...sourcesOf([claude, portable, gemini]), ...(entry ? [entry] : [])];
  const all = [...main, ...sourcesOf(others.map(({ file }) => file))];
  const name = chooseName(root, main.length > 0 ? main : all, packageJson, wanted.name);
  const version = chooseVersion(root, all, packageJson, { name, version: wanted.version });

  const known = [...all.map(({ data }) => data), packageJson];
  const description = known.map((data) => data.description).find(isText) ?? `The skills of ${name}`;
  const author = {
    name: [...known.map((data) => data.author), marketplace?.file.data.owner].map(personName).find(isText) ?? name,
  };
  const identity: Setting[] = [
    [["name"], name],
    [["version"], version],
  ];
  const ownName = marketplace?.file.data.name;
  const marketplaceName = isText(ownName) ? ownName : marketplaceNameFor(name);
  const newEntry = { name, source: "./", description };
  const newMarketplace = { name: marketplaceName, description, owner: author, plugins: [newEntry] };

  const files = [
    planFile(PLUGIN_FORMATS.claude.manifest, claude, identity, { name, version, description, author }),
    planFile(
      MARKETPLACE_FILES.claude,
      marketplace?.file,
      marketplace ? marketplaceSettings(marketplace, entry, newMarketplace, version) : [],
      newMarketplace,
    ),
    isOurs &&
      planFile(PLUGIN_FORMATS["agent-plugins"].manifest, portable, identity, {
        $schema: AGENT_PLUGINS_SCHEMA,
        name,
        version,
        description,
        author,
      }),
    planFile(PLUGIN_FORMATS.gemini.manifest, gemini, identity, { name, version, description }),
    ...others.map(({ format, file }) => file && planFile(PLUGIN_FORMATS[format].manifest, file, identity, {})),
  ].filter((file) => typeof file === "object");
  const versions = all.flatMap(({ data }) => data.version ?? []);
  const isSameVersion = versions.length > 0 && versions.every((other) => other === version);
  return { name, version, marketplaceName, files, isSameVersion, hasForeignPluginJson: !isOurs };
}

function planFile(
  path: string,
  before: JsonFile | undefined,
  settings: readonly Setting[],
  fresh: JsonObject,
): PlannedManifest {
  if (!before) return { path, before, text: `${JSON.stringify(fresh, null, 2)}\n`, isChanged: true };
  const text = settings.reduce((sofar, [at, value]) => withJsonValue(sofar, [...at], value), before.text);
  // A byte order mark goes, since hosts that parse strictly refuse it.
  return { path, before, text, isChanged: before.hasBom || text !== before.text };
}

/** Claude Code stops loading a plugin that its entry defines alone, once a manifest appears in its folder. */
function assertRoomForManifest({ entries, root, file }: Marketplace): void {
  const listsComponents = (data: JsonObject): boolean => Object.keys(DEFAULT_COMPONENTS).some((kind) => kind in data);
  const entry = entries.find(
    ({ source, data }) => source?.folder === root && data.strict === false && listsComponents(data),
  );
  if (!entry) return;
  const { manifest } = PLUGIN_FORMATS.claude;
  const reason = {
    en: `With "strict": false, Claude Code would stop loading this plugin once ${manifest} exists.`,
    zh: `设置了 "strict": false 时，一旦存在 ${manifest}，Claude Code 就不再加载该插件。`,
  };
  const hint = {
    en: "Remove that key. The plugin keeps its skills, under the prefix of the new manifest's name.",
    zh: "请删除该键。插件的技能不变，但前缀会变为新清单中的名称。",
  };
  throw manifestError(file, reason, [...entry.at, "strict"], hint);
}

/** The entry for the repository as a whole. One that lists its own choice of skills is another plugin. */
function findOwnEntry({ entries, root }: Marketplace, name: unknown): MarketplaceEntry | undefined {
  const atRoot = entries.filter(({ source }) => source?.folder === root);
  return atRoot.find(({ data }) => data.name === name) ?? atRoot.find(({ data }) => data.skills === undefined);
}

function marketplaceSettings(
  { file, entries }: Marketplace,
  entry: MarketplaceEntry | undefined,
  fresh: { name: string; owner: JsonObject; plugins: readonly { name: string }[] },
  version: string,
): Setting[] {
  const required = ["name", "owner", "plugins"] as const;
  const missing = required.filter((key) => !(key in file.data)).map((key): Setting => [[key], fresh[key]]);
  const { plugins } = file.data;
  const [newEntry] = fresh.plugins;
  if (plugins === undefined) return missing;
  if (!Array.isArray(plugins)) {
    throw manifestError(file, { en: '"plugins" is not a list.', zh: "“plugins”不是列表。" }, ["plugins"]);
  }
  // The same plugin may be listed by the repository's address, which leads here as well.
  const namesake = entry ?? entries.find(({ data }) => data.name === newEntry?.name);
  if (!namesake) return [...missing, [["plugins", plugins.length], newEntry]];
  if (!entry && namesake.source) {
    const { written } = namesake.source;
    const reason = {
      en: `The plugin in ${written} has the name "${newEntry?.name}" already.`,
      zh: `${written} 中的插件已使用名称“${newEntry?.name}”。`,
    };
    throw manifestError(file, reason, namesake.at, { en: "Give another with --name.", zh: "请用 --name 另取一个。" });
  }
  if (!entry) return missing;
  const ownVersion: Setting[] = "version" in entry.data ? [[[...entry.at, "version"], version]] : [];
  return [...missing, [[...entry.at, "name"], newEntry?.name], ...ownVersion];
}

const marketplaceNameFor = (name: string): string => (RESERVED_MARKETPLACE.test(name) ? `${name}-marketplace` : name);

const isText = (value: unknown): value is string => typeof value === "string" && value.trim() !== "";

/** package.json also has the form `Name <mail> (url)`. */
const personName = (person: unknown): unknown =>
  isRecord(person) ? person.name : isText(person) && person.replace(/[<(].*/s, "").trim();

function editable(file: JsonFile | undefined): JsonFile | undefined {
  if (file?.fault) throw manifestError(file, file.fault.reason);
  // Writing it back would lose the characters that could not be read.
  if (file?.text.includes("\uFFFD")) {
    throw manifestError(file, { en: "The file is not saved as UTF-8.", zh: "该文件不是以 UTF-8 保存的。" });
  }
  return file;
}

const REPAIR_HINT: Message = {
  en: "Repair it, or remove it to get a new one.",
  zh: "请修正该文件，或删除它以便重新生成。",
};

function manifestError(file: JsonFile, reason: Message, at?: JsonPath, hint = REPAIR_HINT): UsageError {
  const [offset = 0] = (at ? jsonRangeOf(file, at) : file.fault?.range) ?? [];
  const { line, column } = locator(file.text)(offset);
  const place = `${file.path}:${line}:${column}`;
  return new UsageError("bad_config", joinSentences({ en: `${place}:`, zh: `${place}：` }, reason), { hint });
}
