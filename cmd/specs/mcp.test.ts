import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, renameSync } from "node:fs";
import { Scratch, skillText, waitFor } from "./harness.ts";
import { mcpClients, REVISIONS } from "./mcp-client.ts";

const connect = mcpClients();
const PNG = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0xff]);
const ids = (items) => items.map(({ id }) => id);
const uris = (items) => items.map(({ uri }) => uri);

describe.each([...REVISIONS])("a client of %s", (revision) => {
  test("drives every tool on the store", async () => {
    const scratch = new Scratch();
    const { client, tools, call, refusal } = await connect(scratch, revision);
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    expect(client.getInstructions()).toMatch(/skill_load.*skill_edit/);
    expect(
      tools.map(({ name, annotations, outputSchema }) => [name, annotations?.readOnlyHint, outputSchema?.type]),
    ).toEqual([
      ["skill_list", true, "object"],
      ["skill_search", true, "object"],
      ["skill_load", true, "object"],
      ["skill_get", true, "object"],
      ["skill_edit", false, "object"],
      ["skill_save", false, "object"],
      ["skill_move", false, "object"],
      ["skill_delete", false, "object"],
      ["skill_history", true, "object"],
      ["skill_diff", true, "object"],
      ["skill_revert", false, "object"],
    ]);
    expect(tools[5]?.inputSchema.required).toEqual(["id", "path", "content"]);
    expect((await call("list")).skills).toEqual([]);

    const entry = { id: "soup", path: "SKILL.md" };
    expect(await call("save", { ...entry, content: skillText("soup") })).toMatchObject({
      revision: 1,
      diagnostics: [],
    });
    await call("save", { id: "soup", path: "assets/a.png", content: PNG.toString("base64"), encoding: "base64" });
    const advice = await call("save", {
      ...entry,
      content: skillText("soup", "See [it](gone.md).\n"),
      base_revision: 2,
    });
    expect(advice.diagnostics.map(({ rule }) => rule)).toContain("ref-missing");
    expect(await refusal("save", { ...entry, content: "x", base_revision: 2 })).toMatch(/stale.*Get the skill again/);

    expect((await call("list")).skills).toMatchObject([{ id: "soup", files: ["SKILL.md", "assets/a.png"] }]);
    expect(ids((await call("search", { query: 'rescale "soup' })).results)).toEqual(["soup"]);
    const [{ version_id }] = (await call("history", entry)).versions;
    expect(await call("revert", { version_id })).toMatchObject({ ...entry, revision: 4 });
    expect((await call("get", { id: "soup" })).files).toEqual([
      { path: "SKILL.md", content: skillText("soup") },
      { path: "assets/a.png", content: PNG.toString("base64"), encoding: "base64" },
    ]);
    await call("delete", { id: "soup" });
    expect(await refusal("get", { id: "soup" })).toContain("Revert to a version");
    await call("revert", { id: "soup", to: 4 });
    expect(scratch.run(["store", "get", "soup", "SKILL.md"]).stdout).toBe(skillText("soup"));

    expect(await refusal("get")).toBe('"id" is required. The inputs are: id, path, revision, offset. (invalid_input)');
    expect(await refusal("get", { id: "suop" })).toContain('Did you mean "soup"?');
    expect(await refusal("delete", { id: "soup", paht: "assets/a.png" })).toContain('Did you mean "path"?');
    expect(await refusal("save", { id: "soup", path: "../x", content: "" })).toContain("Use a path such as");
    expect(await refusal("search", { query: "a", limit: "many" })).toContain("expected number");
    expect((await call("get", { id: "soup", path: null })).files).toHaveLength(2);
  });

  test("lists, verifies and walks skills through the extension, whatever stands beside them", async () => {
    const scratch = new Scratch({
      "skills/soup/SKILL.md": `\ufeff${skillText("soup", "Stir.\n", "metadata:\n  serves: four\n").replaceAll("\n", "\r\n")}`,
      "skills/soup/references/盐 100%#?.md": "Salt.",
      "skills/soup/assets/deep/a.png": PNG,
      "skills/soup/.env": "KEY=1",
      "skills/soup/references/out.md": { link: "../../../outside.md" },
      "outside.md": "Not the skill's.",
      "skills/colon/SKILL.md": "---\nname: colon\ndescription: Use when: it rains\n---\nBody",
      "skills/loud/SKILL.md": skillText("Loud Name"),
      "skills/empty/SKILL.md": "",
      "skills/manual/SKILL.md": skillText("manual", "Deploy.\n", "disable-model-invocation: true\n"),
      "skills/lower/skill.md": skillText("lower"),
    });
    const { client, skills, call, log } = await connect(scratch, revision, ["--root", "skills"]);
    const listing = await skills.list();
    expect(uris(listing.skills)).toEqual(["skill://lower/SKILL.md", "skill://soup/SKILL.md"]);
    expect(listing.ttlMs).toBe(revision === "2026-07-28" ? 0 : undefined);

    const { skill } = await skills.get("skill://soup/SKILL.md");
    expect(skill).toEqual(listing.skills[1]);
    expect(skill.resources).toHaveLength(3);
    const entry = await skills.read(skill);
    expect(entry).toMatchObject({ verified: true, frontmatter: { name: "soup", metadata: { serves: "four" } } });
    expect(Buffer.from(entry.bytes)).toEqual(scratch.bytes("skills/soup/SKILL.md"));
    expect(Buffer.from((await skills.read(skill, "assets/deep/a.png")).bytes)).toEqual(PNG);
    const [odd] = (await skills.readDirectory("skill://soup/references")).resources;
    expect((await skills.read(skill, odd?.uri)).text).toBe("Salt.");
    expect(
      (await skills.readDirectory("skill://soup")).resources.map(({ name, mimeType }) => [name, mimeType]),
    ).toEqual([
      ["SKILL.md", "text/markdown"],
      ["assets", "inode/directory"],
      ["references", "inode/directory"],
    ]);

    for (const path of [".env", "references/out.md", "..%2F..%2Foutside.md", "%E0", "assets"]) {
      await expect(client.readResource({ uri: `skill://soup/${path}` })).rejects.toThrow(/not found/i);
    }
    await expect(skills.get("skill://none/SKILL.md")).rejects.toMatchObject({ code: -32602 });
    await expect(skills.get("skill://colon/SKILL.md")).rejects.toThrow("skill_load still loads it");
    await expect(skills.list({ cursor: "7" })).rejects.toMatchObject({ code: -32602 });
    await expect(skills.readDirectory("skill://soup/SKILL.md")).rejects.toMatchObject({ code: -32602 });
    expect(ids((await call("list")).skills)).toEqual(["Loud Name", "colon", "lower", "soup"]);
    expect(uris((await client.listResources()).resources).join()).not.toContain("manual");
    expect((await skills.get("skill://manual/SKILL.md")).skill.resources).toHaveLength(1);
    for (const { uri } of (await client.listResources()).resources) await client.readResource({ uri });
    await waitFor("the warnings", () => /Skipped skills.empty[\s\S]*leaves out "Loud Name"[\s\S]*"colon"/.test(log()));
  });

  test("gets frontmatter for a stored skill without it, and hears of another process's save", async () => {
    const scratch = new Scratch({ "bread/SKILL.md": skillText("bread") });
    const { client, skills, call } = await connect(scratch, revision);
    await call("save", {
      id: "bare",
      path: "SKILL.md",
      content: "Rest.",
      name: "Bare",
      description: "No: frontmatter",
    });
    await call("save", { id: "stew", path: "SKILL.md", content: skillText("soup") });
    const [bare, stew] = (await skills.list()).skills;
    expect(await skills.read(bare)).toMatchObject({ body: "Rest.", frontmatter: { description: "No: frontmatter" } });
    expect(await skills.read(stew)).toMatchObject({ uri: "skill://stew/soup/SKILL.md", verified: true });

    let heard = false;
    client.setNotificationHandler("notifications/resources/list_changed", () => {
      heard = true;
    });
    if (revision === "2026-07-28") await client.listen({ resourcesListChanged: true });
    scratch.run(["store", "save", "bread"]);
    await waitFor("the notification", () => heard);
    expect(uris((await skills.list()).skills)).toContain("skill://bread/SKILL.md");
  });

  test("is offered no tool that writes under --read-only", async () => {
    const scratch = new Scratch();
    const { client, tools, log } = await connect(scratch, revision, ["--store", "a.db", "--read-only"]);
    expect(tools.map(({ name }) => name)).toEqual([
      "skill_list",
      "skill_search",
      "skill_load",
      "skill_get",
      "skill_history",
      "skill_diff",
    ]);
    expect(client.getInstructions()).not.toContain("skill_save");
    const save = { name: "skill_save", arguments: { id: "a", path: "SKILL.md", content: skillText("a") } };
    await expect(client.callTool(save)).rejects.toThrow("not found");
    expect(scratch.list()).toEqual([]);
    await waitFor(log, () => log().includes("There is no store at a.db"));
  });
});

