// What each host demands of the values in its manifests, as seen by installing with the real one.

import type { Severity } from "../../core/diagnostic.ts";
import { isRecord } from "../../core/json.ts";
import type { Message } from "../../core/locale.ts";
import { AGENT_PLUGINS_SCHEMA, type MarketplaceFormat, type PluginFormat } from "../../plugins/formats.ts";

interface Expected {
  accepts(value: unknown): boolean;
  readonly wording: Message;
}

export interface FieldDemand extends Expected {
  readonly isRequired?: boolean;
  /** Given where the host installs the plugin all the same. */
  readonly severity?: Severity;
}

/** A key such as `owner.name` is looked at only where `owner` is an object. */
export type FieldTable = Readonly<Record<string, FieldDemand>>;

const expected = (accepts: Expected["accepts"], en: string, zh: string): Expected => ({ accepts, wording: { en, zh } });
const isText = (value: unknown): value is string => typeof value === "string";
const isTexts = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const matching = (pattern: RegExp, en: string, zh: string): Expected =>
  expected((value) => isText(value) && pattern.test(value), en, zh);
const oneOf = (...choices: string[]): Expected =>
  expected((value) => choices.some((choice) => choice === value), choices.join(" or "), ` ${choices.join(" 或 ")}`);
const required = (demand: Expected): FieldDemand => ({ ...demand, isRequired: true });
const tolerated = (demand: Expected): FieldDemand => ({ ...demand, severity: "warn" });
/** Codex takes null for an absent value. */
const orNull = ({ accepts, wording }: Expected): Expected => ({
  accepts: (value) => value === null || accepts(value),
  wording,
});

const TEXT = expected(isText, "text in quotes", "带引号的文本");
const TEXTS = expected(isTexts, "a list of texts", "文本列表");
const LIST = expected(Array.isArray, "a list", "列表");
const OBJECT = expected(isRecord, "an object", "对象");
const PERSON = expected(isRecord, 'an object such as {"name": "…"}', '形如 {"name": "…"} 的对象');
const PATHS = expected((value) => isText(value) || isTexts(value), "a path or a list of paths", "路径或路径列表");
const SETTINGS = expected(
  (value) => isText(value) || (typeof value === "object" && value !== null),
  "a path, a list or an object",
  "路径、列表或对象",
);
const SOURCE = expected((value) => isText(value) || isRecord(value), "a path or an object", "路径或对象");
const CLAUDE_NAME = matching(/^[^ ]+$/, "a name with no spaces", "不含空格的名称");

const CLAUDE_COMPONENTS = {
  skills: PATHS,
  agents: PATHS,
  commands: SETTINGS,
  hooks: SETTINGS,
  mcpServers: SETTINGS,
  lspServers: SETTINGS,
};

export const MANIFEST_FIELDS: Readonly<Record<PluginFormat, FieldTable>> = {
  claude: {
    name: required(CLAUDE_NAME),
    version: TEXT,
    description: tolerated(TEXT),
    author: tolerated(PERSON),
    homepage: tolerated(TEXT),
    repository: tolerated(TEXT),
    license: tolerated(TEXT),
    keywords: tolerated(TEXTS),
    ...CLAUDE_COMPONENTS,
  },
  codex: {
    name: tolerated(required(TEXT)),
    version: orNull(TEXT),
    description: orNull(TEXT),
    keywords: TEXTS,
    interface: orNull(OBJECT),
  },
  "agent-plugins": {
    $schema: required(oneOf(AGENT_PLUGINS_SCHEMA)),
    name: required(
      matching(
        /^(?!.*(?:--|\.\.))[a-z\d](?:[a-z\d.-]{0,62}[a-z\d])?$/,
        "up to 64 lower-case letters, digits, single dots and single hyphens",
        "最多 64 个小写字母、数字以及不连续的点和连字符",
      ),
    ),
    version: TEXT,
    description: TEXT,
    author: PERSON,
    keywords: TEXTS,
  },
  gemini: {
    name: required(matching(/^[a-z\d-]+$/i, "letters, digits and hyphens", "字母、数字和连字符")),
    version: required(TEXT),
  },
  cursor: {},
};

export const MARKETPLACE_FIELDS: Readonly<Record<MarketplaceFormat, FieldTable>> = {
  claude: {
    name: required(CLAUDE_NAME),
    owner: required(PERSON),
    "owner.name": required(TEXT),
    plugins: required(LIST),
  },
  codex: {
    name: required(matching(/^[\w-]+$/, "letters, digits, _ and -", "字母、数字、_ 和 -")),
    plugins: required(LIST),
  },
};

export const ENTRY_FIELDS: Readonly<Record<MarketplaceFormat, FieldTable>> = {
  claude: {
    name: required(CLAUDE_NAME),
    source: required(SOURCE),
    "source.source": required(oneOf("github", "url", "git-subdir", "npm", "archive", "command")),
    version: TEXT,
    description: TEXT,
    author: PERSON,
    keywords: TEXTS,
    strict: expected((value) => typeof value === "boolean", "true or false", " true 或 false"),
    ...CLAUDE_COMPONENTS,
  },
  codex: {
    name: required(TEXT),
    source: required(SOURCE),
    "policy.installation": oneOf("AVAILABLE", "NOT_AVAILABLE", "INSTALLED_BY_DEFAULT"),
    "policy.authentication": oneOf("ON_INSTALL", "ON_USE"),
  },
};

/** The key that each kind of remote source needs, in Claude's marketplace. */
export const SOURCE_KEYS: ReadonlyMap<unknown, string> = new Map([
  ["github", "repo"],
  ["url", "url"],
  ["git-subdir", "url"],
  ["npm", "package"],
  ["archive", "url"],
  ["command", "command"],
]);

export const REQUIRED_TEXT: FieldDemand = required(TEXT);

/** Claude Code adds a marketplace of one of these names only from Anthropic's own repositories. */
export const RESERVED_MARKETPLACES: ReadonlySet<unknown> = new Set([
  "agent-skills",
  "anthropic-agent-skills",
  "anthropic-marketplace",
  "anthropic-plugins",
  "claude-code-marketplace",
  "claude-code-plugins",
  "claude-for-financial-services",
  "claude-for-legal",
  "claude-plugins-official",
  "claude-tag-plugins",
  "financial-services-plugins",
  "first-party-plugins",
  "knowledge-work-plugins",
  "life-sciences",
]);
