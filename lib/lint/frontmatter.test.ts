import { describe, expect, test } from "bun:test";
import { diagnosticMessage } from "../core/diagnostic.ts";
import { fixSkill } from "./fix.ts";
import { settingsWith, skillIn } from "./fixtures/skills.ts";
import { lint, lintEssentials } from "./lint.ts";

const DESCRIPTION = "description: Converts recipe units. Use when a cook asks to rescale a recipe.";
const file = (lines) => `---\n${lines}\n---\nWeigh the flour.\n`;
const described = (lines) => file(`name: demo\n${lines}`);
const withLines = (lines) => described(`${DESCRIPTION}\n${lines}`);
const BASE = described(DESCRIPTION);

const settings = (changes) => settingsWith({ descriptionMinChars: 0, ...changes });
const faults = (content, changes) =>
  lint(skillIn({ "SKILL.md": content }), settings(changes))
    .filter(({ severity }) => severity !== "info")
    .map((found) => ({ ...found, message: diagnosticMessage(found) }));
const brief = (content, changes) => faults(content, changes).map(({ rule, severity }) => `${severity} ${rule}`);
const fixed = (content) =>
  Buffer.from(fixSkill(skillIn({ "SKILL.md": content }), settings()).skill.manifest.bytes).toString();

describe("one cause gives one error, and its fix keeps the author's text", () => {
  const lines = [
    [
      "frontmatter-yaml",
      "description: Recipe helper: converts units.",
      'description: "Recipe helper: converts units."',
    ],
    ["frontmatter-yaml", 'description: Use when: "hi" is said', `description: 'Use when: "hi" is said'`],
    ["frontmatter-yaml", `description: Use: "it's" a\\b`, `description: "Use: \\"it's\\" a\\\\b"`],
    ["frontmatter-yaml", "description: Converts.\n  Use when: asked.", 'description: "Converts.\n  Use when: asked."'],
    ["frontmatter-yaml", "description: Converts\nunits.", 'description: "Converts\n  units."'],
    ["frontmatter-yaml", "description:\nConverts units.", "description:\n  Converts units."],
    ["frontmatter-yaml", "description: >\nConverts units.", "description: >\n  Converts units."],
    ["frontmatter-yaml", "description: `units` converter", 'description: "`units` converter"'],
    ["frontmatter-yaml", "description: **Converts** units", 'description: "**Converts** units"'],
    ["frontmatter-yaml", "description: !important units", 'description: "!important units"'],
    ["frontmatter-yaml", "description: [beta] Converts", 'description: "[beta] Converts"'],
    ["frontmatter-yaml", 'description: "Say "hi" now"', 'description: "Say \\"hi\\" now"'],
    ["frontmatter-yaml", 'description: "cups" or "grams"', `description: '"cups" or "grams"'`],
    ["frontmatter-yaml", 'description: "Scale" a recipe', `description: '"Scale" a recipe'`],
    ["frontmatter-yaml", "description: 'It's for cooks'", "description: 'It''s for cooks'"],
    ["frontmatter-yaml", 'description: "In C:\\temp\\Users"', 'description: "In C:\\\\temp\\\\Users"'],
    ["frontmatter-yaml", "description:\u00a0Converts units.", "description: Converts units."],
    ["frontmatter-yaml", "description:Converts units.", "description: Converts units."],
    ["frontmatter-yaml", "description：换算单位。", "description: 换算单位。"],
    ["frontmatter-yaml", "description: Post to #kitchen\n  at noon.", 'description: "Post to #kitchen\n  at noon."'],
    ["frontmatter-yaml", "description: A: b.  # remark", 'description: "A: b."  # remark'],
    ["description-cut", "description: Post the menu to #kitchen now.", 'description: "Post the menu to #kitchen now."'],
    ["description-cut", "description: #1 converter", 'description: "#1 converter"'],
    ["description-cut", "description: Post to\n  #kitchen now.", 'description: "Post to\n  #kitchen now."'],
    ["frontmatter-type", "description: [converts, units]", 'description: "[converts, units]"'],
    ["frontmatter-type", "description: 1.50", 'description: "1.50"'],
    ["frontmatter-type", "description: 2024-01-05", 'description: "2024-01-05"'],
    ["frontmatter-unknown-key", "descripton: Converts.", "description: Converts."],
    ["frontmatter-unknown-key", "Description: Converts.", "description: Converts."],
  ].map(([rule, before, after]) => [rule, described(before), described(after)]);
  const more = [
    ["frontmatter-type", "argument-hint: [servings] # how many", 'argument-hint: "[servings]" # how many'],
    ["frontmatter-yaml", "argument-hint: [from] [to]", 'argument-hint: "[from] [to]"'],
    ["frontmatter-type", "user-invocable: yes", "user-invocable: true"],
    ["frontmatter-type", 'disable-model-invocation: "false"', "disable-model-invocation: false"],
    ["frontmatter-yaml", "metadata:\n\tauthor: me", "metadata:\n  author: me"],
    ["frontmatter-yaml", "metadata:\n  a: b\n  note: see: this", 'metadata:\n  a: b\n  note: "see: this"'],
    ["frontmatter-yaml", "paths:\n  - src\n  - **/*.ts", 'paths:\n  - src\n  - "**/*.ts"'],
    ["frontmatter-duplicate-key", "license: MIT\n# again\nlicense: MIT", "license: MIT\n# again"],
  ].map(([rule, before, after]) => [rule, withLines(before), withLines(after)]);
  const whole = [
    ["bom", `\ufeff${BASE}`, BASE],
    ["frontmatter-fence", `\n${BASE}`, BASE],
    ["frontmatter-fence", `<!-- note -->\n${BASE}`, BASE.replace("Weigh", "<!-- note -->\nWeigh")],
    ["frontmatter-fence", `# Demo\n\n${BASE}`, BASE.replace("Weigh", "# Demo\nWeigh")],
    ["frontmatter-fence", `-${BASE}`, BASE],
    ["frontmatter-fence", BASE.replace("---\nWeigh", "--\nWeigh"), BASE],
    ["frontmatter-fence", BASE.replace("---\nWeigh", "\nWeigh"), BASE.replace("Weigh", "\nWeigh")],
    ["name-missing", file(DESCRIPTION), BASE],
    ["name-missing", file(`name:\n${DESCRIPTION}`), BASE],
  ];
  test.each([...lines, ...more, ...whole])("%s: %j", (rule, before, after) => {
    for (const saved of [(text) => text, (text) => text.replaceAll("\n", "\r\n")]) {
      expect(faults(saved(before))).toMatchObject([{ rule, severity: "error", fix: expect.anything() }]);
      expect(fixed(saved(before))).toBe(saved(after));
      expect(faults(saved(after))).toEqual([]);
    }
  });
});

