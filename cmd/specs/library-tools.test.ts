import { expect, test } from "bun:test";
import { join } from "node:path";
import Anthropic from "@anthropic-ai/sdk";
import { generateText, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { renderSkillCatalog } from "../../lib/entries/catalog.ts";
import { createAgentSkills } from "../../lib/entries/index.ts";
import { openStore } from "../../lib/entries/store.ts";
import { MOCK_KEY, MOCK_MODELS, startMock } from "../../lib/model/fixtures/mock.ts";
import { PROJECT, Scratch, skillText } from "./harness.ts";
import { consumer, typeErrors } from "./packed.ts";

const MANUAL = skillText("manual", "Deploy.\n", "disable-model-invocation: true\n");

function twoRoots() {
  const scratch = new Scratch({
    "a/group/bread/SKILL.md": skillText("bread"),
    "a/soup/SKILL.md": skillText("soup", "First."),
    "b/soup/SKILL.md": skillText("soup", "Second."),
    "b/soup/scripts/stir.py": "",
    "b/soup/.env": "KEY=1",
    "b/soup/out.md": { link: "../../secret.md" },
    "b/manual/SKILL.md": MANUAL,
    "secret.md": "Not the skill's.",
  });
  return { scratch, skills: createAgentSkills({ roots: ["a", "b"], cwd: scratch.dir }) };
}

test("one object's catalog and tools agree, across roots and refreshes", async () => {
  const { scratch, skills } = twoRoots();
  const { call } = skills.tools();
  const advertised = () => JSON.parse(skills.catalog({ format: "json" })).map(({ name }) => name);
  const listed = async () => (await call("skill_list", "")).data.skills.map(({ id }) => id);
  expect([advertised(), await listed()]).toEqual(Array(2).fill(["bread", "soup"]));
  const found = skills.searchSkills("manual");
  expect([found.map(({ name }) => name), renderSkillCatalog(found).includes("manual")]).toEqual([["manual"], false]);
  expect((await call("skill_search", { query: "manual" })).data.results).toEqual([]);
  expect((await call("skill_load", '{"id": "soup"}')).data).toMatchObject({
    content: skillText("soup", "Second."),
    folder: scratch.path("b/soup"),
    files: ["scripts/stir.py"],
  });
  expect(await call("skill_save", {})).toMatchObject({ isError: true, error: { code: "not_found" } });
  expect((await call("skill_load", "{")).text).toEndWith("not valid JSON. (invalid_input)");

  for (let at = 100; at < 200; at++) scratch.write({ [`a/s${at}/SKILL.md`]: skillText(`s${at}`) });
  skills.refresh();
  expect(skills.catalog().length).toBeWithin(7000, 8001);
  expect((await call("skill_search", { query: "s150" })).data.results[0].id).toBe("s150");
});

test("a store has the same two, and its functions hide what a model may not invoke", async () => {
  const store = openStore(new Scratch().path("a.db"), { author: "program" });
  const soup = { id: "soup", path: "SKILL.md" };
  await store.skillSave({ ...soup, content: skillText("soup", "Add slat.\n") });
  await store.skillSave({ id: "manual", path: "SKILL.md", content: MANUAL });
  for (const shown of [
    store.catalog(),
    renderSkillCatalog(await store.skillList()),
    JSON.stringify(await store.skillSearch()),
  ]) {
    expect([shown.includes("soup"), shown.includes("manual")]).toEqual([true, false]);
  }
  await store.tools({ author: "agent" }).call("skill_edit", { ...soup, old_text: "slat", new_text: "salt" });
  await store.skillEdit({ ...soup, old_text: "Add", new_text: "No", author: "ada" });
  expect((await store.skillChanges(soup)).map(({ author }) => author)).toEqual(["ada", "agent", "program"]);
  expect((await store.skillDiff({ id: "soup", from: 1 })).patch).toContain("-Add slat.\n+No salt.\n");
  expect((await store.skillMove({ id: "soup", new_id: "stew" })).id).toBe("stew");
  store.close();
});

test("the Vercel AI SDK runs the tools, and shows the model the way out of a failure", async () => {
  const usage = { inputTokens: {}, outputTokens: {} };
  const inputs = ['{"id": "suop"}', '{"id": "soup"}'];
  const model = new MockLanguageModelV3({
    async doGenerate() {
      const content = [
        { type: "tool-call", toolCallId: `${inputs.length}`, toolName: "skill_load", input: inputs.shift() },
      ];
      return { content, usage, warnings: [], finishReason: { unified: "tool-calls" } };
    },
  });
  const tools = twoRoots().skills.tools().vercel;
  const { toolResults } = await generateText({ model, tools, prompt: "Soup.", stopWhen: stepCountIs(2) });
  expect(toolResults[0].output.content).toEndWith("Second.");
  const [first, second] = model.doGenerateCalls;
  expect(first.tools.find(({ name }) => name === "skill_load").inputSchema.required).toEqual(["id"]);
  expect(JSON.stringify(second.prompt)).toContain("Did you mean");
});

test("a call that comes through Anthropic's SDK is answered", async () => {
  using mock = await startMock(() => ({ calls: [{ name: "skill_load", input: { id: "soup" } }] }));
  const tools = twoRoots().skills.tools();
  const { content } = await new Anthropic({ baseURL: mock.env.ANTHROPIC_BASE_URL, apiKey: MOCK_KEY }).messages.create({
    model: MOCK_MODELS.anthropic,
    max_tokens: 100,
    tools: tools.anthropic,
    messages: [{ role: "user", content: "Soup." }],
  });
  const { name, input } = content.find(({ type }) => type === "tool_use");
  expect((await tools.call(name, input)).text).toContain("Second.");
});

test("the tools fit the three SDKs with no cast, and the types are exported", () => {
  const links = ["@anthropic-ai/sdk", "openai", "ai"].map((name) => [
    `node_modules/${name}`,
    { link: join(PROJECT, "node_modules", name) },
  ]);
  const scratch = consumer({
    ...Object.fromEntries(links),
    "main.ts": `import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { generateText } from "ai";
import { createAgentSkills, isSkillzError, type SkillTools } from "agent-skillz";
import { SkillRegistry, LoadSkillTool } from "agent-skillz/chat";
import { openStore, type SaveRequest, type SaveResult, type SkillRecord } from "agent-skillz/store";

const store = openStore();
for (const tools of [createAgentSkills({ roots: ["a"] }).tools(), store.tools()] satisfies SkillTools[]) {
  const { content } = await new Anthropic().messages.create({ model: "m", max_tokens: 1, messages: [], tools: tools.anthropic });
  for (const block of content) if (block.type === "tool_use") await tools.call(block.name, block.input);
  await new OpenAI().chat.completions.create({ model: "m", messages: [], tools: tools.openai });
  await new OpenAI().responses.create({ model: "m", input: "", tools: tools.openaiResponses });
  await generateText({ model: "m", prompt: "", tools: tools.vercel });
}
const chat = new LoadSkillTool(new SkillRegistry());
export const tool: Anthropic.Tool = { name: chat.name, input_schema: chat.toOpenAI().function.parameters };
export const save = (request: SaveRequest): Promise<SaveResult> => store.skillSave(request);
export const record: SkillRecord = await store.skillGet({ id: "a" });
const { error } = await chat.execute({});
// @ts-expect-error
error?.code === "stale_revison";
// @ts-expect-error
export const isStale = (thrown: unknown) => isSkillzError(thrown) && thrown.code === "stale_revison";`,
  });
  // The SDKs' own declarations need packages that a user need not have.
  const complaints = typeErrors(scratch, ["main.ts"]).split("\n");
  expect(complaints.filter((line) => /^(?:main\.ts|node_modules\/agent-skillz|error|tsc)/.test(line))).toEqual([]);
});
