import Anthropic from "@anthropic-ai/sdk";
import * as v from "valibot";
import type { ModelChoice } from "./choose.ts";
import type { Reply, Turn } from "./model.ts";
import { otherThan, tokenCount } from "./reply-parts.ts";
import { clientOptions, type Transport, withoutError } from "./transport.ts";

/** This API needs a limit, and thinking counts toward it. */
const DEFAULT_MAX_TOKENS = 32_000;

/** Has the provider keep all up to this block. */
const CACHED = { cache_control: { type: "ephemeral" } } as const;

export function anthropicTransport(choice: ModelChoice): Transport {
  const client = new Anthropic({ ...clientOptions(choice), webhookKey: null, openTelemetry: false });
  const send: Transport["send"] = async ({ system, turns, tools }, signal) => {
    const body: Anthropic.MessageCreateParamsNonStreaming = {
      model: choice.id,
      max_tokens: choice.maxTokens ?? DEFAULT_MAX_TOKENS,
      messages: turns.map((turn, index) => messageOf(turn, index === turns.length - 1)),
    };
    // Many requests start with the same tools and system text, and a cached prefix is billed at a fraction.
    if (system) body.system = [{ type: "text", text: system, ...CACHED }];
    if (tools.length > 0) {
      body.tools = tools.map(({ name, description, parameters }) => {
        return { name, description, input_schema: { ...parameters, type: "object" } };
      });
    }
    return parseReply(withoutError(await client.messages.create(body, { signal })));
  };
  return { send, errors: Anthropic };
}

function messageOf(turn: Turn, isLast: boolean): Anthropic.MessageParam {
  if (turn.role === "user") return { role: "user", content: turn.text };
  if (turn.role === "assistant") return { role: "assistant", content: turn.reply.native as Anthropic.ContentBlock[] };
  const content = turn.results.map(({ callId, text, isError = false }, index): Anthropic.ToolResultBlockParam => {
    // The next request repeats this one, so it can read the whole conversation from the cache.
    const mark = isLast && index === turn.results.length - 1 && CACHED;
    return { type: "tool_result", tool_use_id: callId, content: text, is_error: isError, ...mark };
  });
  return { role: "user", content };
}

const COMPLETE = ["end_turn", "tool_use", "stop_sequence"];

const usageSchema = v.object({
  input_tokens: tokenCount,
  cache_creation_input_tokens: tokenCount,
  cache_read_input_tokens: tokenCount,
  output_tokens: tokenCount,
});

const messageSchema = v.object({
  content: v.array(
    v.union([
      v.object({ type: v.literal("text"), text: v.string() }),
      v.object({ type: v.literal("tool_use"), id: v.string(), name: v.string(), input: v.nullish(v.unknown(), {}) }),
      otherThan("text", "tool_use"),
    ]),
  ),
  stop_reason: v.nullish(v.string(), ""),
  usage: v.fallback(usageSchema, v.getFallbacks(usageSchema)),
});

function parseReply(message: Anthropic.Message): Reply {
  const { content, stop_reason, usage } = v.parse(messageSchema, message);
  return {
    text: content.map((block) => (block?.type === "text" ? block.text : "")).join(""),
    calls: content.filter((block) => block?.type === "tool_use").map(({ id, name, input }) => ({ id, name, input })),
    stop: COMPLETE.includes(stop_reason) ? "complete" : stop_reason === "refusal" ? "refused" : "cut-off",
    usage: {
      input: usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
      output: usage.output_tokens,
    },
    native: message.content,
  };
}