test.each([
  ["frontmatter-yaml", described('description: "Converts units.'), "never closed"],
  ["frontmatter-yaml", file("name: demo\n  description: Converts."), "indented"],
  ["frontmatter-yaml", withLines("allowed-tools: [Read, Grep"), "bracket"],
  ["frontmatter-yaml", withLines("\n# Title\n\nWeigh the flour\n"), "not key: value"],
  ["frontmatter-yaml", withLines("\n# Title\n\nWeigh it\n\nNote: a: b\n"), "not key: value"],
  ["frontmatter-yaml", described("description: Examples\n<example>\nContext: a: b\n</example>"), "not key: value"],
  ["frontmatter-yaml", withLines('allowed-tools: "Read", "Grep"'), "closing quote"],
  ["frontmatter-yaml", withLines("metadata:\n  a: b\n c: d"), "indented alike"],
  ["frontmatter-duplicate-key", withLines("license: MIT\nlicense: ISC"), "twice"],
  ["frontmatter-type", described("description:\n  - one\n  - two"), "list"],
  ["frontmatter-type", withLines("metadata: kitchen"), "codex"],
  ["frontmatter-fence", "Weigh the flour.\n", "no frontmatter"],
  ["frontmatter-fence", `\`\`\`markdown\n${BASE}\`\`\`\n`, "code block"],
  ["frontmatter-fence", BASE.replaceAll("\n", "\r"), "CR"],
  ["description-missing", described('description: ""'), "empty"],
  ["description-cut", described("description: |\n  One.\n  ---\n  Two."), "codex"],
  ["description-cut", withLines(`when_to_use: ${"a".repeat(1500)}`), "claude-code"],
  ["name-invalid", file(`name: Demo\n${DESCRIPTION}`), "capital"],
  ["limit", withLines(`x: ${"[".repeat(20_000)}${"]".repeat(20_000)}`), "32"],
  ["limit", withLines(`x: ${"a".repeat(70_000)}`), "64 KiB"],
  ["encoding", "\0\u0001\u0002", "not UTF-8"],
])("%s needs its author (%#)", (rule, text, words) => {
  expect(faults(text)).toMatchObject([{ rule, severity: "error", message: { en: expect.stringContaining(words) } }]);
  expect(fixed(text)).toBe(text);
});

