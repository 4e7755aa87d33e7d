import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { skillText } from "../../cmd/specs/harness.ts";
import { settingsWith, skillIn } from "./fixtures/skills.ts";
import { lint } from "./lint.ts";

function findingsOf(fields, files = {}, preset = "recommended") {
  const skill = skillIn({ "SKILL.md": skillText("demo", undefined, fields && `${fields}\n`), ...files });
  const found = lint(skill, settingsWith({ preset, hosts: ["claude-code", "codex", "openclaw"] }));
  return found.filter(({ severity }) => severity !== "info");
}
const rulesOf = (found) => found.map(({ rule }) => rule);

test.each([
  ["allowed-tools: Bsh(python:*) Raed", ["frontmatter-tools", "frontmatter-tools"]],
  ["allowed-tools: Bash(npx:oven:*) Bash(npm:install:*)", ["frontmatter-tools"]],
  ["allowed-tools: Bash(git add:*, git commit:*)", ["frontmatter-tools"]],
  ["allowed-tools: Bash (git:*)", ["frontmatter-tools"]],
  ["allowed-tools: Bash(git:* Read", ["frontmatter-tools"]],
  ["allowed-tools: WebFetch(https://example.com/a)", ["frontmatter-tools"]],
  ["allowed-tools: Bash(npx oven:*) Bash(npm run bake:rye:*) mcp__oven__heat Knead read", []],
  ["allowed-tools: [Read, Grep]", []],
  ...[
    "Bash git:*",
    "bash(git:*)",
    "Bash[git:*]",
    "Bash(git:* push)",
    'Bash("git status")',
    "Read; Write",
    "Bash(git:*)Read",
    "WebFetch(example.com)",
    "mcp:oven:heat",
  ].map((rule) => [`allowed-tools: ${rule}`, ["frontmatter-tools"]]),
  ["allowed-tools: WebFetch(domain:example.com) Read(./a/**) Bash(a | b; c)", []],
  ["metadata:\n  disable-model-invocation: true", ["frontmatter-no-effect"]],
  ["command-dispatch: tool", ["frontmatter-no-effect"]],
  ["metadata:\n  openclaw:\n    requires:\n      bin: [git]", ["frontmatter-value"]],
  ["metadata:\n  openclaw:\n    requires:\n      bins: [git]\n      env: [KEY]", []],
  ["model: Claude Opus", ["frontmatter-value"]],
  ["disable-model-invocation: true\nuser-invocable: false", ["frontmatter-no-effect"]],
  ["agent: Explore", ["frontmatter-no-effect"]],
  ["agent: Explore\ncontext: fork", []],
  ["agent: Explore\ncontext: frok", ["frontmatter-value"]],
  ["model: sonet", ["frontmatter-value"]],
  ["model: claude-opus-5-6\neffort: 3\ncontext: inherit", []],
  ["effort: hihg", ["frontmatter-value"]],
  ["shell: zsh", ["frontmatter-value"]],
  ["metadata:\n  openclaw:\n    os: [macos]", ["frontmatter-value"]],
  ["metadata:\n  openclaw:\n    os: [darwin, linux]", []],
  ["version: 1.0.0\nmode: quick", []],
  ["allowed_tools: Read", ["frontmatter-unknown-key"]],
])("%j", (fields, rules) => {
  expect(rulesOf(findingsOf(fields))).toEqual(rules);
});

test("a misspelt value is not blamed on YAML", () => {
  expect(findingsOf("context: frok")[0].message.en).toBe('"frok" is not a known value of context.');
});

test.each([
  ["version: 1.0.0", "frontmatter-unknown-key"],
  ["allowed-tools: [Read, Grep]", "frontmatter-type"],
])("%s stays a warning under the authoring preset", (fields, rule) => {
  expect(rulesOf(findingsOf(fields, {}, "authoring"))).toEqual([rule]);
});

const openaiFindings = (text) =>
  findingsOf("", { "agents/openai.yaml": text, "assets/pot.svg": "<svg/>" }).filter(
    ({ rule }) => rule === "openai-yaml",
  );

test.each([
  ["interface:\n  short_description: Recipes: scaled\n", "not valid YAML"],
  ["display_name: Cook\nallow_implicit_invocation: false\n", "ignores display_name here"],
  ["policy:\n  allow_implicit_invokation: false\n", "ignores allow_implicit_invokation here"],
  ["policy:\n  allow_implicit_invocation: no\n", "wrong type"],
  ["policy:\n  products: [chatgpt]\n", "does not offer the skill"],
  ["policy:\n  products: [codex, api]\n", "ignores the whole file"],
  ["interface:\n  icon_small: ./assets/gone.svg\n", "The icon ./assets/gone.svg"],
])("openai.yaml: %j", (text, words) => {
  expect(openaiFindings(text).map(({ message }) => message.en)).toEqual([expect.stringContaining(words)]);
});

test("a sound openai.yaml passes with a byte order mark and CRLF", () => {
  expect(openaiFindings("\uFEFFinterface:\r\n  icon_small: ./assets/pot.svg\r\npolicy:\r\n")).toBeEmpty();
});

const TEMPLATES = join(import.meta.dir, "../scaffold/templates");

test.each([...new Bun.Glob("*/SKILL*.md").scanSync(TEMPLATES)])("the untouched template %s gets an info", (path) => {
  const text = readFileSync(join(TEMPLATES, path), "utf8").replaceAll("{{name}}", "demo");
  const found = lint(skillIn({ "SKILL.md": text }), settingsWith());
  expect(found.find(({ rule }) => rule === "description-placeholder")?.severity).toBe("info");
});
