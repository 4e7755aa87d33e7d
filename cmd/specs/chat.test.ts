import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { nodeOfVersion, PROJECT, Scratch, skillText } from "./harness.ts";
import { consumer, typeErrors } from "./packed.ts";

const [NODE_18, NODE_22] = [nodeOfVersion(18), nodeOfVersion(22)];
const HOST = "node_modules/@johannes.latzel/llm-chat";
const SKILLS = {
  "skills/my-tool/SKILL.md":
    "---\nname: my_tool\ndescription: A demonstration skill\n---\n\nThis skill provides guidance on using the my_tool tool suite.\n",
  "skills/my-tool/references/guide.md": "The guide.",
};

function run(node, program, tree = {}) {
  const scratch = consumer({ "main.js": program, [HOST]: { link: join(PROJECT, HOST) }, ...tree });
  const { code, stdout, output } = scratch.exec(node, ["main.js"]);
  if (code !== 0) throw new Error(output);
  return stdout;
}

// llm-chat-skill's quick start, with only the name of the package changed.
describe.skipIf(!NODE_18)("on Node 18, from the packed package", () => {
  const PLAIN = `import { SkillRegistry, SkillRegistryConfiguration, LoadSkillTool } from 'agent-skillz/chat';
const config = new SkillRegistryConfiguration('./skills');
const registry = new SkillRegistry(config);
await registry.initialize();
const tool = new LoadSkillTool(registry);
const result = await tool.execute({ name: 'my_tool' });
`;

  test("a plain skill loads", () => {
    const tree = { "skills/my-tool/SKILL.md": SKILLS["skills/my-tool/SKILL.md"] };
    expect(run(NODE_18, `${PLAIN}console.log(result.result);`, tree)).toBe(
      "This skill provides guidance on using the my_tool tool suite.\n",
    );
  });

  test("a reference is read", () => {
    const program = `${PLAIN}import { GetSkillResourceTool } from 'agent-skillz/chat';
const readTool = new GetSkillResourceTool(registry);
const guide = await readTool.execute({ skill_name: 'my_tool', resourceType: 'references', name: 'guide.md' });
console.log(JSON.stringify(guide));`;
    expect(JSON.parse(run(NODE_18, program, SKILLS))).toEqual([
      { tool: "get_skill_resource", result: "The guide.", status: "success" },
    ]);
  });

  test("a structured skill is composed", () => {
    const program = `import { SkillRegistry, SkillToolPackage, SetSkillTool, SetSkillResourceTool, LoadSkillTool } from 'agent-skillz/chat';
const registry = new SkillRegistry();
await registry.initialize();
const setTool = new SetSkillTool(registry);
await setTool.execute({ name: 'code_review', description: 'Code review guidelines' });
const resourceTool = new SetSkillResourceTool(registry);
await resourceTool.execute({ skill_name: 'code_review', resourceType: 'sections', name: 'purpose.md', content: '# Purpose\\n\\nEnsure code quality.' });
await resourceTool.execute({ skill_name: 'code_review', resourceType: 'sections', name: 'rules.md', content: '# Rules\\n\\n1. No debug logs\\n2. Handle errors' });
const loadTool = new LoadSkillTool(registry);
const result = await loadTool.execute({ name: 'code_review' });
console.log(result.result);`;
    expect(run(NODE_18, program)).toBe(
      "## Purpose\n\nEnsure code quality.\n\n## Rules\n\n1. No debug logs\n2. Handle errors\n\n--- Resources ---\n\nsections/purpose.md\nsections/rules.md\n",
    );
  });

  test("the tutorial names every tool of the suite", () => {
    const program = `import { SkillRegistry, SkillToolPackage, ToolSuite } from 'agent-skillz/chat';
const registry = new SkillRegistry();
const pkg = new SkillToolPackage(registry);
await registry.initialize();
const suite = new ToolSuite();
suite.add(new SkillToolPackage(registry));
const tools = suite.getTools();
console.log(JSON.stringify([pkg.tutorial(), tools]));`;
    const [tutorial, tools] = JSON.parse(run(NODE_18, program));
    expect(tools).toHaveLength(8);
    for (const tool of tools) {
      expect(tool).toMatchObject({ type: "function", function: { parameters: { type: "object" } } });
      expect(tutorial).toContain(tool.function.name);
    }
  });

  test("a deleted folder is copied to the data folder, with no warning from Node", () => {
    const scratch = consumer({ ...SKILLS, "main.js": `${PLAIN}await registry.deleteSkill('my_tool');` });
    scratch.env.XDG_DATA_HOME = scratch.path("data");
    expect(scratch.exec(NODE_18, ["main.js"])).toMatchObject({ code: 0, output: "" });
    expect(scratch.list("data/skillz/replaced").join()).toMatch(/my-tool.SKILL\.md,.*guide\.md$/);
  });

  test("a pattern that backtracks without end is stopped", () => {
    const program = `import { SkillRegistry, SearchResourcesTool } from 'agent-skillz/chat';
const registry = new SkillRegistry();
await registry.createSkill('a', 'A.', 'a'.repeat(80) + '!');
console.log((await new SearchResourcesTool(registry).execute({ query: '^(a+)+$' })).result);`;
    expect(run(NODE_18, program)).toContain("Use a simpler pattern");
  });

  test("the real llm-chat runs a model's tool call, and sends it the refreshed prompt", () => {
    const program = `${PLAIN}import { createServer } from 'node:http';
import { OpenAIChatService, OpenAIChatServiceConfiguration } from '@johannes.latzel/llm-chat';
import { SkillToolPackage } from 'agent-skillz/chat';
const requests = [];
const call = { name: 'set_skill', arguments: JSON.stringify({ name: 'pdf', description: 'Reads PDFs', body: 'Read.' }) };
const model = createServer(async (request, response) => {
  let body = '';
  for await (const part of request) body += part;
  const choice = requests.push(JSON.parse(body)) === 1
    ? { delta: { tool_calls: [{ index: 0, id: 'c1', type: 'function', function: call }] }, finish_reason: 'tool_calls' }
    : { delta: { content: 'Saved.' }, finish_reason: 'stop' };
  response.writeHead(200, { 'content-type': 'text/event-stream', connection: 'close' });
  response.end('data: ' + JSON.stringify({ choices: [{ index: 0, ...choice }] }) + '\\n\\ndata: [DONE]\\n\\n');
});
await new Promise((listening) => model.listen(0, '127.0.0.1', listening));
process.env.OPENAI_BASE_URL = 'http://127.0.0.1:' + model.address().port;
process.env.OPENAI_API_KEY = 'mock';
const service = new OpenAIChatService(undefined, Object.assign(new OpenAIChatServiceConfiguration(), { model: 'mock' }));

await registry.initialize(service);
service.tools().add(new SkillToolPackage(registry));

await service.chat().user('Save how to read PDFs.');
await service.send();
model.close();
console.log(JSON.stringify(requests));`;
    const [first, second] = JSON.parse(run(NODE_18, program, SKILLS));
    expect(first.tools).toHaveLength(8);
    expect(first.messages[0].content).toMatch(/- my_tool:/);
    expect(first.messages[0].content).toMatch(/SkillToolPackage[\s\S]*Using skills/);
    expect(first.messages[0].content).not.toContain("Reads PDFs");
    expect(second.messages[0].content).toContain("- description: Reads PDFs");
    expect(second.messages.at(-1)).toMatchObject({ role: "tool", content: 'Skill "pdf" created.' });
  });
});

