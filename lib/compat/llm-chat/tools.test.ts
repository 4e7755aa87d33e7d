import { describe, expect, test } from "bun:test";
import { Scratch } from "../../../cmd/specs/harness.ts";
import { Skill, SkillToolPackage } from "../../entries/chat.ts";
import { openStore } from "../../entries/store.ts";
import { Configuration } from "./configuration.ts";
import { at, chatOn } from "./fixtures/chats.ts";

const PLACES = {
  memory: () => chatOn(),
  "a folder": () => chatOn(new Scratch().path("not/yet/there")),
  "a store": () => chatOn("", { store: openStore(new Scratch().path("a.db")) }),
};

describe.each(Object.entries(PLACES))("in %s", (_, start) => {
  test("a plain skill is created, changed, renamed and deleted, and the prompt follows", async () => {
    const { ok, refusal, registry, prompts } = await start();
    expect(await ok("set_skill", { name: " My PDF! ", description: "Reads:\nPDFs", body: "Go." })).toContain(
      '"my-pdf"',
    );
    expect(await ok("load_skill", { name: "My PDF!" })).toBe("Go.");
    await ok("set_skill_resource", at("my-pdf", "scripts", "run.sh", "echo"));
    await ok("set_skill_resource", at("My PDF", "references", "api/a.md", "A"));
    expect(prompts.at(-1)).toBe(`Available skills:
    - my-pdf:
        - description: Reads: PDFs
        - body-format: plain
        - assets: 0
        - references: 1
        - scripts: 1`);
    await ok("set_skill", { name: "my-pdf", new_name: "pdf_2", body: "Stop.", description: "" });
    expect(await ok("load_skill", { name: "pdf_2" })).toBe(
      "Stop.\n\n--- Resources ---\n\nreferences/api/a.md\nscripts/run.sh",
    );
    expect(await refusal("load_skill", { name: "my-pdf" })).toBe(
      `Skill "my-pdf" not found.\nUse a name from the list of skills.`,
    );
    expect(registry.frontmatterListing()).toBe('---\nname: pdf_2\ndescription: "Reads:\\nPDFs"\n---');

    await registry.createSkill("pdf", "Another.", "Other.");
    expect(await refusal("set_skill", { name: "pdf_2", new_name: "PDF" })).toContain("already exists");
    expect(registry.list().map(({ name, body }) => [name, body])).toEqual([
      ["pdf", "Other."],
      ["pdf_2", "Stop."],
    ]);
    await ok("delete_skill", { name: "pdf_2" });
    expect(prompts.at(-1)).not.toContain("pdf_2");
    expect(await refusal("delete_skill", { name: "pdf_2" })).toContain("not found");
  });

  test("a structured skill's body follows its sections", async () => {
    const { ok, refusal, registry } = await start();
    await ok("set_skill", { name: "code_review", description: "Reviews." });
    for (const [name, text] of [
      ["rules.md", "# Rules\n\nNone."],
      ["purpose.md", "Old."],
      ["purpose.md", "New."],
    ]) {
      await ok("set_skill_resource", at("code_review", "sections", name, text));
    }
    expect(registry.get("code_review")?.serialize()).toEndWith("---\n\n# Purpose\nNew.\n\n## Rules\n\nNone.\n");
    expect(await ok("search_resources", { query: "none" })).toBe(
      "code_review (sections/rules.md):\n  line 3: None.\n\n1 match in all.",
    );
    expect(await refusal("set_skill", { name: "code_review", body: "Mine." })).toContain("set_skill_resource");
    for (const name of ["rules.md", "purpose.md", "absent.md"])
      await ok("delete_skill_resource", at("code_review", "sections", name));
    expect(await ok("load_skill", { name: "code_review" })).toBe("");
    await ok("set_skill", { name: "plain", description: "Plain.", body: "Mine." });
    expect(await refusal("set_skill_resource", at("plain", "files", "sections/a.md", "A"))).toContain(
      "not a structured",
    );
  });

  test("resources are read, listed and searched, under either spelling of the type", async () => {
    const { ok, refusal, config } = await start();
    await ok("set_skill", { name: "soup", description: "Soup.", body: "Add salt." });
    for (const name of ["c.md", "b/a.md", "a.md"])
      await ok("set_skill_resource", at("soup", "references", name, "x\r\nSALT"));
    await ok("set_skill_resource", { skill_name: "soup", resource_type: "files", name: "forms.md", content: "" });
    expect(await ok("get_skill_resource", at("soup", "references", "b/a.md"))).toBe("x\r\nSALT");
    config.maxHintResourceNames = 2;
    expect(await refusal("get_skill_resource", at("soup", "references", "z.md"))).toEndWith(
      "a.md, b/a.md, … and 1 more",
    );
    expect(await ok("list_resources", { resourceType: "files" })).toBe(
      "soup:\n    - files:\n        - forms.md\n\nTotal: 1 resource.",
    );
    expect(await ok("search_resources", { query: "s.lt" })).toMatch(
      /^soup \(instructions\):\n {2}line 1: Add salt\.\n[\s\S]*4 matches/,
    );
    expect(await ok("search_resources", { query: "salt", skill_name: "soup", resource_type: "assets" })).toStartWith(
      "No matches",
    );
    expect(await refusal("search_resources", { query: "(" })).toContain("backslash");
    expect(await refusal("set_skill_resource", at("soup", "files", "skill.MD", ""))).toContain("set_skill");
  });
});

