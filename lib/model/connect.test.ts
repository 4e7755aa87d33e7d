import { describe, expect, test } from "bun:test";
import { UsageError } from "../core/errors.ts";
import { connectModel } from "./connect.ts";
import { type Answer, MOCK_KEY, MOCK_MODELS, MOCK_USAGE, startMock } from "./fixtures/mock.ts";
import { ModelError, type ModelRequest } from "./model.ts";

const ASK: ModelRequest = {
  system: "Be brief.",
  turns: [{ role: "user", text: "Weigh it." }],
  tools: [{ name: "weigh", description: "Weighs.", parameters: { type: "object", properties: {} } }],
};

const failureOf = (reply: Promise<unknown>) => reply.then(() => expect.unreachable()).catch((error) => error);

describe.each(Object.entries(MOCK_MODELS))("%s", (provider, model) => {
  test("holds a conversation with tools, and carries the thinking back", async () => {
    const calls = ["flour", "salt"].map((what) => ({ name: "weigh", input: { what } }));
    using mock = await startMock(({ history }) => (history.length > 0 ? { text: "3 g" } : { text: "Wait.", calls }));
    const client = connectModel({ model }, mock.env);
    const reply = await client.send(ASK);
    expect(reply).toMatchObject({ text: "Wait.", calls, stop: "complete", usage: MOCK_USAGE });
    const results = reply.calls.map(({ id }, index) => ({ callId: id, text: `r${index}`, isError: index === 1 }));
    const turns = [...ASK.turns, { role: "assistant", reply } as const, { role: "tool", results } as const];
    expect(await client.send({ ...ASK, turns })).toMatchObject({ text: "3 g", calls: [] });
    expect(mock.requests[1]).toMatchObject({
      provider,
      system: "Be brief.",
      prompt: "Weigh it.",
      history: [{ result: "r0" }, { input: { what: "salt" }, result: expect.stringContaining("r1") }],
    });
    expect(JSON.stringify(mock.requests[1]?.body)).not.toMatch(/temperature|tool_choice/);

    const stripped = JSON.parse(JSON.stringify(turns).replace(/signature|encrypted_content|reasoning_content/, "x"));
    expect((await failureOf(client.send({ ...ASK, turns: stripped }))).message).toContain("answered 400");
    expect((await failureOf(client.send({ ...ASK, turns: turns.slice(0, 2) }))).message).toContain("answered 400");
  });

  test("needs neither tools nor a system text", async () => {
    using mock = await startMock(() => ({ text: "Yes." }));
    expect((await connectModel({ model }, mock.env).send({ ...ASK, system: "", tools: [] })).text).toBe("Yes.");
  });

  test.each(["refused", "cut-off"] as const)("tells a %s reply from a complete one", async (stop) => {
    using mock = await startMock(() => ({ stop }));
    expect((await connectModel({ model }, mock.env).send(ASK)).stop).toBe(stop);
  });

  test("retries 429, 529 and a reply that breaks off", async () => {
    const answers: Answer[] = [{ fault: "drop", midway: true }, { status: 429 }, { status: 529 }];
    using mock = await startMock(() => answers.shift() ?? { text: "At last." });
    expect((await connectModel({ model, retries: 3 }, mock.env).send(ASK)).text).toBe("At last.");
  });

  test.each<[Answer, string]>([
    [{ status: 529 }, "http"],
    [{ status: 400 }, "http"],
    [{ fault: "drop" }, "connection"],
    [{ fault: "hang" }, "timeout"],
    [{ fault: "hang", midway: true }, "timeout"],
  ])("reports %j as the failure of one request", async (answer, code) => {
    using mock = await startMock(() => answer);
    const settings = { model, ...(code === "timeout" ? { requestSeconds: 0.1 } : { retries: 0 }) };
    const error = await failureOf(connectModel(settings, mock.env).send(ASK));
    expect(error).toBeInstanceOf(ModelError);
    expect(error.code).toBe(code);
    expect(mock.requests.length).toBeLessThan(2);
  });

  test.each([
    ["<html>", "is not in this API's format. Check"],
    ["{}", "is not in this API's format. Check"],
    ['{"error":{"message":"Upstream is down"}}', "no usable reply: Upstream is down"],
  ])("says what is wrong with a 200 that holds %s", async (raw, words) => {
    using mock = await startMock(() => ({ raw }));
    const error = await failureOf(connectModel({ model }, mock.env).send(ASK));
    expect(error).toMatchObject({ code: "bad_reply", message: expect.stringContaining(words) });
  });

  test.each([200, 500])("an endless reply with status %i ends at the limit, and is not retried", async (endless) => {
    using mock = await startMock(() => ({ endless }));
    const error = await failureOf(connectModel({ model, retries: 2 }, mock.env).send(ASK));
    expect(error).toMatchObject({ code: "reply_too_large", message: expect.stringContaining("limit of 32 MiB") });
    expect(mock.requests).toHaveLength(1);
  });

  test("a bad key and an unknown model are usage errors, and are not retried", async () => {
    using mock = await startMock(() => ({}));
    const env = { ...mock.env, ANTHROPIC_API_KEY: "sk-wrong", OPENAI_API_KEY: "sk-wrong" };
    const badKey = await failureOf(connectModel({ model }, env).send(ASK));
    const badModel = await failureOf(connectModel({ model: `${model}-x` }, mock.env).send(ASK));
    for (const error of [badKey, badModel]) expect(error).toBeInstanceOf(UsageError);
    expect(badKey.code).toBe("bad_key");
    expect(badModel.code).toBe("unknown_model");
    expect(Bun.inspect(badKey.wording)).not.toContain("sk-wrong");
    expect(mock.rejections).toHaveLength(2);
  });

  test.each<[Answer, string]>([
    [{ status: 402 }, "quota"],
    [{ status: 400, message: "Your credit balance is too low to access the API." }, "quota"],
    [{ status: 400, message: "You have reached your specified API usage limits." }, "quota"],
    [{ status: 429, error: { code: "insufficient_quota" } }, "quota"],
    [{ status: 429, error: { details: { error_code: "enforced_spend_limit_reached" } } }, "quota"],
    [{ raw: '{"error":{"code":402,"message":"Pay first"}}' }, "quota"],
    [{ status: 400, message: "anthropic-workspace-id is required for this key" }, "bad_key"],
    [{ status: 403 }, "bad_key"],
    [{ status: 400, error: { details: { error_code: "cmek_key_disabled" } } }, "bad_key"],
    [{ status: 400, message: '"auto" tool choice requires --enable-auto-tool-choice' }, "unknown_model"],
    [{ status: 500, message: "tools param requires --jinja flag" }, "unknown_model"],
  ])("%j stops everything, and is not retried", async (answer, code) => {
    using mock = await startMock(() => answer);
    const error = await failureOf(connectModel({ model }, mock.env).send(ASK));
    expect(error).toBeInstanceOf(UsageError);
    expect([error.code, mock.requests.length]).toEqual([code, 1]);
  });

  test("retries a gateway's 200 that holds a 502, and blames a flagged input on that request alone", async () => {
    const answers: Answer[] = [
      { raw: '{"error":{"code":502,"message":"Upstream is down"}}' },
      { status: 429, message: "You exceeded your current quota for this minute" },
      { status: 403, error: { metadata: { reasons: ["violence"], flagged_input: "Weigh it." } } },
    ];
    using mock = await startMock(() => answers.shift() ?? {});
    const error = await failureOf(connectModel({ model }, mock.env).send(ASK));
    expect(error).toBeInstanceOf(ModelError);
    expect(error.message).toContain("answered 403");
  });

  test.each(["Some words, and more. ".repeat(1500), "把表格里的数字加起来。".repeat(1200)])(
    "a prompt that the server cut is an error, and one that it read is not (%#)",
    async (system) => {
      const counts = [7900, 2050];
      using mock = await startMock(() => ({ text: "No.", usage: { input: counts.shift() ?? 0 } }));
      const send = () => connectModel({ model }, mock.env).send({ ...ASK, system });
      expect((await send()).stop).toBe("complete");
      const message = expect.stringContaining("OLLAMA_CONTEXT_LENGTH");
      expect(await failureOf(send())).toMatchObject({ code: "prompt_cut", message });
    },
  );

  test("maxTokens is sent where it is set, or where the API needs it", async () => {
    using mock = await startMock(() => ({}));
    for (const maxTokens of [500, undefined]) await connectModel({ model, maxTokens }, mock.env).send(ASK);
    const sent = mock.requests.map(({ body }) => body.max_tokens ?? body.max_output_tokens);
    expect(sent).toEqual([500, provider === "anthropic" ? 32_000 : undefined]);
  });

  test("only Anthropic is told the workspace", async () => {
    using mock = await startMock(() => ({}));
    await connectModel({ model }, { ...mock.env, ANTHROPIC_WORKSPACE_ID: "wrkspc_1\n" }).send(ASK);
    expect(mock.requests[0]?.headers["anthropic-workspace-id"]).toBe(provider === "anthropic" ? "wrkspc_1" : undefined);
  });

  test("a key that the server echoes is blanked", async () => {
    const answers: Answer[] = [{ status: 400, message: `Saw ${MOCK_KEY}` }, { text: `Saw ${MOCK_KEY}` }];
    using mock = await startMock(() => answers.shift() ?? {});
    const client = connectModel({ model }, mock.env);
    expect((await failureOf(client.send(ASK))).message).toEndWith("Saw [key]");
    expect(JSON.stringify([await client.send(ASK), client])).not.toContain(MOCK_KEY);
  });

  test("an abort ends a request with the signal's reason", async () => {
    const controller = new AbortController();
    using mock = await startMock(() => {
      controller.abort("enough");
      return { fault: "hang" };
    });
    expect(await failureOf(connectModel({ model }, mock.env).send(ASK, controller.signal))).toBe("enough");
  });
});

