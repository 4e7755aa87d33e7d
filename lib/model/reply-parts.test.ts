import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { connectModel } from "./connect.ts";
import { anthropicWire } from "./fixtures/anthropic-wire.ts";
import { MOCK_MODELS, MOCK_USAGE, startMock } from "./fixtures/mock.ts";
import { completionsWire, responsesWire } from "./fixtures/openai-wires.ts";

async function replyTo(provider, body) {
  using mock = await startMock(() => ({ raw: JSON.stringify(body) }));
  const request = { system: "", turns: [{ role: "user", text: "Go." }], tools: [], maxTokens: 100 };
  return await connectModel({ model: MOCK_MODELS[provider] }, mock.env)
    .send(request)
    .catch((error) => error);
}

const completion = (message) => ({ choices: [{ message, finish_reason: "stop" }] });
const response = (content) => ({ output: [{ type: "message", content }] });

describe.each([
  ["compatible", (content) => completion({ content })],
  ["openai", response],
])("content from a %s server", (provider, bodyWith) => {
  test.each([
    ["a text", "Done."],
    ["one chunk", { type: "text", text: "Done." }],
    ["chunks", [{ type: "text", text: "Do" }, "ne", { type: "output_text", text: "." }]],
    ["chunks after thinking", [{ type: "thinking", text: "Hm." }, { text: "Done." }]],
  ])("may be %s", async (_, content) => {
    expect(await replyTo(provider, bodyWith(content))).toMatchObject({ text: "Done.", stop: "complete" });
  });

  test("may hold a refusal", async () => {
    expect((await replyTo(provider, bodyWith([{ type: "refusal", refusal: "No." }]))).stop).toBe("refused");
  });

  test("of any other shape is a bad reply", async () => {
    expect((await replyTo(provider, bodyWith([{ type: "text", text: 7 }]))).code).toBe("bad_reply");
  });
});

test("a call's arguments may be an object", async () => {
  const tool_calls = [{ id: "1", function: { name: "weigh", arguments: { what: "salt" } } }];
  expect((await replyTo("compatible", completion({ tool_calls }))).calls[0].input).toEqual({ what: "salt" });
});

/** The keys that lead to each value inside `json`. */
const pathsIn = (json) =>
  json && typeof json === "object"
    ? Object.keys(json).flatMap((key) => [[key], ...pathsIn(json[key]).map((rest) => [key, ...rest])])
    : [];

test.each([
  ["anthropic", anthropicWire],
  ["openai", responsesWire],
  ["compatible", completionsWire],
])(
  "whichever value of a reply from %s is wrong, it gives a well-formed Reply or a bad_reply",
  async (provider, wire) => {
    const whole = () => wire.reply({ text: "Wait.", calls: [{ name: "weigh", input: {} }] }, "1", MOCK_USAGE);
    const wrong = fc.constantFrom(null, undefined, 7, "7", true, [], [null], {});
    const property = fc.asyncProperty(fc.constantFrom(...pathsIn(whole())), wrong, async (path, value) => {
      const body = whole();
      path.slice(0, -1).reduce((parent, key) => parent[key], body)[path.at(-1)] = value;
      const reply = await replyTo(provider, body);
      if (reply instanceof Error) return void expect(reply.code).toBe("bad_reply");
      expect(reply.text).toBeString();
      expect(reply.usage.input + reply.usage.output).toBeNumber();
      for (const call of reply.calls) expect(call).toMatchObject({ id: expect.any(String), name: expect.any(String) });
    });
    await fc.assert(property, { seed: 1, numRuns: 80 });
  },
);