test("on a store, every change can be undone, and a skill without frontmatter can be edited", async () => {
  const store = openStore(new Scratch().path("a.db"));
  await store.skillSave({ id: "soup", path: "SKILL.md", content: "Stir.", name: "Good Soup", description: "Soup." });
  const { ok, registry } = await chatOn("", { store });
  await ok("set_skill", { name: "soup", description: "Stew." });
  expect(registry.get("soup")).toMatchObject({ name: "soup", description: "Stew.", body: "Stir." });
  await ok("delete_skill", { name: "soup" });
  await store.skillRevert({ id: "soup", to: 1 });
  expect(registry.get("soup")?.description).toBe("Soup.");
});

test("a search is capped", async () => {
  const { ok } = await chatOn();
  await ok("set_skill", { name: "a", description: "A.", body: `${"b\n".repeat(150)}${"a".repeat(5000)}!` });
  const found = await ok("search_resources", { query: "b" });
  expect([found.match(/line \d+/g)?.length, found]).toEqual([100, expect.stringContaining("150 matches")]);
  expect((await ok("search_resources", { query: "!" })).length).toBeLessThan(300);
});

test("bad calls are results, and a misspelt key never widens a delete", async () => {
  const { ok, refusal, suite } = await chatOn();
  await ok("set_skill", { name: "a", description: "A.", body: "A." });
  expect(await refusal("delete_skill", { name: "a", resourceType: "assets" })).toContain('no input "resourceType"');
  expect(await refusal("load_skill", { name: 3 })).toContain("expected string");
  expect(await refusal("set_skill", { name: "b" })).toContain("needs a description");
  expect(await refusal("set_skill", { name: "a" })).toContain("at least one");
  expect(await refusal("forget")).toContain("load_skill");
  expect([...(await suite.executeTool("load_skill", "{"))]).toMatchObject([{ tool: "load_skill", status: "error" }]);
  expect(await ok("load_skill", { name: "a" })).toBe("A.");
});

test("a read-only package neither has nor teaches a tool that writes", async () => {
  const pkg = new SkillToolPackage((await chatOn()).registry, { readOnly: true });
  expect(pkg.tools().map(({ name }) => name)).toEqual([
    "load_skill",
    "get_skill_resource",
    "search_resources",
    "list_resources",
  ]);
  expect(pkg.tutorial()).not.toMatch(/set_skill|delete_skill/);
  expect(pkg.tools()[1]?.toOpenAI().function.parameters).toMatchObject({
    required: ["skill_name", "resourceType", "name"],
    properties: { resourceType: { type: "string", enum: expect.arrayContaining(["references", "scripts"]) } },
  });
});

