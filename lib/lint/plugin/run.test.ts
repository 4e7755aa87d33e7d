import { describe, expect, test } from "bun:test";
import { basename } from "node:path";
import { Scratch, skillText } from "../../../cmd/specs/harness.ts";
import { ALL_RULES } from "../all-rules.ts";
import { lintRepository } from "../run.ts";
import { findLintScope } from "./run.ts";

const MANIFEST = ".claude-plugin/plugin.json";
const MARKET = ".claude-plugin/marketplace.json";
const CODEX = ".codex-plugin/plugin.json";
const CODEX_MARKET = ".agents/plugins/marketplace.json";
const ROOT = "$CLAUDE_PLUGIN_ROOT";
const json = (value) => JSON.stringify(value, null, 2);
const manifest = (keys = {}) => ({ [MANIFEST]: json({ name: "ops", ...keys }) });
const market = (...entries) => ({
  [MARKET]: json({
    name: "home",
    owner: { name: "Cook" },
    plugins: entries.map((entry) => ({ name: "ops", source: "./", ...entry })),
  }),
});
const codexMarket = (entry) => ({ [CODEX_MARKET]: json({ name: "home", plugins: [{ name: "ops", ...entry }] }) });
const events = (command) => ({ Stop: [{ hooks: [{ type: "command", command }] }] });
const hook = (command) => ({ "hooks/hooks.json": json({ hooks: events(command) }) });
const skill = (fields, body) => ({ "skills/tidy/SKILL.md": skillText("tidy", body, fields) });
const agent = (lines) => ({ "agents/taster.md": `---\n${lines}\n---\nTaste.\n` });
const PLUGIN = { ...manifest(), ...skill() };

const ON_DISK = ALL_RULES.filter((rule) => rule.checkFolder || rule.checkPlaced);

function lintTree(tree, words = ["."]) {
  const { skills, files } = lintRepository(findLintScope(words, new Scratch(tree).dir), { showPath: basename });
  return [...skills, ...files]
    .flatMap(({ diagnostics }) => diagnostics)
    .filter(({ rule }) => ON_DISK.some(({ id }) => id === rule));
}
const summaryOf = (found) => found.map(({ severity, rule, file }) => `${severity} ${rule} ${file}`);

describe.each(ON_DISK.map(({ id, examples }) => [id, examples]))("%s", (id, { bad, good }) => {
  test("finds the bad example, in both languages, unless it is off", () => {
    const found = lintTree(bad);
    expect(found.map(({ rule }) => rule)).toEqual([id]);
    expect(found[0].message.zh).toMatch(/\p{Script=Han}/u);
    expect(lintTree({ ...bad, ".skillkitrc.json": json({ lint: { rules: { [id]: "off" } } }) })).toBeEmpty();
  });

  test("passes the good example", () => expect(lintTree(good)).toBeEmpty());
});

