import OpenAI from "openai";
import type { ChatCompletion, ChatCompletionMessageParam } from "openai/resources/chat/completions";
import * as v from "valibot";
import type { ModelChoice } from "./choose.ts";
import type { Reply, Turn } from "./model.ts";
import { openaiClient, resultText } from "./openai-client.ts";
import { messageContent, otherThan, parseToolArguments, tokenCount } from "./reply-parts.ts";
import { type Transport, withoutError } from "./transport.ts";

/** Ollama, llama.cpp and any other server that speaks Chat Completions. */
export function completionsTransport(choice: ModelChoice): Transport {
  const client = openaiClient(choice);
  const send: Transport["send"] = async ({ system, turns, tools }, signal) => {
    const functions = tools.map(({ name, description, parameters }) => {
      return { type: "function" as const, function: { name, description, parameters: { ...parameters } } };
    });
    const completion = await client.chat.completions.create(
      {
        model: choice.id,
        messages: [{ role: "system", content: system }, ...turns.flatMap(messagesOf)],
        ...(functions.length > 0 && { tools: functions }),
        // OpenAI has renamed it to max_completion_tokens, which Ollama does not know.
        ...(choice.maxTokens && { max_tokens: choice.maxTokens }),
      },
      { signal },
    );
    return parseReply(withoutError(completion));
  };
  return { send, errors: OpenAI };
}

function messagesOf(turn: Turn): ChatCompletionMessageParam[] {
  if (turn.role === "user") return [{ role: "user", content: turn.text }];
  if (turn.role === "assistant") return [turn.reply.native as ChatCompletionMessageParam];
  return turn.results.map((result) => ({ role: "tool", tool_call_id: result.callId, content: resultText(result) }));
}

const toolCall = v.object({
  id: v.nullish(v.string(), ""),
  function: v.object({ name: v.string(), arguments: v.optional(v.unknown()) }),
});

const completionSchema = v.object({
  choices: v.looseTuple([
    v.object({
      message: v.object({
        content: messageContent,
        refusal: v.nullish(v.string()),
        tool_calls: v.nullish(v.array(v.union([toolCall, otherThan("function")])), []),
      }),
      finish_reason: v.nullish(v.string(), ""),
    }),
  ]),
  usage: v.fallback(v.optional(v.object({ prompt_tokens: tokenCount, completion_tokens: tokenCount })), undefined),
});

function parseReply(completion: ChatCompletion): Reply {
  const { choices, usage } = v.parse(completionSchema, completion);
  const [{ message, finish_reason }] = choices;
  const refused = message.refusal || message.content.refused || finish_reason === "content_filter";
  const isCallLost = finish_reason === "tool_calls" && message.tool_calls.length === 0;
  const whole = isCallLost ? "unparsed-call" : "complete";
  return {
    text: message.content.text || (message.refusal ?? ""),
    calls: message.tool_calls
      .filter((call) => call !== undefined)
      .map(({ id, function: called }) => ({ id, name: called.name, input: parseToolArguments(called.arguments) })),
    stop: refused ? "refused" : /^(?:length|error|abort)$/.test(finish_reason) ? "cut-off" : whole,
    usage: { input: usage?.prompt_tokens ?? 0, output: usage?.completion_tokens ?? 0 },
    native: completion.choices[0]?.message,
  };
}
