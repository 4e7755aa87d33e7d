import { expect, test } from "bun:test";
import fc from "fast-check";
import { measuredCases, skillFrom, skillWith } from "./fixtures/skills.ts";
import { entryFileVerdicts, hostVerdicts } from "./load.ts";
import { portableReading } from "./portable.ts";
import { HOST_IDS } from "./table.ts";

/** Holds the fast path against a parse in each host's own dialect. False where the skill does not take it. */
function agreesIfPortable(skill) {
  if (!skill.manifest || !portableReading(skill.manifest)) return false;
  const { file: entryName, bytes } = skill.manifest;
  expect(hostVerdicts(HOST_IDS, skill)).toEqual(
    entryFileVerdicts(HOST_IDS, { folderName: skill.folderName, entryName, bytes }),
  );
  return true;
}

const piece = fc.oneof(
  { weight: 2, arbitrary: fc.constantFrom("socks", "a", "é料", " ", "b c", "🧦") },
  fc.constantFrom(
    ..."\"'\\:#-[]{},&*!|>%@`?~=.0_\t\r\u00a0\u0085\u2028\ufeff\x1b",
    ": ",
    "\n",
    "\n  ",
    "\n\n ",
    "---",
    "<<",
  ),
);
const words = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(""));
const typed = fc.constantFrom(
  ..."true yes null ~ 1 007 1_0 0x1F 0b1 1:30 .5 .inf 1e3 2024-01-15 99999999999999999999".split(" "),
);
const shape = fc.constantFrom(
  ...["x§", "x§", "§", '"§"', "'§'", ">\n  §", "|-\n  §", "|+\n  §\n", "\n  §", "[§]", "[a, §]", "{a: §}", "{§}"],
  ...["\n  - §", "\n- §", "\n  a: §", "\n  §: a\n  b: c", "\n  short-description: §", "\n  a:\n    §: b"],
);
const value = fc.tuple(shape, fc.oneof(words, words, typed)).map(([form, text]) => form.replace("§", () => text));
const key = fc.constantFrom(
  ..."metadata metadata allowed-tools argument-hint user-invocable disable-model-invocation x 1".split(" "),
);
const frontmatter = fc
  .tuple(
    fc.oneof(fc.constant("socks"), value),
    fc.oneof(fc.constant("Sorts."), value),
    fc.array(fc.tuple(key, value), { maxLength: 2 }),
  )
  .chain(([name, description, others]) => {
    const lines = [["name", name], ["description", description], ...others].map((entry) => entry.join(": "));
    return fc.constantFrom(lines.join("\n"), lines.toReversed().join("\n"), lines.join("\n").replaceAll("\n", "\r\n"));
  });

test("the fast path gives the verdicts of the full one, on made-up frontmatter", () => {
  let taken = 0;
  fc.assert(
    fc.property(frontmatter, (source) => {
      if (agreesIfPortable(skillFrom(source))) taken++;
    }),
    { numRuns: 3000, seed: 1 },
  );
  expect(taken).toBeGreaterThan(500);
}, 60_000);

test("the fast path gives the verdicts of the full one, on the measured cases", () => {
  const taken = measuredCases().filter(({ text = "", folder }) =>
    agreesIfPortable(skillWith({ "SKILL.md": text }, folder)),
  );
  expect(taken.length).toBeGreaterThan(500);
}, 60_000);

test.each([
  "description: Sorts socks.",
  'description: "Use when: mixed"\nallowed-tools: [Read, Grep]',
  "description: >-\n  Sorts\n  socks.\nmetadata:\n  version: 1.0\n  tags:\n    - a",
  'description: Sorts socks.\nmetadata: {"openclaw": {"emoji": "🧦"}}',
])("ordinary frontmatter takes the fast path: %j", (fields) => {
  expect(agreesIfPortable(skillFrom(`name: socks\n${fields}`))).toBe(true);
});

test("a quote that only seems closed takes the full path", () => {
  const verdicts = hostVerdicts(
    ["pi", "copilot"],
    skillFrom('name: socks\ndescription: "Says \\"hi\\"\nlicense: "MIT"'),
  );
  expect([...verdicts.values()].map(({ loads }) => loads)).toEqual([true, false]);
});
