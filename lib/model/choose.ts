import { UsageError } from "../core/errors.ts";
import { joinSentences, type Message } from "../core/locale.ts";
import type { Environment } from "../core/platform.ts";
import type { Provider } from "./model.ts";
import type { ModelSettings } from "./settings.ts";

export const DEFAULT_MODEL = "claude-sonnet-5-6";
/** What Anthropic's SDK allows for a reply of 32,000 tokens. */
const DEFAULT_REQUEST_SECONDS = 900;

/** All that a request needs. It holds the key, so it stays inside lib/model. */
export interface ModelChoice {
  readonly provider: Provider;
  readonly id: string;
  readonly endpoint: string;
  readonly key: string | undefined;
  readonly organization: string | undefined;
  readonly project: string | undefined;
  readonly workspace: string | undefined;
  /** Undefined leaves the length of a reply to the server, which knows what its context holds. */
  readonly maxTokens: number | undefined;
  readonly concurrency: number;
  readonly retries: number;
  readonly timeoutMs: number;
}

export const VARIABLES = {
  anthropic: { key: "ANTHROPIC_API_KEY", endpoint: "ANTHROPIC_BASE_URL" },
  openai: { key: "OPENAI_API_KEY", endpoint: "OPENAI_BASE_URL" },
  compatible: { key: "OPENAI_API_KEY", endpoint: "OPENAI_BASE_URL" },
} as const satisfies Record<Provider, object>;

const DEFAULT_ENDPOINTS: Partial<Record<Provider, string>> = {
  anthropic: "https://api.anthropic.com",
  openai: "https://api.openai.com/v1",
};

/** CI gives a missing secret as an empty variable, and a pasted one often ends in a line break. */
const read = (env: Environment, name: string): string | undefined => env[name]?.trim() || undefined;

/**
 * Throws a UsageError. Its code is `no_key` where the environment lacks what this model needs, and then its hint ends
 * with `alternative`: what the caller offers without a model.
 */
export function chooseModel(settings: ModelSettings, env: Environment, alternative?: Message): ModelChoice {
  const { provider, id } = parseModel(settings.model?.trim() ?? DEFAULT_MODEL, env);
  return {
    provider,
    id,
    key: keyOf(provider, id, env, alternative),
    endpoint: endpointOf(provider, id, env, alternative),
    organization: provider === "openai" ? read(env, "OPENAI_ORG_ID") : undefined,
    project: provider === "openai" ? read(env, "OPENAI_PROJECT_ID") : undefined,
    workspace: provider === "anthropic" ? read(env, "ANTHROPIC_WORKSPACE_ID") : undefined,
    maxTokens: settings.maxTokens,
    concurrency: settings.concurrency ?? 8,
    retries: settings.retries ?? 2,
    timeoutMs: Math.ceil((settings.requestSeconds ?? DEFAULT_REQUEST_SECONDS) * 1000),
  };
}

function parseModel(typed: string, env: Environment): Pick<ModelChoice, "provider" | "id"> {
  const [, prefix, rest] = /^(anthropic|openai|compatible):\s*(.*)$/is.exec(typed) ?? [];
  const id = rest ?? typed;
  if (!id) throw new UsageError("unknown_model", { en: `"${typed}" names no model.`, zh: `“${typed}”没有指明模型。` });
  if (prefix) return { provider: prefix.toLowerCase() as Provider, id };
  if (/^claude/i.test(id)) return { provider: "anthropic", id };
  if (/^(?:ft:)?(?:gpt-(?!oss)|o\d|chatgpt|codex-)/i.test(id)) return { provider: "openai", id };
  // Many users always have an Anthropic key set, so it decides the provider only for an id that mentions Claude.
  const isAnthropics = /claude|anthropic/i.test(id) && read(env, VARIABLES.anthropic.key);
  return { provider: read(env, VARIABLES.compatible.endpoint) && !isAnthropics ? "compatible" : "anthropic", id };
}

function notSet(name: string, id: string, hint: Message): UsageError {
  const wording = {
    en: `${name} is not set, and the model ${id} needs it.`,
    zh: `未设置 ${name}，而模型 ${id} 需要它。`,
  };
  return new UsageError("no_key", wording, { hint });
}

function keyOf(provider: Provider, id: string, env: Environment, alternative?: Message): string | undefined {
  const name = VARIABLES[provider].key;
  const key = read(env, name);
  if (key === undefined && provider !== "compatible") {
    const hint = {
      en: "Set it, or choose another provider with --model openai:ID or --model compatible:ID.",
      zh: "请设置该变量，或用 --model openai:ID、--model compatible:ID 改用其他提供方。",
    };
    throw notSet(name, id, joinSentences(hint, alternative));
  }
  if (key === undefined || /^[ -~]+$/.test(key)) return key;
  throw new UsageError(
    "bad_key",
    { en: `${name} holds a character that no key has.`, zh: `${name} 含有密钥中不会出现的字符。` },
    { hint: { en: "Copy the key again, on one line.", zh: "请重新复制密钥，并写在同一行。" } },
  );
}

function endpointOf(provider: Provider, id: string, env: Environment, alternative?: Message): string {
  const name = VARIABLES[provider].endpoint;
  const endpoint = read(env, name) ?? DEFAULT_ENDPOINTS[provider];
  const example = provider === "compatible" ? "http://localhost:11434/v1" : DEFAULT_ENDPOINTS[provider];
  const hint = { en: `Set it to an address such as ${example}.`, zh: `请将它设为形如 ${example} 的地址。` };
  if (endpoint === undefined) throw notSet(name, id, joinSentences(hint, alternative));
  const url = URL.canParse(endpoint) ? new URL(endpoint) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return endpoint.replace(/\/+$/, "");
  const wording = {
    en: `${name} must be an http or https address with no user name or password in it.`,
    zh: `${name} 必须是 http 或 https 地址，且不能包含用户名或密码。`,
  };
  throw new UsageError("bad_config", wording, { hint });
}
