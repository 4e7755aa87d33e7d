// `skillz lsp`, through the protocol's own client library.
import { expect, test } from "bun:test";
import { spawn } from "node:child_process";
import { pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { KNOWN_KEYS } from "../../lib/lint/manifest/fields.ts";
import { keyHelp } from "../../lib/lsp/key-help.ts";
import { BINARY, Scratch, skillText, waitFor } from "./harness.ts";

const BREAD = "skills/bread/SKILL.md";

async function startEditor(scratch, parameters = {}) {
  const child = spawn(BINARY, ["lsp", "--stdio"], { cwd: scratch.dir, env: scratch.env });
  const exited = new Promise((done) => child.on("exit", done));
  const connection = createProtocolConnection(child.stdout, child.stdin);
  const published = new Map();
  const versions = new Map();
  connection.onNotification("textDocument/publishDiagnostics", (params) => published.set(params.uri, params));
  connection.listen();
  await connection.sendRequest("initialize", { processId: null, rootUri: null, capabilities: {}, ...parameters });
  const uriOf = (path) => pathToFileURL(scratch.path(path)).href;
  const shown = (path) => published.get(uriOf(path))?.diagnostics ?? [];
  const rules = (path) => shown(path).flatMap(({ code, severity }) => (severity < 3 ? code : []));
  return {
    uriOf,
    shown,
    rules,
    /** Opens the file if need be, replaces its text, and gives the rules of its errors and warnings. */
    async type(path, text = scratch.read(path)) {
      const [uri, version] = [uriOf(path), (versions.get(path) ?? 0) + 1];
      versions.set(path, version);
      if (version === 1)
        connection.sendNotification("textDocument/didOpen", { textDocument: { uri, languageId: "", version, text } });
      else
        connection.sendNotification("textDocument/didChange", {
          textDocument: { uri, version },
          contentChanges: [{ text }],
        });
      await waitFor(`findings for ${path}`, () => published.get(uri)?.version === version);
      return rules(path);
    },
    ask: (method, path, params = {}) =>
      connection.sendRequest(`textDocument/${method}`, { textDocument: { uri: uriOf(path) }, ...params }),
    tellCreated: (path) =>
      connection.sendNotification("workspace/didChangeWatchedFiles", { changes: [{ uri: uriOf(path), type: 1 }] }),
    tell: (method, path) =>
      connection.sendNotification(`textDocument/${method}`, { textDocument: { uri: uriOf(path) } }),
    async quit() {
      await connection.sendRequest("shutdown");
      await connection.sendNotification("exit");
      return exited;
    },
  };
}

const at = (line, character) => ({ position: { line, character } });

test("findings follow unsaved text, are those of lint, and are repaired by their quick fix", async () => {
  const scratch = new Scratch({ [BREAD]: skillText("bread"), "skills/bread/references/guide.md": "# Steps\n" });
  const editor = await startEditor(scratch);
  expect(await editor.type(BREAD)).toEqual([]);

  const text = skillText("bread", "😀 Read [it](references/Guide.md#steps).\n").replaceAll("\n", "\r\n");
  expect(await editor.type(BREAD, text)).toEqual(["ref-case"]);
  const [{ range, message }] = editor.shown(BREAD);
  const [saved] = new Scratch({ [BREAD]: text, "skills/bread/references/guide.md": "# Steps\n" }).run([
    "lint",
    "--json",
  ]).json.skills[0].diagnostics;
  expect(range.start).toEqual({ line: saved.line - 1, character: saved.column - 1 });
  expect(message).toStartWith(saved.message);

  const [action] = await editor.ask("codeAction", BREAD, { range, context: { diagnostics: [] } });
  const fixed = TextDocument.applyEdits(TextDocument.create("", "", 0, text), action.edit.changes[editor.uriOf(BREAD)]);
  expect(await editor.type(BREAD, fixed)).toEqual([]);

  // An unsaved reference changes the findings of the file that links to it.
  expect(await editor.type("skills/bread/references/guide.md", "# Stages\n\nSee [more](more.md).\n")).toEqual([
    "ref-missing",
  ]);
  await waitFor("the anchor's finding", () => editor.shown(BREAD).some(({ code }) => code === "ref-anchor"));
  editor.tell("didClose", "skills/bread/references/guide.md");
  await waitFor(
    "both to clear",
    () =>
      editor.shown(BREAD).every(({ code }) => code !== "ref-anchor") &&
      editor.rules("skills/bread/references/guide.md").length === 0,
  );

  expect(scratch.read(BREAD)).toBe(skillText("bread"));
  expect(await editor.quit()).toBe(0);
});

test("test files, manifests, neighbours, hidden marks and files that were never saved have findings", async () => {
  const manifest = ".claude-plugin/plugin.json";
  const scratch = new Scratch({
    [BREAD]: skillText("bread"),
    "skills/bread/SKILL.test.yaml": "tasks: []\n",
    "skills/soup/SKILL.md": `\uFEFF${skillText("soup")}`,
    [manifest]: '{ "name": "kitchen" }',
    "notes.md": "[gone](gone.md)\n",
  });
  const editor = await startEditor(scratch);
  expect(await editor.type("skills/bread/SKILL.test.yaml", "tasks: []\ntrigering: {}\n")).toEqual(["test-spec"]);
  expect(editor.shown("skills/bread/SKILL.test.yaml")[0].range).toEqual({
    start: { line: 1, character: 0 },
    end: { line: 1, character: 13 },
  });
  expect(await editor.type(manifest, '{ "name": "kitchen", }')).toHaveLength(1);
  expect(await editor.type(manifest)).toEqual([]);
  expect(await editor.type("notes.md")).toEqual([]);
  expect(await editor.type("skills/soup/SKILL.md", skillText("soup"))).toEqual(["bom"]);
  expect(await editor.type("skills/new/SKILL.md", "---\nname: new\n---\nStir.\n")).toContain("description-missing");

  await editor.type("skills/new/SKILL.md", skillText("bread"));
  await waitFor("the clash", () => editor.rules("skills/new/SKILL.md").includes("name-duplicate"));
  expect(await editor.type("skills/new/SKILL.md", skillText("new", "See [it](a.md).\n"))).toEqual(["ref-missing"]);

  scratch.write({ "skills/new/a.md": "Stir.\n" });
  editor.tellCreated("skills/new/a.md");
  await waitFor("the new file to count", () => editor.rules("skills/new/SKILL.md").length === 0);
  await editor.quit();
});

test("a broken configuration is a finding, in the editor's language, and the other findings go on", async () => {
  const scratch = new Scratch({
    [BREAD]: skillText("bread", "See [it](gone.md).\n"),
    ".skillkitrc.json": '{\n  "lint": 1\n}',
  });
  const editor = await startEditor(scratch, { locale: "zh-cn" });
  expect(await editor.type(BREAD)).toEqual(["bad_config", "ref-missing"]);
  await waitFor("the configuration's own finding", () => editor.shown(".skillkitrc.json").length);
  expect(editor.shown(".skillkitrc.json")).toMatchObject([
    { range: { start: { line: 1 } }, message: expect.stringMatching(/\p{sc=Han}/u) },
  ]);
  expect(await editor.type(".skillkitrc.json", '{ "lint": { "rules": { "ref-missing": "off" } } }')).toEqual([]);
  expect(await editor.type(BREAD)).toEqual([]);
  await editor.quit();
});

test("completion and hover know the keys and their hosts, and paths lead to their files", async () => {
  const scratch = new Scratch({ [BREAD]: "", "skills/bread/scripts/go.sh": "", "skills/bread/my notes.md": "" });
  const editor = await startEditor(scratch);
  await editor.type(
    BREAD,
    "---\nname:\ndis\ncontext: \n---\nRun `$CLAUDE_SKILL_DIR/scripts/go.sh`, not gone.sh. See [it](my%20notes.md#top).\n",
  );
  const complete = async (line, character) => await editor.ask("completion", BREAD, at(line, character));
  const keys = await complete(2, 3);
  expect(keys.map(({ label }) => label)).not.toContain("name");
  expect(keys.find(({ label }) => label === "disable-model-invocation")).toMatchObject({
    detail: expect.stringMatching(/Claude Code.*Copilot CLI/),
    textEdit: { newText: "disable-model-invocation: ", range: { start: { character: 0 }, end: { character: 3 } } },
  });
  expect(await complete(1, 5)).toMatchObject([{ textEdit: { newText: " bread" } }]);
  expect(await complete(3, 9)).toMatchObject([{ label: "fork" }]);
  expect(await complete(5, 0)).toEqual([]);
  expect((await editor.ask("hover", BREAD, at(3, 2))).contents.value).toMatch(/subagent.*Claude Code, VS Code/s);
  expect(await editor.ask("hover", BREAD, at(2, 1))).toBeNull();

  const targets = ["scripts/go.sh", "my notes.md"].map((path) => editor.uriOf(`skills/bread/${path}`));
  expect((await editor.ask("documentLink", BREAD)).map(({ target }) => target)).toEqual(targets);
  expect(await editor.ask("definition", BREAD, at(5, 30))).toMatchObject({ uri: targets[0] });
  expect(await editor.ask("hover", "never/opened.md", at(0, 0))).toBeNull();
  await editor.quit();
});

test("every key that a host knows has its help", () => {
  expect([...KNOWN_KEYS].filter((key) => !keyHelp(key, "en"))).toEqual([]);
});

test("in a large skill, findings that need other files stay in view while one types", async () => {
  const text = skillText("bread", "Read [it](references/guide.md#oven).\n");
  const scratch = new Scratch({
    [BREAD]: text,
    "skills/bread/references/guide.md": `# Steps\n${"Knead.\n".repeat(10_000)}`,
  });
  const editor = await startEditor(scratch);
  expect(await editor.type(BREAD)).toEqual(["ref-anchor"]);
  const [{ range }] = editor.shown(BREAD);
  expect(await editor.type(BREAD, text.replace("Read", "See [more](more.md).\nRead"))).toEqual(
    expect.arrayContaining(["ref-anchor", "ref-missing"]),
  );
  expect(editor.shown(BREAD).find(({ code }) => code === "ref-anchor").range.start).toEqual({
    ...range.start,
    line: range.start.line + 1,
  });
  expect(await editor.type(BREAD, text.replace("#oven", "#steps"))).toEqual([]);
  await editor.type(BREAD, text.replace("#oven", "#dough"));
  await waitFor("the new anchor's finding", () =>
    editor.shown(BREAD).some(({ message }) => message.includes("#dough")),
  );
  await editor.quit();
});

test("a link, a built copy and a fixture are no namesakes, and a linked configuration has its findings", async () => {
  const copies = ["linked/skills/bread", "skills/bread/dist/bread", "skills/bread/tests/fixtures/bread"];
  const scratch = new Scratch({
    ".git/HEAD": "",
    ".skillkitrc.json": "{}",
    [BREAD]: skillText("bread"),
    [`${copies[1]}/SKILL.md`]: skillText("bread"),
    [`${copies[2]}/SKILL.md`]: skillText("bread"),
    "skills/soup/SKILL.md": skillText("soup"),
    "skills/stew/SKILL.md": skillText("soup"),
    linked: { link: "." },
  });
  const editor = await startEditor(scratch);
  for (const folder of [...copies, "skills/stew"]) await editor.type(`${folder}/SKILL.md`);
  await waitFor("the real clash", () => editor.rules("skills/stew/SKILL.md").includes("name-duplicate"));
  for (const folder of copies) expect(await editor.type(`${folder}/SKILL.md`)).toEqual([]);
  expect(await editor.type("linked/.skillkitrc.json", "{")).toEqual(["bad_config"]);
  await editor.quit();
});

test("a file's encoding, a huge file and odd line ends get their findings", async () => {
  const text = skillText("bread", "Café.\n");
  const scratch = new Scratch({ [BREAD]: Buffer.from(text, "latin1"), "skills/soup/SKILL.md": "" });
  const editor = await startEditor(scratch);
  expect(await editor.type(BREAD, text)).toEqual(["encoding"]);
  scratch.write({ [BREAD]: Buffer.from(`\uFEFF${text}`, "utf16le").swap16() });
  expect(await editor.type(BREAD, text)).toEqual(["encoding"]);
  scratch.write({ [BREAD]: text });
  editor.tell("didSave", BREAD);
  await waitFor("the finding to clear", () => editor.rules(BREAD).length === 0);

  // To an editor, a lone CR ends a line.
  await editor.type(BREAD, skillText("bread", "Stir.\rSee [it](gone.md).\n"));
  expect(editor.shown(BREAD).find(({ code }) => code === "ref-missing").range.start).toEqual({ line: 5, character: 9 });
  expect(await editor.type("skills/soup/SKILL.md", skillText("soup", "[a](b.md)\n".repeat(300_000)))).toEqual([
    "limit",
  ]);
  expect(await editor.ask("documentLink", "skills/soup/SKILL.md")).toEqual([]);
  await editor.quit();
});