describe("folders", () => {
  test("each call sees additions, saves by write-and-rename, and removals", async () => {
    const scratch = new Scratch({ "a/soup/SKILL.md": skillText("soup"), "a/bread/SKILL.md": skillText("bread") });
    const { tools, call, refusal } = await connect(scratch, "2026-07-28", ["--root", "a"]);
    expect(tools.map(({ name }) => name)).toEqual(["skill_list", "skill_search", "skill_load", "skill_get"]);
    const found = async (query) => ids((await call("search", { query })).results);
    expect(await found("soup")).toEqual(["soup"]);

    expect(await call("load", { id: "soup" })).toMatchObject({ folder: scratch.path("a/soup"), files: [] });

    scratch.remove("a/soup");
    expect(await found("soup")).toEqual([]);
    expect(await refusal("get", { id: "soup" })).toContain("There is no skill");
    const revisions = new Set();
    for (const word of ["knead", "prove"]) {
      scratch.write({ "a/bread/draft": skillText("bread", word) });
      renameSync(scratch.path("a/bread/draft"), scratch.path("a/bread/SKILL.md"));
      const { files, revision } = await call("get", { id: "bread" });
      expect(files).toEqual([{ path: "SKILL.md", content: skillText("bread", word) }]);
      expect(await found(word)).toEqual(["bread"]);
      revisions.add(revision);
    }
    scratch.write({ "a/bread/references/rye.md": "Rye.", "a/more/cake/SKILL.md": skillText("cake") });
    expect(revisions.add((await call("get", { id: "bread" })).revision).size).toBe(3);
    expect((await call("list")).skills).toMatchObject([{ files: ["SKILL.md", "references/rye.md"] }, { id: "cake" }]);
    scratch.remove("a");
    expect((await call("list")).skills).toEqual([]);
  });

  test("the last root wins, and what the configuration excludes is not served", async () => {
    const scratch = new Scratch({
      "a/soup/SKILL.md": skillText("soup", "First."),
      "b/soup/SKILL.md": skillText("soup", "Second."),
      "b/soup/notes.md": "Mine.",
      "b/.skillkitrc.json": '{ "build": { "exclude": ["notes.md"] } }',
    });
    const { call } = await connect(scratch, "2025-11-25", ["--root", "a", "--root", "b"]);
    const contents = async () => (await call("get", { id: "soup" })).files.map(({ content }) => content);
    expect(await contents()).toEqual([skillText("soup", "Second.")]);
    scratch.write({ "b/.skillkitrc.json": "{ broken" });
    expect(await contents()).toEqual([skillText("soup", "Second.")]);
    scratch.remove("b/soup");
    expect(await contents()).toEqual([skillText("soup", "First.")]);
  });

  test.skipIf(!existsSync("/proc/self/fd"))("many skills come in pages, and take no descriptors", async () => {
    const scratch = new Scratch({ "a/s/SKILL.md": skillText("s") });
    const { skills, call, pid } = await connect(scratch, "2025-11-25", ["--root", "a"]);
    await skills.list();
    const before = readdirSync(`/proc/${pid}/fd`).length;
    for (let at = 0; at < 510; at++) scratch.write({ [`a/s${at}/SKILL.md`]: skillText(`s${at}`) });
    expect(new Set(uris((await skills.list()).skills)).size).toBe(511);
    expect(await call("list")).toMatchObject({ total: 511, note: expect.stringContaining("offset") });
    expect(readdirSync(`/proc/${pid}/fd`).length).toBeLessThan(before + 5);
  });
});

