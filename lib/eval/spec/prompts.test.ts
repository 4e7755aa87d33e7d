import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { stringify } from "yaml";
import { Scratch, skillText, type Tree } from "../../../cmd/specs/harness.ts";
import { fileOf } from "../../core/files.ts";
import { findTargets } from "../../source/targets.ts";
import { parseDataFile } from "./data-file.ts";
import { entriesOfEvals, isPromptEntry } from "./prompt-lists.ts";
import { promptReader } from "./prompts.ts";

/** Paths are relative to the skill `demo`, which lies in skills/ of a repository. */
function read(files: Tree) {
  const scratch = new Scratch({ ".git/HEAD": "", "skills/demo/SKILL.md": skillText("demo") });
  for (const [path, entry] of Object.entries(files)) scratch.write({ [`skills/demo/${path}`]: entry });
  const [set] = findTargets(["skills/demo"], scratch.dir).targets.map((target) => promptReader()(target, "demo"));
  return {
    ...set,
    labels: set?.prompts.map(({ prompt, expected }) => `${expected ? "+" : "-"}${prompt}`),
    mistakes: set?.problems.map(({ file, start, message, hint }) => `${file}:${start?.line} ${message.en} ${hint?.en}`),
  };
}

const SPEC =
  'skill: ./SKILL.md\ntriggering:\n  should_activate:\n    - "yes"\n  should_not_activate:\n    - nope\ntasks: []\n';
const QUERIES = [
  { query: "yes", should_trigger: true },
  { query: "nope", should_trigger: false, note: "A near miss." },
];
const json = (value: unknown) => JSON.stringify(value, null, 2);

