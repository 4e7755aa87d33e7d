import type { ErrorCode } from "../core/error-codes.ts";
import { SkillzError } from "../core/errors.ts";
import type { Message } from "../core/locale.ts";

export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema of type object. */
  readonly parameters: object;
}

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  /** As the model wrote it, so not yet validated. Arguments that are not JSON stay a string. */
  readonly input: unknown;
}

export interface ToolCallResult {
  readonly callId: string;
  readonly text: string;
  readonly isError?: boolean;
}

/** In tokens. `input` includes what the provider read from its own prompt cache. */
export interface Usage {
  readonly input: number;
  readonly output: number;
}

export interface Reply {
  readonly text: string;
  /** Empty when the model has finished. The next turn must answer each one. */
  readonly calls: readonly ToolCall[];
  /** Only a `complete` reply says what the model would do. */
  readonly stop: "complete" | "refused" | "cut-off" | "unparsed-call";
  readonly usage: Usage;
  /** The provider's own form, as plain JSON. It is sent back unchanged, since thinking is signed or encrypted. */
  readonly native: unknown;
}

export type Turn =
  | { readonly role: "user"; readonly text: string }
  | { readonly role: "assistant"; readonly reply: Reply }
  | { readonly role: "tool"; readonly results: readonly ToolCallResult[] };

/** There is no temperature and no way to force a tool: current models refuse both. */
export interface ModelRequest {
  readonly system: string;
  readonly turns: readonly Turn[];
  readonly tools: readonly ToolSpec[];
}

export type Provider = "anthropic" | "openai" | "compatible";

export interface Model {
  readonly provider: Provider;
  readonly id: string;
  /** The base URL. It may hold a token, so it is for hashing and never for showing. */
  readonly endpoint: string;
  /** How many requests a caller may have under way. */
  readonly concurrency: number;
  /**
   * Throws a ModelError where this request failed, a UsageError where every request would (a bad key, an unknown
   * model, no credit), and the signal's reason once it is aborted.
   */
  send(request: ModelRequest, signal?: AbortSignal): Promise<Reply>;
}

/** One request that gave no usable answer, after the retries. */
export class ModelError extends SkillzError {
  override readonly name: string = "ModelError";
}

export const NO_USAGE: Usage = { input: 0, output: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return { input: a.input + b.input, output: a.output + b.output };
}

const STOP_ERRORS: Readonly<Record<Exclude<Reply["stop"], "complete">, readonly [ErrorCode, Message]>> = {
  refused: ["refused", { en: "The model refused to answer.", zh: "模型拒绝回答。" }],
  "cut-off": [
    "cut_off",
    {
      en: "The reply was cut off. Raise maxTokens in .skillkitrc.json, or the server's context.",
      zh: "回复被截断。请调高 .skillkitrc.json 中的 maxTokens，或加大服务器的上下文。",
    },
  ],
  "unparsed-call": [
    "unparsed_call",
    {
      en: "The model's tool call came back as plain text, or not at all. Check the server's chat template and tool parser.",
      zh: "模型的工具调用以纯文本形式返回，或已丢失。请检查服务器的对话模板和工具解析器。",
    },
  ],
};

/** The error that a reply amounts to, unless it is complete. */
export function stopError({ stop }: Reply): ModelError | undefined {
  return stop === "complete" ? undefined : new ModelError(...STOP_ERRORS[stop]);
}