describe("the process", () => {
  const line = (id, method, params = {}) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
  const hello = line(1, "initialize", {
    protocolVersion: "2024-11-05",
    capabilities: {},
    clientInfo: { name: "spec", version: "1" },
  });
  const save = (id, path, content) =>
    line(id, "tools/call", { name: "skill_save", arguments: { id: "a", path, content } });

  test("answers all that came before the end of its input, and writes nothing but protocol", () => {
    const lines = [hello, "not json", "", '{"a":1}', save(2, "SKILL.md", skillText("a")), line(3, "skills/list")];
    const input = `${[...lines, save(4, "large.txt", "a ".repeat(6e6)), line(5, "no/such")].join("\r\n")}\r\n`;
    const { code, stdout, stderr } = new Scratch().run(["mcp", "--json"], { input });
    const answers = stdout
      .trimEnd()
      .split("\n")
      .map((text) => JSON.parse(text));
    expect(answers.sort((a, b) => a.id - b.id)).toMatchObject([
      { id: 1, result: { protocolVersion: "2024-11-05" } },
      { id: 2, result: { structuredContent: { revision: 1 } } },
      { id: 3, result: { skills: [{ uri: "skill://a/SKILL.md" }] } },
      { id: 4, result: { structuredContent: { revision: 2 } } },
      { id: 5, error: { code: -32601 } },
    ]);
    expect([code, stderr]).toEqual([0, "warning: Ignored a line that is not a JSON-RPC message.\n"]);
  });

  test("ends quietly on an empty input, with a subscription open, and when its reader leaves", async () => {
    const scratch = new Scratch();
    expect(scratch.run(["mcp"])).toMatchObject({ code: 0, output: "" });
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientCapabilities": {},
    };
    const listen = line(1, "subscriptions/listen", { _meta, notifications: { resourcesListChanged: true } });
    const listened = scratch.run(["mcp"], { input: `${listen}\n${line(2, "skills/list", { _meta })}\n` });
    expect(listened).toMatchObject({ code: 0, stderr: "", stdout: expect.stringContaining("acknowledged") });
    const { child, done } = scratch.start(["mcp"]);
    child.stdout?.destroy();
    child.stdin?.write(`${hello}\n`);
    expect(await done).toMatchObject({ code: 0, stderr: "" });
  });

  test("answers a last line without its line end, in the chosen language", () => {
    const input = `${hello}\n${line(2, "tools/call", { name: "skill_get", arguments: { id: "a" } })}`;
    expect(new Scratch().run(["mcp", "--locale", "zh-CN"], { input }).stdout).toContain("找不到技能“a”");
  });

  test("refuses to start on what it cannot serve", () => {
    const scratch = new Scratch({ "notes.txt": "These are notes, and no database at all." });
    expect(scratch.run(["mcp", "--root", "none"])).toMatchObject({ code: 2, stdout: "" });
    expect(scratch.run(["mcp", "--root", ".", "--store", "a.db"])).toMatchObject({ code: 2, stdout: "" });
    const { code, stdout, stderr } = scratch.run(["mcp", "--store", "notes.txt"]);
    expect([code === 0, stdout, stderr]).toEqual([false, "", expect.stringContaining("notes.txt")]);
  });
});

