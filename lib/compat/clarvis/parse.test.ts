import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import * as v from "valibot";
import { normalizeTools, parseSkill, SkillError, skillFrontmatterSchema } from "../../entries/index.ts";
import { captureWarnings, discover, manifest, thrownBy } from "./fixtures/library.ts";

const warnings = captureWarnings();
const demo = (text, options) => discover({ "root/demo/SKILL.md": text }, options);
const withFields = (fields) => `---\n${fields}\n---\nWeigh the flour.\n`;

describe.each([
  ["an unquoted colon", withFields("name: demo\ndescription: Helper: converts."), { description: "Helper: converts." }],
  ["a leading bracket", withFields("name: demo\ndescription: [beta] Converts."), { description: "[beta] Converts." }],
  ["a numeric version", manifest("demo", "version: 1.0\n"), { version: "1.0" }, "version"],
  ["a hint in brackets", manifest("demo", "argument-hint: [file]\n"), { "argument-hint": "[file]" }, "argument-hint"],
  ["two hints", manifest("demo", "argument-hint: [a] [b]\n"), { "argument-hint": "[a] [b]" }],
  ["no for false", manifest("demo", "user-invocable: no\n"), { "user-invocable": false }, "user-invocable"],
  ["an empty key", manifest("demo", "license:\n"), {}, "license"],
  ["a map among tools", manifest("demo", "tools: [Read, {a: b}]\n"), { tools: ["Read"] }, "tools"],
  ["no name", withFields("description: Converts."), { name: "demo" }, "name"],
  ["a path for a name", manifest("../up"), { name: "demo" }, "name"],
  ["a Chinese name", manifest("食谱"), { name: "食谱" }, "name"],
  ["a number for a name", manifest("007"), { name: "007" }, "name"],
])("%s", (_, text, expected, ...[field]) => {
  test("loads, with a diagnostic", () => {
    const { skills, scratch } = demo(text);
    expect(skills.listSkills()).toMatchObject([{ metadata: expected }]);
    const path = scratch.path("root/demo/SKILL.md");
    expect(skills.diagnostics()[0]).toMatchObject({ severity: "warn", path, field });
    expect(warnings[0]).toContain(path);
  });

  test("throws in strict mode, naming the file", () => {
    const error = thrownBy(() => demo(text, { strict: true }));
    expect(error).toBeInstanceOf(SkillError);
    expect([error.code, error.fields.at]).toEqual(["invalid_skill", field]);
    expect(error.message).toStartWith(error.fields.path);
    expect(error.fields.path).toEndWith("SKILL.md");
  });
});

test.each([
  ["a BOM", (text) => `\ufeff${text}`],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["blank lines above", (text) => `\n \n${text}`],
])("%s reads as the clean file, in strict mode too", (_, change) => {
  const clean = manifest("demo", "license: >-\n  MIT\n", "\nOne.\n\nTwo.\n");
  const { metadata, body } = demo(change(clean), { strict: true }).skills.loadSkill("demo");
  expect({ frontmatter: metadata, body }).toEqual(parseSkill(clean));
  expect(body).toBe("One.\n\nTwo.");
});

test("a name that differs from its folder only warns", () => {
  const { names, skills } = demo(manifest("other"), { strict: true });
  expect(names()).toEqual(["other"]);
  expect(skills.diagnostics()).toMatchObject([{ rule: "name-matches-dir", line: 2 }]);
});

test.each([
  ["no frontmatter", "# Demo\n", "frontmatter-fence"],
  ["an unclosed fence", "---\nname: demo\ndescription: Converts.\n", "frontmatter-fence"],
  ["no description", withFields("name: demo"), "description-missing"],
  ["a list that never ends", withFields("name: demo\ndescription: [a, b"), "frontmatter-yaml"],
  ["UTF-16", Buffer.from(`\ufeff${manifest("demo")}`, "utf16le"), "encoding"],
  ["a file past the limit", manifest("demo", "", "a".repeat(2 ** 21)), "limit"],
])("%s is skipped, and the others load", (_, text, rule) => {
  const { names, skills } = discover({ "root/demo/SKILL.md": text, "root/soup/SKILL.md": manifest("soup") });
  expect(names()).toEqual(["soup"]);
  expect(skills.diagnostics()).toMatchObject([{ rule, severity: "error" }]);
  expect(warnings).toHaveLength(1);
  expect(thrownBy(() => demo(text, { strict: true })).code).toBe("invalid_skill");
});

test("parseSkill keeps unknown keys, and has no folder to take a name from", () => {
  expect(parseSkill(manifest("demo", "more: {a: 1}\n")).frontmatter.more).toEqual({ a: 1 });
  expect(thrownBy(() => parseSkill(withFields("description: Converts."))).fields.at).toBe("name");
  expect(thrownBy(() => parseSkill(withFields("name: demo"))).fields.at).toBe("description");
  expect(parseSkill(manifest("demo", "version: 2\n")).frontmatter.version).toBe("2");
  expect(() => parseSkill(manifest("demo", "version: 2\n"), { strict: true })).toThrow('"version"');
});

test("whatever loads has the documented types", () => {
  const keys = ["version", "license", "argument-hint", "user-invocable", "allowed-tools", "tools"];
  const value = fc.oneof(fc.string({ maxLength: 8 }), fc.json({ maxDepth: 2 }));
  fc.assert(
    fc.property(fc.dictionary(fc.constantFrom(...keys), value), (fields) => {
      const lines = Object.entries(fields).map(([key, text]) => `${key}: ${text}\n`);
      expect(v.is(skillFrontmatterSchema, parseSkill(manifest("demo", lines.join(""))).frontmatter)).toBe(true);
    }),
  );
});

describe("tools", () => {
  test.each([
    ["Bash(git add:*) Read Grep", ["Bash(git add:*)", "Read", "Grep"]],
    ["Read, Grep , ,Bash(a, (b) c)", ["Read", "Grep", "Bash(a, (b) c)"]],
    [
      ["Read", "", " Bash(git add:*) "],
      ["Read", "Bash(git add:*)"],
    ],
    [undefined, []],
  ])("%j", (declared, expected) => expect(normalizeTools(declared)).toEqual(expected));

  test("allowed-tools outranks tools, and neither gives no key", () => {
    const infoWith = (more) => demo(manifest("demo", more)).skills.listSkills()[0];
    expect(infoWith("tools: A\nallowed-tools: B C\n").allowedTools).toEqual(["B", "C"]);
    expect(infoWith("tools: A\n").allowedTools).toEqual(["A"]);
    expect(infoWith("")).not.toHaveProperty("allowedTools");
  });
});

test.each([
  ["[Read, Bash(a, b, c), Grep]", ["Read", "Bash(a, b, c)", "Grep"]],
  ['\n  - Bash(git: *)\n  - "Read"', ["Bash(git: *)", "Read"]],
  ["[Read, Bash(git: *)]", ["Read", "Bash(git: *)"]],
])("allowed-tools: %j keeps each tool whole, whatever YAML makes of the list", (list, tools) => {
  const { skills } = discover({ "root/a/SKILL.md": manifest("a", `allowed-tools: ${list}\n`) });
  expect(skills.listSkills()[0].allowedTools).toEqual(tools);
});

test("a key in another letter case is named as the cause", () => {
  expect(() => parseSkill("---\nname: a\nDescription: Bakes.\n---\n")).toThrow('"Description" must be in lower case');
});
