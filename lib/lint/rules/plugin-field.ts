import { isRecord } from "../../core/json.ts";
import { closest, didYouMean } from "../../core/suggest.ts";
import { DEFAULT_COMPONENTS } from "../../plugins/formats.ts";
import type { Marketplace } from "../../plugins/marketplace.ts";
import type { Plugin, PluginDefinition } from "../../plugins/plugin.ts";
import {
  ENTRY_FIELDS,
  type FieldTable,
  MANIFEST_FIELDS,
  MARKETPLACE_FIELDS,
  REQUIRED_TEXT,
  RESERVED_MARKETPLACES,
  SOURCE_KEYS,
} from "../plugin/field-tables.ts";
import { atValue, withManifest } from "../plugin/findings.ts";
import type { FileFinding, PluginRule } from "../rule.ts";

export const pluginField: PluginRule = {
  id: "plugin-field",
  severity: "error",
  summary: { en: "A manifest has the keys and values that its host needs", zh: "清单必须具备宿主要求的键和值" },
  explanation: {
    en: "A host refuses a plugin or a whole marketplace for a missing key or a value of the wrong type. Where it installs the plugin all the same, as Claude Code does with an `author` that is text, this is a warning. So is a misspelt key, which is ignored.",
    zh: "缺少必需的键或值的类型不对时，宿主会拒绝该插件甚至整个市场。如果宿主仍会安装（例如 Claude Code 遇到文本形式的 `author`），则只是警告。拼错的键会被忽略，同样是警告。",
  },
  examples: { bad: withManifest({ version: 1 }), good: withManifest({ version: "1.0.0" }) },
  *checkFolder({ plugins, marketplaces }) {
    for (const plugin of plugins) {
      const { manifest: file, format } = plugin;
      if (file && !file.fault) yield* fieldFindings({ file, at: [], data: file.data }, MANIFEST_FIELDS[format]);
      yield* rivalDefinitions(plugin);
    }
    for (const marketplace of marketplaces) if (!marketplace.file.fault) yield* marketplaceFindings(marketplace);
  },
};

function* fieldFindings({ file, at, data }: PluginDefinition, table: FieldTable): Generator<FileFinding> {
  const others = Object.keys(data).filter((key) => !Object.hasOwn(table, key));
  for (const [name, { accepts, wording, isRequired, severity }] of Object.entries(table)) {
    const [first = name, second] = name.split(".");
    const holder = second === undefined ? data : data[first];
    if (!isRecord(holder)) continue;
    const value = holder[second ?? first];
    const hint = { en: `Make it ${wording.en}.`, zh: `它应为${wording.zh}。` };
    if (value !== undefined) {
      const message = { en: `"${name}" has a value that is not allowed.`, zh: `“${name}”的值不符合要求。` };
      if (!accepts(value)) yield { ...atValue(file, [...at, ...name.split(".")]), severity, message, hint };
      continue;
    }
    const matters = second === undefined && (isRequired || name in DEFAULT_COMPONENTS || name === "version");
    const typed = matters ? others.find((key) => closest(key, [name])) : undefined;
    if (typed !== undefined) {
      const message = { en: `The key "${typed}" is ignored.`, zh: `键“${typed}”会被忽略。` };
      const level = isRequired ? severity : "warn";
      yield { ...atValue(file, [...at, typed]), severity: level, message, hint: didYouMean(name) };
    } else if (isRequired) {
      const message = { en: `The required key "${name}" is missing.`, zh: `缺少必需的键“${name}”。` };
      yield { ...atValue(file, [...at, first]), severity, message, hint };
    }
  }
}

function* marketplaceFindings({ file, format, entries }: Marketplace): Generator<FileFinding> {
  const { data } = file;
  yield* fieldFindings({ file, at: [], data }, MARKETPLACE_FIELDS[format]);
  for (const entry of entries) {
    const { source } = entry.data;
    const key = format === "claude" && isRecord(source) ? SOURCE_KEYS.get(source.source) : undefined;
    yield* fieldFindings(entry, { ...ENTRY_FIELDS[format], ...(key && { [`source.${key}`]: REQUIRED_TEXT }) });
  }
  const stray = Array.isArray(data.plugins) ? data.plugins.findIndex((item) => !isRecord(item)) : -1;
  if (stray !== -1) {
    yield {
      ...atValue(file, ["plugins", stray]),
      message: { en: "This entry is not an object.", zh: "该条目不是对象。" },
      hint: { en: 'Write {"name": "…", "source": "./…"}.', zh: '请写成 {"name": "…", "source": "./…"}。' },
    };
  }
  const isAnthropics = isRecord(data.owner) && /anthropic/i.test(`${data.owner.name} ${data.owner.email}`);
  if (format === "claude" && RESERVED_MARKETPLACES.has(data.name) && !isAnthropics) {
    yield {
      ...atValue(file, ["name"]),
      message: {
        en: `Claude Code keeps the name "${data.name}" for Anthropic, and refuses this marketplace.`,
        zh: `Claude Code 把名称“${data.name}”保留给 Anthropic，会拒绝该市场。`,
      },
      hint: { en: "Choose another name.", zh: "请换一个名称。" },
    };
  }
}

function* rivalDefinitions({ manifest, entry }: Plugin): Generator<FileFinding> {
  if (!manifest || entry?.data.strict !== false) return;
  if (!["skills", "commands", "agents", "hooks"].some((key) => key in entry.data)) return;
  yield {
    ...atValue(entry.file, [...entry.at, "strict"]),
    message: {
      en: 'With "strict": false the entry is the whole definition, but the plugin has a plugin.json too. Claude Code loads neither.',
      zh: '"strict": false 表示该条目就是完整的定义，但插件还有 plugin.json。Claude Code 两者都不会加载。',
    },
    hint: { en: 'Remove "strict", or the plugin.json.', zh: '请删除 "strict" 或 plugin.json。' },
  };
}