test("a misspelt input of a read is refused or named, and a client's own keys do no harm", async () => {
  const { call, refusal } = await connect(new Scratch(), "2025-11-25");
  await call("save", { id: "soup", path: "SKILL.md", content: skillText("soup") });
  expect(await refusal("search", { q: "bread" })).toMatch(/no input "q".*query/);
  for (const input of [{}, { q: null }, { query: "", trace: 1 }, { query: "soup", trace: 1 }])
    expect(ids((await call("search", input)).results)).toEqual(["soup"]);
  expect((await call("get", { id: "soup", file: "a.md" })).note).toMatch(/ignored: file\..*path/);
  expect((await call("get", { id: "soup" })).note).toBeUndefined();
});

test("a file that may hold secrets comes in only where the configuration names it", async () => {
  const scratch = new Scratch({
    "soup/SKILL.md": skillText("soup"),
    "soup/.npmrc": "fund=false",
    ".skillkitrc.json": '{ "build": { "include": [".npmrc"] } }',
  });
  scratch.run(["store", "save", "soup"]);
  const { call, refusal } = await connect(scratch, "2025-11-25");
  const file = (path) => ({ id: "soup", path, content: "KEY=" });
  for (const path of [".env", "scripts/.ENV.local", ".netrc"])
    expect(await refusal("save", file(path))).toMatch(/was not written.*may hold secrets/);
  for (const path of [".env.example", ".npmrc"]) await call("save", file(path));
  expect((await call("list")).skills[0].files).toEqual([".env.example", ".npmrc", "SKILL.md"]);
});
