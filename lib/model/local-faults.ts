// Two faults of local servers that come with a 200, and would pass for the model's own decision.
import { ModelError, type ModelRequest, type Reply, type Turn } from "./model.ts";

/** No context is this small. A lower count is a placeholder, or leaves out what the server had cached. */
const SMALLEST_CONTEXT = 256;

/** A word, or two characters of a script that has no spaces. Tokenizers spend a token or more on each. */
const AT_LEAST_A_TOKEN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|[\p{L}\p{M}\p{N}']+/gu;

function textsOf(turn: Turn): string[] {
  if (turn.role === "tool") return turn.results.map(({ text }) => text);
  return [turn.role === "user" ? turn.text : turn.reply.text];
}

/** Ollama drops what does not fit its context, and only its count of tokens shows that. */
export function assertPromptWasRead({ system, turns }: ModelRequest, { usage }: Reply): void {
  if (usage.input < SMALLEST_CONTEXT) return;
  const least = [system, ...turns.flatMap(textsOf)].join("\n").match(AT_LEAST_A_TOKEN)?.length ?? 0;
  if (usage.input >= least) return;
  throw new ModelError("prompt_cut", {
    en: `The server cut the prompt: it read ${usage.input} tokens of at least ${least}. Give the model a longer context, in Ollama with OLLAMA_CONTEXT_LENGTH.`,
    zh: `服务器截断了提示：至少有 ${least} 个 token，它只读取了 ${usage.input} 个。请加大模型的上下文，在 Ollama 中可设置 OLLAMA_CONTEXT_LENGTH。`,
  });
}

/** The ways in which chat templates have a model write a call. The group that matches is the tool's name. */
const WRITTEN_CALLS = [
  /"(?:name|function|tool)"\s*:\s*"([\w-]+)"\s*,\s*"(?:arguments|parameters|input|args)"/g,
  /"(?:arguments|parameters)"\s*:\s*\{[^{}]*\}\s*,\s*"name"\s*:\s*"([\w-]+)"/g,
  /(?:<function[= ]|<invoke |<tool_call>\s*|\[TOOL_CALLS\]\s*|to=functions\.|tool▁sep｜>|call:)(?:name=")?([\w-]+)/g,
  /^[[`]?([\w-]+)\(\w+=["']/gm,
];

/** Whether the model called one of its tools, but the server did not parse the call and gave it as text. */
export function hasUnparsedCall({ tools }: ModelRequest, { text, calls, stop }: Reply): boolean {
  if (stop !== "complete" || calls.length > 0) return false;
  const written = WRITTEN_CALLS.flatMap((form) => [...text.matchAll(form)].map(([, name]) => name));
  return tools.some(({ name }) => written.includes(name));
}
