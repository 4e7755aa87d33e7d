import { expect, test } from "bun:test";
import { chooseModel, DEFAULT_MODEL } from "./choose.ts";
import { settingsFor } from "./settings.ts";

const SERVER = { OPENAI_BASE_URL: "http://127.0.0.1:1/v1" };
const ALL = { ...SERVER, ANTHROPIC_API_KEY: "a", OPENAI_API_KEY: "o" };

test.each([
  [undefined, ALL, "anthropic", DEFAULT_MODEL, "a"],
  ["gpt-6-luna", ALL, "openai", "gpt-6-luna", "o"],
  ["OpenAI:ft:mine", ALL, "openai", "ft:mine", "o"],
  ["compatible:anthropic/claude-x", ALL, "compatible", "anthropic/claude-x", "o"],
  ["gpt-oss:20b", SERVER, "compatible", "gpt-oss:20b", undefined],
  ["llama3", ALL, "compatible", "llama3", "o"],
  ["ft:gpt-6-luna:mine", ALL, "openai", "ft:gpt-6-luna:mine", "o"],
  ["us.anthropic.claude-x", ALL, "anthropic", "us.anthropic.claude-x", "a"],
  ["anthropic/claude-x", SERVER, "compatible", "anthropic/claude-x", undefined],
  ["house-model", { ANTHROPIC_API_KEY: "a" }, "anthropic", "house-model", "a"],
  [undefined, { ANTHROPIC_API_KEY: " a\r\n" }, "anthropic", DEFAULT_MODEL, "a"],
])("%s goes to its provider, with only that provider's key", (model, env, provider, id, key) => {
  expect(chooseModel({ model }, env)).toMatchObject({ provider, id, key });
});

test.each([
  [undefined, SERVER, "no_key"],
  ["compatible:x", {}, "no_key"],
  ["openai:", ALL, "unknown_model"],
  [undefined, { ANTHROPIC_API_KEY: "“secret”" }, "bad_key"],
  ["compatible:x", { OPENAI_BASE_URL: "localhost:1" }, "bad_config"],
  ["compatible:x", { OPENAI_BASE_URL: "http://me:secret@127.0.0.1:1" }, "bad_config"],
])("%s with %j is refused, and no secret is quoted", (model, env, code) => {
  const refusal = expect.objectContaining({ code, message: expect.not.stringContaining("secret") });
  expect(() => chooseModel({ model }, env)).toThrow(refusal);
});

test("a flag outranks the configurations, which otherwise have to agree on the model", () => {
  const configs = [{}, { model: "a", retries: 0 }, { model: "b" }];
  expect(settingsFor(configs, { model: "c" })).toMatchObject({ model: "c", retries: 0 });
  expect(() => settingsFor(configs, {})).toThrow("different models: a, b");
});