test("a compatible server gets no key unless one is set, and its broken arguments stay text", async () => {
  using mock = await startMock(() => ({ calls: [{ name: "weigh", input: "{oops" }] }));
  const reply = await connectModel({ model: "qwen3:8b" }, { OPENAI_BASE_URL: `${mock.url}/v1/` }).send(ASK);
  expect(reply.calls[0]?.input).toBe("{oops");
  expect(mock.requests[0]?.headers.authorization).toBeUndefined();
});

test.each([
  ['<tool_call>\n{"name": "weigh", "arguments": {}}\n</tool_call>', "unparsed-call"],
  ['```json\n{"arguments": {"what": "salt"}, "name": "weigh"}\n```', "unparsed-call"],
  ["<function=weigh>\n<parameter=what>salt</parameter></function>", "unparsed-call"],
  ["[TOOL_CALLS]weigh[ARGS]{}", "unparsed-call"],
  ['[weigh(what="salt")]', "unparsed-call"],
  ["I would weigh it, but need no tool.", "complete"],
  ['The schema is {"name": "measure", "parameters": {}}', "complete"],
] as const)("the text %j is %s", async (text, stop) => {
  using mock = await startMock(() => ({ text }));
  expect((await connectModel({ model: MOCK_MODELS.compatible }, mock.env).send(ASK)).stop).toBe(stop);
});