test.each([
  "description: Writes C# for cooks.",
  'description: "Converts units." # a remark',
  'description: "Convert recipes -- metric or imperial."\nlicense: MIT',
  "description: >-\n  Scales a recipe\n  for #more guests.",
  "description: |\n  Scales: a recipe.",
  "description: >+\n  Scales a recipe.\n",
  "description: &d Converts.\nmetadata:\n  again: *d",
  `description: ${"料".repeat(400)}`,
  `description: ${"a".repeat(1024)}`,
  `${DESCRIPTION}\nargument-hint: "[x]"\nuser-invocable: false\nmetadata:\n  version: 1.0`,
])("sound frontmatter has no fault (%#)", (lines) => expect(faults(described(lines))).toEqual([]));

test("a finding has its line and column, and names the hosts", () => {
  expect(faults(described("description: Recipe helper: converts units."))).toMatchObject([
    { start: { line: 3, column: 27 }, message: { en: expect.stringContaining("Dropped by copilot, pi.") } },
  ]);
  expect(faults(described("description: Post the menu to #kitchen."))[0].message.en).toContain('"Post the menu to"');
});

test("the spec counts code points, and Copilot UTF-16 units", () => {
  const emoji = described(`description: ${"🍲".repeat(600)}`);
  expect(brief(emoji)).toEqual(["error host-drops"]);
  expect(brief(emoji, { hosts: ["codex"] })).toEqual([]);
  expect(brief(described(`description: ${"a".repeat(1025)}`), { hosts: ["codex"] })).toEqual([
    "error description-too-long",
  ]);
});

test("what every chosen host accepts is a warning", () => {
  expect(brief(described("description: Helper: converts."), { hosts: ["codex"] })).toEqual(["warn frontmatter-yaml"]);
  expect(brief(`\ufeff${BASE}`, { hosts: ["gemini"] })).toEqual(["warn bom"]);
  expect(brief(withLines("argument-hint: [x]"), { hosts: ["claude-code"] })).toEqual(["warn frontmatter-type"]);
  expect(brief(withLines("allowed-tools: [Read, Grep]"))).toEqual(["warn frontmatter-type"]);
});

test("what may be a real comment still cuts the description, but has no fix", () => {
  expect(faults(described("description: Converts. # later"))).toMatchObject([
    { rule: "description-cut", severity: "error", fix: undefined },
  ]);
});

test("each of two faults is laid to the hosts that mind it", () => {
  const [hint, metadata] = faults(withLines("argument-hint: [x]\nmetadata: text"));
  expect(hint.message.en).toEndWith("Dropped by copilot.");
  expect(metadata.message.en).toEndWith("Dropped by codex.");
});

test("a host's own key is clean there, an info elsewhere, and an error for an upload", () => {
  const levels = (hosts) =>
    lint(skillIn({ "SKILL.md": withLines("disable-model-invocation: true\nmodel: x") }), settings({ hosts })).map(
      ({ severity }) => severity,
    );
  expect([levels(["claude-code"]), levels(["codex"]), levels(["claude-ai"])]).toEqual([
    [],
    ["info", "info"],
    ["error", "error"],
  ]);
  expect(faults(withLines("disable-model-invokation: true"))[0].message.en).toContain('"disable-model-invocation"');
});

