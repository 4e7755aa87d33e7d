import OpenAI from "openai";
import type { Response, ResponseInputItem } from "openai/resources/responses/responses";
import * as v from "valibot";
import type { ModelChoice } from "./choose.ts";
import type { Reply, Turn } from "./model.ts";
import { openaiClient, resultText } from "./openai-client.ts";
import { messageContent, otherThan, parseToolArguments, tokenCount } from "./reply-parts.ts";
import { type Transport, withoutError } from "./transport.ts";

/** OpenAI's own models, whose newest refuse tools on Chat Completions. */
export function responsesTransport(choice: ModelChoice): Transport {
  const client = openaiClient(choice);
  const send: Transport["send"] = async ({ system, turns, tools }, signal) => {
    const response = await client.responses.create(
      {
        model: choice.id,
        instructions: system,
        input: turns.flatMap(itemsOf),
        tools: tools.map(({ name, description, parameters }) => {
          return { type: "function", name, description, parameters: { ...parameters }, strict: false };
        }),
        ...(choice.maxTokens && { max_output_tokens: choice.maxTokens }),
        // Nothing is kept at OpenAI, so the reasoning, which comes encrypted, has to travel with the conversation.
        store: false,
      },
      { signal },
    );
    return parseReply(withoutError(response));
  };
  return { send, errors: OpenAI };
}

function itemsOf(turn: Turn): ResponseInputItem[] {
  if (turn.role === "user") return [{ role: "user", content: turn.text }];
  if (turn.role === "assistant") return turn.reply.native as ResponseInputItem[];
  return turn.results.map((result) => {
    return { type: "function_call_output", call_id: result.callId, output: resultText(result) };
  });
}

const responseSchema = v.object({
  output: v.array(
    v.union([
      v.object({ type: v.literal("message"), content: messageContent }),
      v.object({
        type: v.literal("function_call"),
        call_id: v.string(),
        name: v.string(),
        arguments: v.optional(v.unknown()),
      }),
      otherThan("message", "function_call"),
    ]),
  ),
  status: v.nullish(v.string(), "completed"),
  incomplete_details: v.nullish(v.object({ reason: v.nullish(v.string()) })),
  usage: v.fallback(v.optional(v.object({ input_tokens: tokenCount, output_tokens: tokenCount })), undefined),
});

function parseReply(response: Response): Reply {
  const { output, status, incomplete_details, usage } = v.parse(responseSchema, response);
  const contents = output.flatMap((item) => (item?.type === "message" ? item.content : []));
  const refused = contents.some((content) => content.refused) || incomplete_details?.reason === "content_filter";
  return {
    text: contents.map(({ text }) => text).join(""),
    calls: output
      .filter((item) => item?.type === "function_call")
      .map((call) => ({ id: call.call_id, name: call.name, input: parseToolArguments(call.arguments) })),
    stop: refused ? "refused" : status === "completed" ? "complete" : "cut-off",
    usage: { input: usage?.input_tokens ?? 0, output: usage?.output_tokens ?? 0 },
    native: response.output,
  };
}
