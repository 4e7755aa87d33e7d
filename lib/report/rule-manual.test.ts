import { expect, test } from "bun:test";
import { CONFIGURABLE_RULE_IDS, RULE_IDS } from "../core/rule-ids.ts";
import { ALL_RULES } from "../lint/all-rules.ts";
import { manualMarkdown, RULE_MANUAL } from "./rule-manual.ts";

const idsOf = (rules) => rules.map(({ id }) => id).sort();

test("every id that a diagnostic can have has one entry in the manual", () => {
  expect(idsOf(RULE_MANUAL)).toEqual([...new Set(RULE_IDS)].sort());
});

test("a configuration may name exactly the rules that `skillz rules` lists", () => {
  expect(idsOf(ALL_RULES)).toEqual([...CONFIGURABLE_RULE_IDS].sort());
});

test("docs/rules.md is what `npm run docs` writes", async () => {
  expect(await Bun.file(`${import.meta.dir}/../../docs/rules.md`).text()).toBe(manualMarkdown(RULE_MANUAL));
});