// biome-ignore format: one case a line
test.each([
  ["a marketplace that is not JSON", { [MARKET]: "{name: home}" }, "error plugin-json marketplace.json"],
  ["a manifest that is not JSON", { [MANIFEST]: '{"name": "ops"' }, "error plugin-json plugin.json"],
  ["a manifest in UTF-16", { [MANIFEST]: Buffer.from('{"name":"ops"}', "utf16le") }, "error plugin-json plugin.json"],
  ["endless brackets", { [MANIFEST]: "[".repeat(100_000) }, "error plugin-json plugin.json"],
  ["a mark that only Codex minds", { [MANIFEST]: '\uFEFF{"name":"ops"}' }, "warn plugin-json plugin.json"],
  ["a mark in Codex's own manifest", { [CODEX]: '\uFEFF{"name":"ops"}' }, "error plugin-json plugin.json"],
  ["servers that are not JSON", { ".mcp.json": "{" }, "error plugin-json .mcp.json"],
  ["no name", { [MANIFEST]: "{}" }, "error plugin-field plugin.json"],
  ["an author that Claude Code ignores", manifest({ author: "Cook" }), "warn plugin-field plugin.json"],
  ["the same author in an entry", market({ author: "Cook" }), "error plugin-field marketplace.json"],
  ["a misspelt key", manifest({ skils: "./skills" }), "warn plugin-field plugin.json"],
  ["a remote source with no repository", market({ source: { source: "github" } }), "error plugin-field marketplace.json"],
  ["two definitions", market({ strict: false, skills: ["./skills"] }), "error plugin-field marketplace.json"],
  ["a reserved name", { [MARKET]: json({ name: "agent-skills", owner: { name: "Cook" }, plugins: [] }) }, "error plugin-field marketplace.json"],
  ["an extension with no version", { "gemini-extension.json": json({ name: "ops" }) }, "error plugin-field gemini-extension.json"],
  ["a schema that Codex refuses", { "plugin.json": json({ $schema: "https://agent-plugins.org/schemas/1.1.0/plugin.schema.json", name: "ops" }) }, "error plugin-field plugin.json"],
  ["another name in Codex's marketplace", codexMarket({ name: "kit", source: "./" }), "error plugin-name marketplace.json"],
  ["a missing source, once", market({ source: "./gone", skills: ["./a"] }), "error plugin-path marketplace.json"],
  ["a source with no ./", market({ source: "skills" }), "error plugin-path marketplace.json"],
  ["a path that leaves the plugin", manifest({ skills: "../skills" }), "error plugin-path plugin.json"],
  ["a folder of agents", { ...manifest({ agents: "./agents" }), ...agent("name: taster") }, "error plugin-path plugin.json"],
  ["a skill one folder too deep", { "skills/more/oven/SKILL.md": skillText("oven") }, "info plugin-skill-unlisted plugin.json"],
  ["commands both inside and beside the manifest's folder", { ".claude-plugin/commands/a.md": "A.\n", "commands/b.md": "B.\n" }, "warn plugin-layout plugin.json"],
  ["a stale version in an entry", { ...manifest({ version: "1.10.0" }), ...market({ version: "1.9.0" }) }, "info plugin-version marketplace.json"],
  ["an agent with broken YAML", agent("description: Tastes. Examples:\n<example>\nuser: hi"), "error plugin-frontmatter taster.md"],
  ["a colon that Claude Code repairs", agent("description: Use when: asked"), "info plugin-frontmatter taster.md"],
  ["the same colon with CRLF", agent("description: Use when: asked\r"), "error plugin-frontmatter taster.md"],
  ["events with no key above them", { "hooks/hooks.json": json(events("date")) }, "error hook-invalid hooks.json"],
  ["a misspelt event", manifest({ hooks: { SesionStart: [] } }), "error hook-invalid plugin.json"],
  ["a missing script", hook(`"${ROOT}"/scripts/go.sh --all`), "error hook-script hooks.json"],
  ["a script that is not executable", { ...hook(`${ROOT}/go.sh`), "go.sh": "date\n" }, "error hook-script hooks.json"],
  ["a shell script with CRLF", { ...hook(`bash ${ROOT}/go.sh`), "go.sh": "date\r\n" }, "error hook-script hooks.json"],
  ["a path from the wrong folder", { ...hook("sh ./scripts/go.sh"), "scripts/go.sh": "date\n" }, "warn hook-script hooks.json"],
  ["a missing server", { ".mcp.json": json({ db: { command: "node", args: [`${ROOT}/db.js`] } }) }, "error hook-script .mcp.json"],
  ["a server that is not built", { ".mcp.json": json({ db: { command: "node", args: [`${ROOT}/dist/db.js`] } }) }, "info hook-script .mcp.json"],
  ["a missing script in frontmatter", skill(`hooks: ${JSON.stringify(events(`${ROOT}/go.sh`))}\n`), "error hook-script SKILL.md"],
  ["a flat hook in frontmatter", skill("hooks:\n  Stop:\n    - command: date\n"), "warn hook-invalid SKILL.md"],
  ["an unknown agent", skill("context: fork\nagent: no-such-agent\n"), "warn frontmatter-agent SKILL.md"],
  ["an unknown skill", skill("", "Continue with `ops:no-such-skill`.\n"), "warn plugin-skill-missing SKILL.md"],
])("reports %s", (_, tree, wanted) => {
  expect(summaryOf(lintTree({ ...PLUGIN, ...tree }))).toEqual([wanted]);
});