test.skipIf(!NODE_22)("a store from agent-skillz/store is taken in place of a folder", () => {
  const program = `import { SkillRegistry } from 'agent-skillz/chat';
import { openStore } from 'agent-skillz/store';
const store = openStore('a.db');
await new SkillRegistry(undefined, { store }).createSkill('code_review', 'Reviews.', 'Read.');
console.log(JSON.stringify(await store.skillList()));`;
  expect(JSON.parse(run(NODE_22, program))).toMatchObject([{ id: "code-review", name: "code_review" }]);
});

test("the declarations hold, also against llm-chat's own", () => {
  const scratch = consumer({
    [HOST]: { link: join(PROJECT, HOST) },
    "host.ts": `import type { ChatService } from "@johannes.latzel/llm-chat";
import { SkillRegistry, SkillToolPackage } from "agent-skillz/chat";
declare const service: ChatService;
const registry = new SkillRegistry();
await registry.initialize(service);
service.tools().add(new SkillToolPackage(registry) as never);`,
    "main.ts": `import { LoadSkillTool, SkillRegistry, SkillRegistryConfiguration, WarningMode } from "agent-skillz/chat";
const registry = new SkillRegistry(new SkillRegistryConfiguration("skills", WarningMode.Log));
const results = await new LoadSkillTool(registry).execute({ name: "a" });
export const texts: (string | undefined)[] = [results.result, results[0]?.result, registry.get("a")?.body];
// @ts-expect-error
new SkillRegistryConfiguration("skills", "loud");`,
  });
  expect(typeErrors(scratch, ["main.ts", "host.ts"])).toBe("");
});

test("a structured skill is installed with its body, and its source stays as it is", () => {
  const entry = skillText("soup", "Mine.\n", "metadata:\n  body-format: structured\n");
  const scratch = new Scratch({ "soup/SKILL.md": entry, "soup/sections/workflow.md": "Stir." });
  expect(scratch.run(["install", "soup", "--host", "claude-code"]).code).toBe(0);
  expect(scratch.read(".claude/skills/soup/SKILL.md")).toEndWith("---\n\nMine.\n\n# Workflow\nStir.\n");
  expect(scratch.read("soup/SKILL.md")).toBe(entry);
});
