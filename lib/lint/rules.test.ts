import { describe, expect, test } from "bun:test";
import { digestSkill, lintRoot } from "./across.ts";
import { ALL_RULES } from "./all-rules.ts";
import { applyAuthorSettings } from "./author-settings.ts";
import { settingsWith, skillIn } from "./fixtures/skills.ts";
import { lint } from "./lint.ts";

/** An example with no entry file at its top is a root of several skills. */
function lintExample(files, settings) {
  if (Object.keys(files).some((path) => /^skill\.md$/i.test(path))) return lint(skillIn(files), settings);
  const skills = Object.entries(files).map(([path, text]) => {
    const [shownPath] = path.split("/");
    const digest = digestSkill(skillIn({ "SKILL.md": text }, shownPath));
    return { ...digest, shownPath, parent: "/root", hosts: settings.hosts };
  });
  const found = [...lintRoot({ path: "/root", skills })].map(([, diagnostic]) => diagnostic);
  return applyAuthorSettings(found, { levels: settings.rules, isIgnored: () => false, commentsIn: () => [] });
}

// The examples of rules that read the disk are run by plugin/run.test.ts.
const IN_MEMORY = ALL_RULES.filter((rule) => rule.examples && !rule.checkFolder && !rule.checkPlaced);

describe.each(IN_MEMORY.map((rule) => [rule.id, rule]))("%s", (id, { examples }) => {
  const settings = settingsWith(examples.hosts && { hosts: [...examples.hosts] });
  const own = (files, given = settings) => lintExample(files, given).filter(({ rule }) => rule === id);

  test("finds the bad example, in both languages, unless it is off", () => {
    const found = own(examples.bad);
    expect(found).not.toBeEmpty();
    for (const { message } of found) expect(message.zh).toMatch(/\p{Script=Han}/u);
    expect(own(examples.bad, { ...settings, rules: { [id]: "off" } })).toBeEmpty();
  });

  test("passes the good example, which has no error of any rule", () => {
    const found = lintExample(examples.good, settings);
    expect(found.filter(({ rule, severity }) => rule === id || severity === "error")).toBeEmpty();
  });
});