// biome-ignore format: one case a line
test.each([
  ["another program's plugin.json", { "plugin.json": "{id: 1}" }],
  ["a deep skill that is linked into place", { "skills/more/oven/SKILL.md": skillText("oven"), "skills/oven": { link: "more/oven" } }],
  ["fixtures", { [`tests/fixtures/broken/${MANIFEST}`]: "{" }],
  ["a template", { [`templates/new/${MANIFEST}`]: "{{name}}" }],
  ["an ignored file", { [MARKET]: "{", ".skillkitrc.json": json({ lint: { ignore: ["marketplace.json"] } }) }],
  ["a bare name under pluginRoot", { [MARKET]: json({ name: "home", owner: { name: "Cook" }, metadata: { pluginRoot: "./all" }, plugins: [{ name: "kit", source: "kit" }] }), "all/kit/commands/go.md": "Go.\n" }],
  ["a script that the hook first tests for", hook(`[ -f ${ROOT}/go.sh ] && ${ROOT}/go.sh`)],
  ["a file that a hook writes", { ...hook(`${ROOT}/go.sh ${ROOT}/state.json > ${ROOT}/log.sh`), "go.sh": { executable: "date\n" } }],
  ["Python with CRLF", { ...hook(`python3 ${ROOT}/go.py`), "go.py": "pass\r\n" }],
  ["another host's event", { "hooks/hooks.json": json({ hooks: { BeforeTool: [] } }) }],
  ["an agent by the name in its frontmatter", { ...agent("name: chef"), ...skill("context: fork\nagent: chef\n") }],
  ["another plugin's agent", skill("context: fork\nagent: other:chef\n")],
  ["a command, a label and a task", { "commands/go.md": "Go.\n", ...skill("", "Run /ops:go, add `ops:urgent`, then npm run ops:build.\n") }],
])("passes %s", (_, tree) => {
  expect(summaryOf(lintTree({ ...PLUGIN, ...tree }))).toBeEmpty();
});

test("a finding has the line of its value", () => {
  expect(lintTree(manifest({ skills: ["./gone"] }))[0].start).toEqual({ line: 4, column: 5 });
});

test("a manifest above the target is not checked", () => {
  expect(lintTree({ ...PLUGIN, [MARKET]: "{" }, ["skills"])).toBeEmpty();
});

test("nor is the entry above a plugin that is the target", () => {
  const tree = { ...market({ source: "./ops", skills: ["./gone"] }), "ops/skills/tidy/SKILL.md": skillText("tidy") };
  expect(lintTree(tree, ["ops"])).toBeEmpty();
});

test("a skill is missed among entries of one skill each", () => {
  const tree = { ...market({ source: "./skills/tidy" }), ...skill(), "skills/oven/SKILL.md": skillText("oven") };
  expect(summaryOf(lintTree(tree))).toEqual(["warn plugin-skill-unlisted marketplace.json"]);
});

test("a source that no disk can hold is reported", () => {
  expect(summaryOf(lintTree(market({ source: "./a\0b" })))).toEqual(["error plugin-path marketplace.json"]);
});

test("a folder with neither a skill nor a manifest is still refused", () => {
  expect(() => lintTree({ ...manifest(), "docs/a.md": "" }, [".", "docs"])).toThrow("No skill found");
});
