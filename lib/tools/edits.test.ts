import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { memoryShelf } from "../shelf/memory.ts";
import { freshPath } from "../store/fixtures/stores.ts";
import { storeAt } from "../store/store.ts";
import { agentOn, failure, put } from "./fixtures/agent.ts";
import { skillTools } from "./toolset.ts";

const entry = (name, body = "Steep for 3 minutes. See [more](more.md).\n", fields = "") =>
  `---\nname: ${name}\ndescription: Brews tea of any kind in a pot. Use when a guest asks for a cup. Do not use for coffee or cocoa.\n${fields}---\n${body}`;
const TEA = { id: "tea", path: "SKILL.md" };

function withTea(shelf = storeAt(freshPath())) {
  put(shelf, "tea", { "SKILL.md": entry("tea"), "more.md": "Warm the pot.\n" });
  return { shelf, call: agentOn(shelf, "ada") };
}

test("a load gives SKILL.md and the names of the rest", () => {
  expect(withTea().call("load", { id: "tea" })).toEqual({
    id: "tea",
    name: "tea",
    description: "Is here.",
    revision: 1,
    content: entry("tea"),
    files: ["more.md"],
  });
});

test("an edit changes one passage, and the history, the diff and the old revision show it", () => {
  const { call } = withTea();
  const edited = call("edit", { ...TEA, old_text: "3 minutes", new_text: "$& or 4", message: "Stronger" });
  expect(edited).toEqual({ id: "tea", revision: 2, changed: true, diagnostics: [] });
  expect(call("history", TEA).changes[0]).toMatchObject({ author: "ada", message: "Stronger" });
  const { from, to, patch } = call("diff", { id: "tea" });
  expect([from, to, patch.match(/^[-+]Steep.*?\./gm)]).toEqual([
    1,
    2,
    ["-Steep for 3 minutes.", "+Steep for $& or 4."],
  ]);
  expect(call("diff", { id: "tea", from: 0, path: "more.md" }).patch).toEndWith("@@ -0,0 +1,1 @@\n+Warm the pot.\n");
  expect(call("get", { ...TEA, revision: 1 }).files[0].content).toBe(entry("tea"));
  expect(failure(() => call("edit", { ...TEA, old_text: "tea", new_text: "x" }))).toContain("on line 2, 3.");
});

