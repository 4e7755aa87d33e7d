import OpenAI from "openai";
import type { ChatCompletion, ChatCompletionMessageParam } from "openai/resources/chat/completions";
import type { Choice } from "./choose.ts";
import type { Reply, Turn } from "./model.ts";
import { openaiClient, parseArguments, resultText } from "./openai-client.ts";
import { type Transport, withoutError } from "./transport.ts";

/** Ollama, llama.cpp and any other server that speaks Chat Completions. */
export function completionsTransport(choice: Choice): Transport {
  const client = openaiClient(choice);
  const send: Transport["send"] = async ({ system, turns, tools, maxTokens }, signal) => {
    const functions = tools.map(({ name, description, parameters }) => {
      return { type: "function" as const, function: { name, description, parameters: { ...parameters } } };
    });
    const completion = await client.chat.completions.create(
      {
        model: choice.id,
        messages: [{ role: "system", content: system }, ...turns.flatMap(messagesOf)],
        ...(functions.length > 0 && { tools: functions }),
        // OpenAI has renamed it to max_completion_tokens, which Ollama does not know.
        max_tokens: maxTokens,
      },
      { signal },
    );
    return replyOf(withoutError(completion));
  };
  return { send, errors: OpenAI };
}

function messagesOf(turn: Turn): ChatCompletionMessageParam[] {
  if (turn.role === "user") return [{ role: "user", content: turn.text }];
  if (turn.role === "assistant") return [turn.reply.native as ChatCompletionMessageParam];
  return turn.results.map((result) => ({ role: "tool", tool_call_id: result.callId, content: resultText(result) }));
}

function replyOf({ choices: [choice], usage }: ChatCompletion): Reply {
  if (!choice) throw new Error("the reply has no choices");
  const { message, finish_reason } = choice;
  const refused = message.refusal || finish_reason === "content_filter";
  return {
    text: message.content ?? message.refusal ?? "",
    calls: (message.tool_calls ?? [])
      .filter((call) => "function" in call)
      .map(({ id, function: called }) => ({ id, name: called.name, input: parseArguments(called.arguments) })),
    stop: refused ? "refused" : /^(?:length|error|abort)$/.test(finish_reason) ? "cut-off" : "complete",
    usage: { input: usage?.prompt_tokens ?? 0, output: usage?.completion_tokens ?? 0 },
    native: message,
  };
}