test("lengths come from the environment or the instance, and count characters", async () => {
  const env = { LLM_CHAT_SKILL_BODY_MIN_LENGTH: " 5 ", LLM_CHAT_SKILL_WARNINGS: "LOG", LLM_CHAT_SKILL_DIR: "skills" };
  expect(new Configuration(env)).toMatchObject({ skillBodyMinLength: 5, warnings: "log", skillDir: "skills" });
  expect(() => new Configuration({ LLM_CHAT_RESOURCE_NAME_MAX_LENGTH: "ten" })).toThrow(
    "LLM_CHAT_RESOURCE_NAME_MAX_LENGTH",
  );
  const { ok, refusal, config } = await chatOn();
  Object.assign(config, { skillBodyMinLength: 5, resourceContentMaxLength: 2 });
  expect(await refusal("set_skill", { name: "a", description: "A.", body: "Four" })).toContain("at least 5");
  await ok("set_skill", { name: "a", description: "A." });
  await ok("set_skill_resource", at("a", "assets", "a", "🍲🍲"));
  expect(await refusal("set_skill_resource", at("a", "assets", "a", "abc"))).toContain("at most 2");
});

describe.each(Object.entries(PLACES))("in %s", (_, start) => {
  test("tags and the body's format can be written", async () => {
    const { registry } = await start();
    const skill = await registry.createSkill("soup", "Makes soup.", "Boil.");
    skill.tags = ["food"];
    skill.tags.push("hot: very");
    await skill.save();
    expect(registry.get("soup").tags).toEqual(["food", "hot: very"]);
    skill.metadataBodyFormat = "structured";
    await skill.setResource("sections", "purpose.md", "Warmth.");
    expect(registry.get("soup")).toMatchObject({ isStructured: true, body: "Boil.\n\n# Purpose\nWarmth." });
    Object.assign(skill, { metadataBodyFormat: "plain", tags: [], body: "Stir." });
    await skill.save();
    expect(registry.get("soup").serialize()).toBe("---\nname: soup\ndescription: Makes soup.\n---\n\nStir.\n");
  });

  test("a skill as large as real ones is written, and read in parts, by the names that are listed", async () => {
    const { ok } = await start();
    const long = "烤 and bake.\n".repeat(25_000).trim();
    await ok("set_skill", { name: "big", description: "Bakes. ".repeat(300), body: long });
    await ok("set_skill_resource", at("big", "scripts", "x.py", long));
    for (const [tool, input] of [
      ["load_skill", { name: "big" }],
      ["get_skill_resource", at("big", "scripts", "scripts/x.py")],
    ]) {
      let whole = "";
      for (let offset = "0"; offset; ) {
        const result = await ok(tool, { ...input, offset });
        expect(result.length).toBeLessThanOrEqual(45_000);
        const [part, next] = result.split(/\n\n\[This is only a part.* offset (\d+)\.\]$/);
        [whole, offset] = [whole + part, next];
      }
      expect(whole.startsWith(long)).toBe(true);
    }
  });
});

test.each([
  [
    "metadata:\n  # Whose.\n  owner: me\nlicense: MIT\n",
    "metadata:\n  # Whose.\n  owner: me\n  tags:\n    - a\n    - b\nlicense: MIT\n",
  ],
  ["metadata: { tags: x } # Short.\n", 'metadata: { tags: "a, b" } # Short.\n'],
  ["metadata:\nlicense: MIT\n", "metadata:\n  tags:\n    - a\n    - b\nlicense: MIT\n"],
  ["", "metadata:\n  tags:\n    - a\n    - b\n"],
])("new tags leave the rest of %j as it is", (before, after) => {
  const text = (fields) => `---\nname: a\ndescription: 'A.'\n${fields}---\nGo.\n`.replaceAll("\n", "\r\n");
  const skill = Skill.parse(text(before), "");
  skill.tags = ["a", "b"];
  expect(skill.serialize()).toBe(text(after));
});

test("a skill that the model may not invoke is in nothing that the model is shown", async () => {
  const scratch = new Scratch({
    "manual/SKILL.md": "---\nname: manual\ndescription: Deploys.\ndisable-model-invocation: true\n---\nDeploy.",
    "manual/references/a.md": "Deploy.",
  });
  const { ok, refusal, registry } = await chatOn(scratch.dir);
  const shown = [
    await registry.listing(),
    registry.frontmatterListing(),
    await ok("list_resources"),
    await ok("search_resources", { query: "Deploy" }),
    await refusal("load_skill", { name: "manul" }),
  ];
  expect(shown.join()).not.toContain("manual");
  expect(await ok("load_skill", { name: "manual" })).toStartWith("Deploy.");
});