test("an edit keeps every other byte, whatever the line ends, or is refused as ambiguous", () => {
  const { shelf, call } = withTea(memoryShelf());
  const text = fc.string({ unit: fc.constantFrom("a", "é", "🍵", "\n", " ") });
  const property = fc.property(
    text,
    text,
    text,
    text,
    fc.constantFrom("\n", "\r\n"),
    (above, old, below, next, end) => {
      const file = (middle) => `\ufeff#\n${above}${middle}${below}`.replaceAll("\n", end);
      put(shelf, "tea", { "a.md": file(`${old}a`) });
      const edit = () => call("edit", { id: "tea", path: "a.md", old_text: `${old}a`, new_text: next });
      const whole = `\n${above}${old}a${below}`;
      const isOnce = whole.indexOf(`${old}a`) === whole.lastIndexOf(`${old}a`);
      if (isOnce) edit();
      else expect(failure(edit)).toContain("more than once");
      expect(call("get", { id: "tea" }).files[0].content).toBe(file(isOnce ? next : `${old}a`));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test("writers who read one revision conflict only over one file", () => {
  const { call } = withTea();
  const base = { id: "tea", base_revision: 1 };
  call("edit", { ...base, path: "more.md", old_text: "pot", new_text: "cup" });
  call("save", { ...base, path: "new.md", content: "New." });
  call("edit", { ...base, path: "SKILL.md", old_text: "3", new_text: "4" });
  call("delete", { id: "tea", path: "new.md", base_revision: 3 });
  for (const [name, input] of [
    ["save", { path: "more.md", content: "Mine." }],
    ["save", { path: "new.md", content: "Mine." }],
    ["save", { path: "other.md", content: "Mine.", description: "Mine." }],
    ["save", { path: "other.md", content: "Mine.", base_revision: 9 }],
    ["move", { path: "more.md", new_path: "other.md" }],
    ["delete", { path: "more.md" }],
    ["delete", {}],
  ]) {
    expect(failure(() => call(name, { ...base, ...input }))).toStartWith("stale_revision");
  }
});

const LONG = "Steep and wait.\n".repeat(3000);

test.each([
  [
    "a placeholder",
    "... rest unchanged ...",
    /^Agents may fail to load.*lost its.*cut SKILL.md from \d+ to 22 bytes.*skill_revert/,
  ],
  ["broken YAML", entry("tea", LONG).replace("name: tea", "name: [tea"), /^Agents may fail to load.*Dropped by/],
  ["a part of it", entry("tea", LONG.slice(0, 40_000)), /^This cut SKILL.md/],
  ["a small change", entry("tea", LONG.slice(16)), undefined],
])("what a save of %s over SKILL.md says first", (_, content, warning) => {
  const { shelf, call } = withTea(memoryShelf());
  put(shelf, "tea", { "SKILL.md": entry("tea", LONG) });
  const [first] = Object.entries(call("save", { ...TEA, content }));
  expect(first).toEqual(warning ? ["warning", expect.stringMatching(warning)] : ["id", "tea"]);
});

test("an edit and a deletion warn too", () => {
  const { call } = withTea(memoryShelf());
  call("save", { id: "tea", path: "more.md", content: `Keep.${LONG}` });
  expect(call("edit", { id: "tea", path: "more.md", old_text: LONG, new_text: "" }).warning).toContain("to 5 bytes");
  expect(call("edit", { ...TEA, old_text: "description:", new_text: "about:" }).warning).toContain("fail to load");
  expect(call("delete", TEA).warning).toContain("cannot load");
});

test("an edit answers for its own file, and for no fault that was there before", () => {
  const { shelf, call } = withTea(memoryShelf());
  const text = entry("tea", "See [it](more.md#pot).\n").replace("Brews", "Brews ".repeat(200)).replaceAll("\n", "\r\n");
  put(shelf, "tea", { "SKILL.md": text, "more.md": "# Pot\n[Gone](gone.md)\n" });
  const { warning, diagnostics } = call("edit", { ...TEA, old_text: ").\r", new_text: "), [not](none.md).\r" });
  expect(warning).toBeUndefined();
  expect(diagnostics.map(({ file, rule }) => `${file} ${rule}`)).toEqual([
    "SKILL.md description-too-long",
    "SKILL.md ref-missing",
  ]);
  expect(call("load", TEA).content).toEndWith("(none.md).\r\n");
});

test("a moved file keeps its mode, and the links that it leaves behind are named", () => {
  const { call } = withTea();
  call("save", { id: "tea", path: "run.sh", content: "echo", executable: true });
  const move = (path, new_path) => call("move", { id: "tea", path, new_path });
  move("run.sh", "Run.sh");
  expect(call("get", { id: "tea", path: "Run.sh" }).files[0].executable).toBe(true);
  expect(move("more.md", "references/more.md").diagnostics.map(({ rule }) => rule)).toContain("ref-missing");
  expect(failure(() => move("Run.sh", "references/more.md"))).toStartWith("exists");
  for (const path of [".env", "../x", "references"])
    expect(failure(() => move("Run.sh", path))).toStartWith("invalid_path");
  expect(call("load", { id: "tea" })).toMatchObject({ revision: 4, files: ["Run.sh", "references/more.md"] });
});

test("a rename changes the id and the frontmatter together, and the old id says where it went", () => {
  const { shelf, call } = withTea();
  put(shelf, "taken", { "SKILL.md": entry("taken") });
  expect(failure(() => call("move", { id: "tea", new_id: "taken" }))).toStartWith("exists");
  expect(call("move", { id: "tea", new_id: "chai" })).toEqual({
    id: "chai",
    revision: 1,
    changed: true,
    diagnostics: [],
  });
  expect(call("load", { id: "chai" })).toMatchObject({ name: "chai", content: entry("chai"), files: ["more.md"] });
  expect(failure(() => call("load", { id: "tea" }))).toContain('renamed to "chai"');
  expect(failure(() => call("save", { id: "tea", path: "new.md", content: "" }))).toContain('renamed to "chai"');
  expect(call("history", { id: "tea" }).changes[0]).toMatchObject({ action: "delete", renamed_to: "chai" });
  call("delete", { id: "taken", message: "Renamed to nothing" });
  expect(failure(() => call("load", { id: "taken" }))).toContain("It was deleted");

  const split = call("edit", { id: "chai", path: "SKILL.md", old_text: "name: chai", new_text: "name: tea" });
  expect(split.note).toContain("skill_move");
  expect(call("move", { id: "chai", new_id: "tea" })).toMatchObject({ revision: 3, diagnostics: [] });
});

test.each(["true", '"yes"'])(
  "a skill with disable-model-invocation: %s is told of nowhere, but loads by its id",
  (value) => {
    const { shelf, call } = withTea();
    const manual = entry("tea-deploy", "Tea, tea, tea.", `disable-model-invocation: ${value}\n`);
    put(shelf, "tea-deploy", { "SKILL.md": manual }, "Deploys tea.");
    expect(call("list")).toMatchObject({ skills: [{ id: "tea" }], total: 1 });
    for (const query of ["", "deploys tea"])
      expect(call("search", { query, limit: 1 })).toEqual({ results: [expect.objectContaining({ id: "tea" })] });
    expect(failure(() => call("load", { id: "tea-deplo" }))).not.toContain("tea-deploy");
    expect(call("load", { id: "tea-deploy" }).note).toContain("Only the user");
    call("edit", { id: "tea-deploy", path: "SKILL.md", old_text: value, new_text: "false" });
    expect(call("list").total).toBe(2);
  },
);

test("it is left out of a large store's listing too, where a mere mention of the key is not", () => {
  const { shelf, call } = withTea();
  shelf.together(() => {
    for (let at = 0; at < 110; at++) put(shelf, `s${at}`, { "SKILL.md": "Plain." });
    put(shelf, "guide", { "SKILL.md": entry("guide", "Set disable-model-invocation: true.") });
    put(shelf, "manual", { "skill.md": entry("manual", "", "disable-model-invocation: true\n") });
  });
  expect(
    call("list")
      .skills.map(({ id }) => id)
      .filter((id) => !/^s\d/.test(id)),
  ).toEqual(["guide", "tea"]);
});

test("the tools' definitions are as short as the manual says, and publish no upper bound", () => {
  const store = storeAt(freshPath());
  const [all, reading] = [skillTools(store), skillTools(memoryShelf(), { readOnly: true })].map(({ anthropic }) =>
    JSON.stringify(anthropic),
  );
  const manual = readFileSync(new URL("../../docs/mcp.md", import.meta.url), "utf8");
  for (const json of [all, reading])
    expect(manual).toContain(`${(Math.ceil(json.length / 100) * 100).toLocaleString("en")} characters`);
  expect(all).not.toMatch(/maxLength|maximum/);
});
