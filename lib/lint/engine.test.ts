import { expect, test } from "bun:test";
import fc from "fast-check";
import { HOST_IDS } from "../hosts/table.ts";
import { SKILL_RULES } from "./all-rules.ts";
import { ruleSet } from "./engine.ts";
import { entryFile } from "./fixtures/mistakes.ts";
import { settingsWith, skillIn } from "./fixtures/skills.ts";
import { lint } from "./lint.ts";
import { lintOne } from "./one-skill.ts";

const RUNS = { numRuns: 150, seed: 3 };
const EVERY_HOST = settingsWith({ hosts: [...HOST_IDS] });
const examples = SKILL_RULES.map((rule) => skillIn(rule.examples.bad));
const anySkill = fc.oneof(
  fc.constantFrom(...examples),
  entryFile.map(({ bytes, entryName }) => skillIn({ [entryName]: bytes })),
);

test("the order of the rules changes nothing", () => {
  const shuffled = fc.shuffledSubarray([...SKILL_RULES], { minLength: SKILL_RULES.length });
  fc.assert(
    fc.property(anySkill, shuffled, (skill, rules) => {
      expect(lint(skill, EVERY_HOST, { rules: ruleSet(rules) })).toEqual(lint(skill, EVERY_HOST));
    }),
    RUNS,
  );
});

test("each rule finds its example when it runs alone, even if it lists no cues", () => {
  for (const rule of SKILL_RULES) {
    const found = lint(skillIn(rule.examples.bad), EVERY_HOST, { rules: ruleSet([{ ...rule, cues: [] }]) });
    expect(found.map((diagnostic) => diagnostic.rule)).toContain(rule.id);
  }
});

test("nothing is remembered from one skill to the next", () => {
  const first = examples.map((skill) => lint(skill, EVERY_HOST));
  expect(examples.toReversed().map((skill) => lint(skill, EVERY_HOST))).toEqual(first.toReversed());
});

test("a result survives JSON, so it can be cached", () => {
  for (const skill of examples) {
    const result = lintOne(skill, EVERY_HOST, () => false);
    expect(JSON.parse(JSON.stringify(result))).toEqual(result);
  }
});

test("a diagnostic's offsets and positions name the same place", () => {
  const skill = skillIn({ "SKILL.md": "---\nname: demo\ndescription: Bakes.\n---\nSee [steps](steps.md).\n" });
  const { range, start } = lint(skill, EVERY_HOST).find(({ rule }) => rule === "ref-missing");
  expect(skill.manifest.text.slice(...range)).toBe("steps.md");
  expect(start).toEqual({ line: 5, column: 13 });
});

test.each([
  [{}, ["name-invalid"]],
  [{ "name-invalid": "warn" }, ["name-invalid", "name-matches-dir"]],
  [{ "name-invalid": "off" }, ["name-matches-dir"]],
])("one mistake is one finding, and with the levels %j still an error", (rules, expected) => {
  const skill = skillIn({ "SKILL.md": "---\nname: Demo\ndescription: Bakes.\n---\n" });
  const found = lint(skill, settingsWith({ rules })).map(({ rule }) => rule);
  expect(found.filter((rule) => rule.startsWith("name-"))).toEqual(expected);
});