describe("forms that authors use", () => {
  const prompts = QUERIES.map(({ query, should_trigger }) => ({ prompt: query, should_trigger }));
  const shared = [
    { query: "yes", expected_skill: "demo" },
    { query: "nope", expected_skill: "other", expected_not_skills: ["demo"] },
    { query: "not about it", should_trigger: true, expect_skill: "other" },
  ];
  test.each([
    ["SKILL.test.yaml", SPEC],
    ["skill.test.yml", SPEC.replace("./SKILL.md", ".\\skill.md")],
    ["evals/trigger-evals.json", json(QUERIES)],
    ["Evals/anything.JSON", json({ skill_name: "demo", queries: QUERIES })],
    ["evals/evals.json", json({ evals: [...prompts, { prompt: "A task.", assertions: [] }] })],
    ["evals/cases.json", json({ triggers: { should_trigger: [{ text: "yes" }], near_neighbor: ["nope"] } })],
    ["evals/set.json", `// Typed in.\n[{"query":"yes","shouldTrigger":"True"},{"query":"nope","should_trigger":0},]`],
    ["eval_queries.json", json(QUERIES)],
    ["tests/evals/eval_queries.json", json(QUERIES)],
    ["../../evals/demo/trigger_eval.json", json(QUERIES)],
    ["../../evals/triggers/demo.json", json(QUERIES)],
    [
      "../../tests/evals/skills/demo.eval.yaml",
      stringify({ trigger_evals: prompts, quality: [{ prompt: "A task." }] }),
    ],
    ["../../evals/trigger_dataset.yaml", stringify({ trigger_evals: shared })],
  ])("%s, also with a BOM, CRLF and empty lines", (file, text) => {
    const clean = read({ [file]: text });
    expect(clean).toMatchObject({ labels: ["+yes", "-nope"], mistakes: [], prompts: [{ file }, { file }] });
    expect(text.split("\n")[(clean.prompts?.[1]?.line ?? 0) - 1]).toMatch(/nope|\{/);
    const saved = read({ [file]: `\ufeff${text.replaceAll("\n", "\r\n\r\n")}` });
    expect(saved.prompts).toEqual(clean.prompts?.map((found) => ({ ...found, line: found.line * 2 - 1 })));
  });

  test("other files are left alone", () => {
    const set = read({
      "SKILL.test.yaml": "# Nothing yet.\n",
      "queries.json": json([{ query: "SELECT 1" }]),
      "evals/evals.json": json({ evals: [{ prompt: "A task." }] }),
      "evals/broken-on-purpose.json": "{",
      "evals/trigger-results.json": json({ results: [{ ...QUERIES[0], trigger_rate: 1 }] }),
      "evals/._trigger-eval.json": "\0\x05",
      "../../evals/triggers/other.json": json(QUERIES),
      "../../evals/trigger-eval.json": json([{ ...QUERIES[0], expect_skill: "other" }, QUERIES[1]]),
      "../../../evals/demo.json": json(QUERIES),
    });
    expect(set).toMatchObject({ labels: [], mistakes: [] });
  });

  test("files add up, and a repeated prompt counts once", () => {
    const more = json([...QUERIES, { query: "also", should_trigger: true }]);
    expect(read({ "SKILL.test.yaml": SPEC, "evals/more.json": more }).labels).toEqual(["+yes", "-nope", "+also"]);
  });

  test("comments, settings and an empty list are fine", () => {
    const text =
      "triggering:\n  runs: 5\n  threshold: 1\n  should_activate:\n    - C# help # why\n    - 'see #1' #x\n  should_not_activate:\n";
    const labels = ["+C# help", "+see #1"];
    expect(read({ "SKILL.test.yaml": text })).toMatchObject({ runs: 5, threshold: 1, labels, mistakes: [] });
  });
});

describe("a mistake gets its line", () => {
  const list = (item: string) => `triggering:\n  should_activate:\n    - fine\n    - ${item}\n`;
  test.each<[string, string | Uint8Array, RegExp]>([
    ["SKILL.test.yaml", list("Fix this: now"), /:4 A prompt must be text.*quotes/],
    ["SKILL.test.yaml", list("close issue #12"), /:4 The # /],
    ["SKILL.test.yaml", `${list("b")}---\ntasks: []\n`, /:5 A second YAML document/],
    ["SKILL.test.yaml", `${list("b")}  should_activate: [c]\n`, /:5 The key "should_activate" is repeated/],
    ["SKILL.test.yaml", "triggering:\n  should_activate：\n    - 填表\n", /:1 .*plain colon/],
    ["SKILL.test.yaml", list(""), /:4 This prompt is empty/],
    ["SKILL.test.yaml", list("*bold* claim"), /not valid YAML/],
    ["SKILL.test.yaml", "triggering:\n\tshould_activate: []\n", /:2 This is not valid YAML.*spaces/],
    ["SKILL.test.yaml", "tasks: []\ntriggering:\n  should_activate: one\n", /:3 should_activate must be a list/],
    ["SKILL.test.yaml", "tasks: []\nTriggering: {}\n", /:2 Unknown key.*"triggering"/],
    ["SKILL.test.yaml", "tasks: []\ntriggering: [a]\n", /:2 triggering must hold/],
    ["SKILL.test.yaml", "triggering:\n  threshold: 50\n", /:2 threshold must be/],
    ["SKILL.test.yaml", "tasks: []\nskill: ../other/SKILL.md\n", /:2 .*beside it/],
    ["SKILL.test.yaml", `${list("b")}  should_not_activate: [fine]\n`, /:5 .*opposite label at SKILL.test.yaml:3/],
    ["SKILL.test.yaml", "#".repeat(2 ** 21 + 1), /limit of 2 MiB/],
    ["evals/set.json", Buffer.from(`\ufeff${json(QUERIES)}`, "utf16le"), /not UTF-8/],
    ["evals/set.json", json(QUERIES).replace("true", "True"), /:4 This is not valid JSON/],
    ["evals/set.json", json(QUERIES).replace("false", '"maybe"'), /:8 should_trigger must be true or false/],
    ["evals/set.json", json(QUERIES).replace("should_trigger", "should_triger"), /:4 .*Rename "should_triger"/],
    ["evals/triggers.json", json([{ query: "no label" }]), /:2 This entry has no "should_trigger"/],
    ["evals/triggers.json", "[".repeat(200_000), /nested too deeply/],
  ])("%s %#", (file, content, mistake) => {
    expect(read({ [file]: content }).mistakes).toEqual([expect.stringMatching(mistake)]);
  });
});

test("any prompt survives being written as JSON or YAML", () => {
  const prompt = fc.string({ unit: fc.oneof(fc.constantFrom(..."#: \n'\"-"), fc.string({ unit: "grapheme" })) });
  const item = fc.record({ query: prompt.filter((text) => text.trim() !== ""), should_trigger: fc.boolean() });
  const property = fc.property(fc.array(item), fc.boolean(), (items, yaml) => {
    const source = parseDataFile(
      yaml ? "a.yaml" : "a.json",
      fileOf(yaml ? stringify(items, { lineWidth: 0 }) : json(items)),
    );
    const entries = entriesOfEvals(source, true).filter(isPromptEntry);
    expect(entries).toMatchObject(
      items.map(({ query, should_trigger }) => ({ prompt: query.trim(), expected: should_trigger })),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test.each(["'open", '"open', "[open", "{open", "[[a], open", "*all* of it", "!important: no", "!urgent fix it"])(
  "the prompt %s is a mistake at its own line",
  (typed) => {
    const text = `triggering:\n  should_activate: &first\n    - "one"\n    - ${typed}\n    - two\n\n  runs: 1\n`;
    expect(read({ "SKILL.test.yaml": text }).mistakes).toEqual([expect.stringMatching(/^SKILL.test.yaml:4 /)]);
  },
);

test("anchors on a text, a list and a map still resolve", () => {
  const { data } = parseDataFile("a.yaml", fileOf("- &a x\n- &b [*a]\n- &c { k: *b }\n- *c\n"));
  expect(data).toEqual(["x", ["x"], { k: ["x"] }, { k: ["x"] }]);
});
