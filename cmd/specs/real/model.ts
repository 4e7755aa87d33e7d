// A scripted model on loopback, in the four streamed protocols that the agents speak.

/** Codex offers the tools of an MCP server in a `namespace`. */
export type Turn =
  { readonly text: string } | { readonly tool: string; readonly namespace?: string; readonly input: object };

export interface Refusal {
  readonly status: number;
  readonly type: string;
  readonly message: string;
}

/** Answers a request, given as its JSON text. */
export type Script = (request: string) => Turn | Refusal | undefined | Promise<Turn | Refusal | undefined>;

export interface ScriptedModel extends Disposable {
  readonly url: string;
  /** The bodies of the requests that offered tools, which leaves out those for a title or a route. */
  readonly requests: readonly unknown[];
}

type Events = readonly object[];

function messagesEvents(turn: Turn, id: string): Events {
  const usage = { input_tokens: 100, output_tokens: 10 };
  const [content_block, delta, stop_reason] =
    "tool" in turn
      ? [
          { type: "tool_use", id, name: turn.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(turn.input) },
          "tool_use",
        ]
      : [{ type: "text", text: "" }, { type: "text_delta", text: turn.text }, "end_turn"];
  return [
    { type: "message_start", message: { id, type: "message", role: "assistant", model: "m", content: [], usage } },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ];
}

function responsesEvents(turn: Turn, id: string): Events {
  const item =
    "tool" in turn
      ? {
          type: "function_call",
          call_id: id,
          name: turn.tool,
          namespace: turn.namespace,
          arguments: JSON.stringify(turn.input),
        }
      : { type: "message", role: "assistant", content: [{ type: "output_text", text: turn.text }] };
  return [
    { type: "response.output_item.done", item },
    {
      type: "response.completed",
      response: { id, usage: { input_tokens: 100, output_tokens: 10, total_tokens: 110 } },
    },
  ];
}

function geminiEvents(turn: Turn): Events {
  const part = "tool" in turn ? { functionCall: { name: turn.tool, args: turn.input } } : turn;
  const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 };
  return [{ candidates: [{ finishReason: "STOP", content: { role: "model", parts: [part] } }], usageMetadata }];
}

function completionsEvents(turn: Turn, id: string): Events {
  const call = "tool" in turn && { name: turn.tool, arguments: JSON.stringify(turn.input) };
  const said =
    "text" in turn ? { content: turn.text } : { tool_calls: [{ index: 0, id, type: "function", function: call }] };
  const choice = { index: 0, delta: { role: "assistant", ...said }, finish_reason: call ? "tool_calls" : "stop" };
  const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
  return [{ id, object: "chat.completion.chunk", model: "m", choices: [choice], usage }];
}

const PROTOCOLS: readonly (readonly [pathEnd: string, (turn: Turn, id: string) => Events])[] = [
  ["/messages", messagesEvents],
  ["/responses", responsesEvents],
  [":streamGenerateContent", geminiEvents],
  ["/chat/completions", completionsEvents],
];

/** Takes a list of turns in order. Where there is no turn, it says "Done." */
export function startScriptedModel(turns: readonly Turn[] | Script = []): ScriptedModel {
  const requests: unknown[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      const eventsOf = PROTOCOLS.find(([end]) => new URL(request.url).pathname.endsWith(end))?.[1];
      if (!eventsOf) return new Response("{}", { status: 404 });
      const body = (await request.json()) as { tools?: unknown[] };
      const isSideRequest = eventsOf !== responsesEvents && !body.tools?.length;
      const index = isSideRequest ? -1 : requests.push(body) - 1;
      const turn = typeof turns === "function" ? await turns(JSON.stringify(body)) : turns[index];
      if (turn && "status" in turn) {
        const { status, type, message } = turn;
        return Response.json({ type: "error", error: { type, code: type, message } }, { status });
      }
      const stream = eventsOf(turn ?? { text: "Done." }, `turn_${requests.length}`).map(
        (event) => `${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
      );
      if (eventsOf === completionsEvents) stream.push("data: [DONE]\n\n");
      return new Response(stream.join(""), { headers: { "content-type": "text/event-stream" } });
    },
  });
  return { url: server.url.origin, requests, [Symbol.dispose]: () => void server.stop(true) };
}
