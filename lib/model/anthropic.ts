import Anthropic from "@anthropic-ai/sdk";
import type { Choice } from "./choose.ts";
import type { Reply, Turn } from "./model.ts";
import { clientOptions, type Transport, withoutError } from "./transport.ts";

export function anthropicTransport(choice: Choice): Transport {
  const client = new Anthropic({ ...clientOptions(choice), webhookKey: null, openTelemetry: false });
  const send: Transport["send"] = async ({ system, turns, tools, maxTokens }, signal) => {
    const body: Anthropic.MessageCreateParamsNonStreaming = {
      model: choice.id,
      max_tokens: maxTokens,
      messages: turns.map(messageOf),
    };
    // Many requests start with the same tools and system text, and a cached prefix is billed at a fraction.
    if (system) body.system = [{ type: "text", text: system, cache_control: { type: "ephemeral" } }];
    if (tools.length > 0) {
      body.tools = tools.map(({ name, description, parameters }) => {
        return { name, description, input_schema: { ...parameters, type: "object" } };
      });
    }
    return replyOf(withoutError(await client.messages.create(body, { signal })));
  };
  return { send, errors: Anthropic };
}

function messageOf(turn: Turn): Anthropic.MessageParam {
  if (turn.role === "user") return { role: "user", content: turn.text };
  if (turn.role === "assistant") return { role: "assistant", content: turn.reply.native as Anthropic.ContentBlock[] };
  const content = turn.results.map(({ callId, text, isError = false }): Anthropic.ToolResultBlockParam => {
    return { type: "tool_result", tool_use_id: callId, content: text, is_error: isError };
  });
  return { role: "user", content };
}

const COMPLETE: readonly (Anthropic.StopReason | null)[] = ["end_turn", "tool_use", "stop_sequence"];

/** A gateway may leave out `usage`. */
function replyOf({ content, stop_reason, usage }: Anthropic.Message): Reply {
  return {
    text: content.map((block) => (block.type === "text" ? block.text : "")).join(""),
    calls: content.filter((block) => block.type === "tool_use").map(({ id, name, input }) => ({ id, name, input })),
    stop: COMPLETE.includes(stop_reason) ? "complete" : stop_reason === "refusal" ? "refused" : "cut-off",
    usage: {
      input:
        (usage?.input_tokens ?? 0) + (usage?.cache_creation_input_tokens ?? 0) + (usage?.cache_read_input_tokens ?? 0),
      output: usage?.output_tokens ?? 0,
    },
    native: content,
  };
}
