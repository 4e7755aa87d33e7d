import { describe, expect, test } from "bun:test";
import { ALL_RULES, RULE_IDS } from "./all-rules.ts";
import { settingsWith, skillIn } from "./fixtures/skills.ts";
import { lint } from "./lint.ts";

test("no two rules share an id", () => expect([...new Set(RULE_IDS)]).toEqual([...RULE_IDS]));

describe.each(ALL_RULES.filter((rule) => rule.examples).map((rule) => [rule.id, rule]))("%s", (id, { examples }) => {
  const settings = settingsWith(examples.hosts && { hosts: [...examples.hosts] });
  const own = (skill, given = settings) => lint(skill, given).filter(({ rule }) => rule === id);

  test("finds the bad example, in both languages, unless it is off", () => {
    const found = own(skillIn(examples.bad));
    expect(found).not.toBeEmpty();
    for (const { message } of found) expect(message.zh).toMatch(/\p{Script=Han}/u);
    expect(own(skillIn(examples.bad), { ...settings, rules: { [id]: "off" } })).toBeEmpty();
  });

  test("passes the good example, which has no error of any rule", () => {
    const found = lint(skillIn(examples.good), settings);
    expect(found.filter(({ rule, severity }) => rule === id || severity === "error")).toBeEmpty();
  });
});