test("a reply that announces a call and holds none is no decision", async () => {
  const choices = [{ message: { content: null }, finish_reason: "tool_calls" }];
  using mock = await startMock(() => ({ raw: JSON.stringify({ choices }) }));
  expect((await connectModel({ model: MOCK_MODELS.compatible }, mock.env).send(ASK)).stop).toBe("unparsed-call");
});

test("Anthropic is asked to cache the conversation up to its last tool result", async () => {
  using mock = await startMock(() => ({ calls: [{ name: "weigh", input: {} }] }));
  const client = connectModel({}, mock.env);
  const turns = [...ASK.turns];
  for (let turn = 0; turn < 3; turn++) {
    const reply = await client.send({ ...ASK, turns });
    const results = reply.calls.map(({ id }) => ({ callId: id, text: "3 g" }));
    turns.push({ role: "assistant", reply }, { role: "tool", results });
  }
  const marked = mock.requests[2]?.body.messages.map((one: object) => JSON.stringify(one).includes("cache_control"));
  expect(marked).toEqual([false, false, false, false, true]);
});

test("a reply without a count of tokens is still an answer", async () => {
  using mock = await startMock(() => ({ raw: '{"content":[{"type":"text","text":"Yes."}],"stop_reason":"end_turn"}' }));
  expect(await connectModel({}, mock.env).send(ASK)).toMatchObject({ text: "Yes.", usage: { input: 0, output: 0 } });
});

test("stops sending to a server that fails every request", async () => {
  using mock = await startMock(() => ({ status: 429 }));
  const client = connectModel({ retries: 0 }, mock.env);
  const codes = [];
  for (let count = 0; count < 40; count++) codes.push((await failureOf(client.send(ASK))).code);
  expect(mock.requests).toHaveLength(32);
  expect(codes.at(-1)).toBe("not_sent");
});
