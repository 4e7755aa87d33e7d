import OpenAI from "openai";
import type { Response, ResponseInputItem } from "openai/resources/responses/responses";
import type { Choice } from "./choose.ts";
import type { Reply, Turn } from "./model.ts";
import { openaiClient, parseArguments, resultText } from "./openai-client.ts";
import { type Transport, withoutError } from "./transport.ts";

/** OpenAI's own models, whose newest refuse tools on Chat Completions. */
export function responsesTransport(choice: Choice): Transport {
  const client = openaiClient(choice);
  const send: Transport["send"] = async ({ system, turns, tools, maxTokens }, signal) => {
    const response = await client.responses.create(
      {
        model: choice.id,
        instructions: system,
        input: turns.flatMap(itemsOf),
        tools: tools.map(({ name, description, parameters }) => {
          return { type: "function", name, description, parameters: { ...parameters }, strict: false };
        }),
        max_output_tokens: maxTokens,
        // Nothing is kept at OpenAI, so the reasoning has to travel with the conversation.
        store: false,
        include: ["reasoning.encrypted_content"],
      },
      { signal },
    );
    return replyOf(withoutError(response));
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

function replyOf({ output, status = "completed", incomplete_details, usage }: Response): Reply {
  const parts = output.flatMap((item) => (item.type === "message" ? item.content : []));
  const refused = parts.some(({ type }) => type === "refusal") || incomplete_details?.reason === "content_filter";
  return {
    text: parts.map((part) => (part.type === "refusal" ? part.refusal : part.text)).join(""),
    calls: output
      .filter((item) => item.type === "function_call")
      .map((call) => ({ id: call.call_id, name: call.name, input: parseArguments(call.arguments) })),
    stop: refused ? "refused" : status === "completed" ? "complete" : "cut-off",
    usage: { input: usage?.input_tokens ?? 0, output: usage?.output_tokens ?? 0 },
    native: output,
  };
}
