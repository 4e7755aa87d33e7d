import { expect, test } from "bun:test";
import fc from "fast-check";
import { hostVerdicts } from "../hosts/load.ts";
import { HOST_IDS } from "../hosts/table.ts";
import { fixSkill } from "./fix.ts";
import { entryFile } from "./fixtures/mistakes.ts";
import { settingsWith, skillIn } from "./fixtures/skills.ts";
import { lint } from "./lint.ts";

const RUNS = { numRuns: 300, seed: 7 };
const someHosts = fc.subarray([...HOST_IDS], { minLength: 1 });

test("no skill that a chosen host drops passes, and any other error has a cause in the spec", () => {
  const SPEC = /^(?:name-|description-(?:missing|too-long|cut)|frontmatter-(?:fence|type|unknown-key))/;
  fc.assert(
    fc.property(entryFile, someHosts, ({ bytes, entryName }, hosts) => {
      const skill = skillIn({ [entryName]: bytes });
      const errors = lint(skill, settingsWith({ hosts })).filter(({ severity }) => severity === "error");
      const named = errors.flatMap(({ hosts = [] }) =>
        hosts.filter(({ effect }) => effect === "drops").map(({ id }) => id),
      );
      const dropping = [...hostVerdicts(hosts, skill)].filter(([, verdict]) => !verdict.loads).map(([host]) => host);
      expect([...new Set(named)].sort()).toEqual(dropping.sort());
      expect(errors.filter(({ rule, hosts }) => !SPEC.test(rule) && !hosts)).toEqual([]);
    }),
    RUNS,
  );
});

test("a fix is idempotent, harms no host, and keeps the words, comments and line ends", () => {
  let rescued = 0;
  // Keys, fences and booleans may be respelt, and an exact copy of an entry removed.
  const words = (text) =>
    [...new Set(text.match(/Converts|units|Use|料理|🍲|12|a remark|note|Title|MIT|Weigh|[#`[\]{}*&!@%<>|]/gu))].sort();
  fc.assert(
    fc.property(entryFile, someHosts, ({ text, bytes, lineEnd, entryName }, hosts) => {
      const settings = settingsWith({ hosts });
      const skill = skillIn({ [entryName]: bytes });
      const once = fixSkill(skill, settings);
      expect(fixSkill(once.skill, settings).changes).toEqual([]);
      const after = hostVerdicts(HOST_IDS, once.skill);
      for (const [host, verdict] of hostVerdicts(HOST_IDS, skill)) {
        if (verdict.loads) expect(after.get(host).loads).toBe(true);
        else if (after.get(host).loads) rescued++;
      }
      const result = once.skill.manifest.text;
      if (result.includes("\0")) return;
      expect(words(result)).toEqual(words(text));
      expect([...new Set(result.match(/\r?\n|\r/g))]).toEqual([lineEnd]);
    }),
    RUNS,
  );
  expect(rescued).toBeGreaterThan(RUNS.numRuns);
});

test("the fixed description is the text that was typed", () => {
  const piece = fc.constantFrom("word", " ", ": ", " #1", '"', "'", "\\", "`", "[", "}", "*", "é料🍲");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      const typed = `Use ${pieces.join("")} now`;
      const skill = skillIn({ "SKILL.md": `---\nname: demo\ndescription: ${typed}\n---\n` });
      const { manifest } = fixSkill(skill, settingsWith()).skill;
      expect([manifest.description, manifest.problems]).toEqual([typed, []]);
    }),
    RUNS,
  );
});