test("UTF-16 is named and converted; a stray byte is pointed at and never rewritten", () => {
  const little = Buffer.from(`\ufeff${BASE}`, "utf16le");
  for (const bytes of [little, Buffer.from(little).swap16(), little.subarray(2)]) {
    expect(faults(bytes)).toMatchObject([{ rule: "encoding", message: { en: expect.stringContaining("UTF-16") } }]);
    expect(fixed(bytes)).toBe(BASE);
  }
  const latin = Buffer.concat([Buffer.from(`${described("description: A: b")}\ufffd caf`), Buffer.from([0xe9, 10])]);
  expect(faults(latin).find(({ rule }) => rule === "encoding").start).toEqual({ line: 6, column: 6 });
  expect(fixSkill(skillIn({ "SKILL.md": latin }), settings()).changes).toEqual([]);
});

test("a fix that would make a host drop the skill is not offered", () => {
  expect(faults(described(`description: Post to #${"a".repeat(1100)}`))).toMatchObject([
    { rule: "description-cut", fix: undefined },
  ]);
});

test("a rule that is off takes its drops with it", () => {
  expect(brief(`\ufeff${BASE}`, { rules: { bom: "off" } })).toEqual([]);
  expect(brief(`\ufeff${BASE}`, { rules: { bom: "warn" } })).toEqual(["warn bom"]);
  expect(brief(described("descripton: Converts."), { rules: { "frontmatter-unknown-key": "off" } })).toEqual([
    "error description-missing",
  ]);
});

test("the essentials are what makes the output no skill", () => {
  const rules = (text) => lintEssentials(skillIn({ "SKILL.md": text }), settings()).map(({ rule }) => rule);
  expect(rules(file(`name: other\n${DESCRIPTION}\nversion: 1\nargument-hint: [x]`))).toEqual([]);
  expect(rules(described("description: [a, b]"))).toEqual(["frontmatter-type"]);
  expect(rules(described("descripton: Converts."))).toEqual(["description-missing"]);
  expect(rules("No frontmatter.")).toEqual(["frontmatter-fence"]);
});

test.each(["使用时机：份数变了。", "使用场景：份数变了。", "适用场景：份数变了。"])(
  "%s says when to use a skill",
  (when) => {
    const rules = (description) =>
      lint(skillIn({ "SKILL.md": described(`description: ${description}`) }), settings({})).map(({ rule }) => rule);
    expect(rules("换算菜谱。")).toContain("description-trigger");
    expect(rules(`换算菜谱。${when}`)).not.toContain("description-trigger");
  },
);

test("configured hints replace the usual ones", () => {
  const rules = (changes) => lint(skillIn({ "SKILL.md": BASE }), settings(changes)).map(({ rule }) => rule);
  expect(rules({})).toEqual(["description-negative"]);
  expect(rules({ triggerHints: ["bei bedarf"], negativeHints: ["COOK"] })).toEqual(["description-trigger"]);
});

test.each([
  ["a".repeat(79), "warn"],
  ["料".repeat(39), "warn"],
  ["料".repeat(79), "info"],
  ["料".repeat(80), undefined],
])("a short description in Chinese says more (%#)", (description, severity) => {
  const found = lint(skillIn({ "SKILL.md": described(`description: ${description}`) }), settingsWith());
  expect(found.find(({ rule }) => rule === "description-length")?.severity).toBe(severity);
});

test.each(["hooks:\n  - a: b\n     c: d", "hooks: [a, b]]", 'hooks:\n  - a: "b\n  - c', "hooks: {a: b, a: c}"])(
  "the cause of %j is given in Chinese",
  (lines) => {
    const { message } = faults(withLines(lines)).find(({ rule }) => rule === "frontmatter-yaml");
    expect(message.zh.split("。")[0]).toMatch(/^YAML 无效：[^a-z]+$/i);
  },
);
