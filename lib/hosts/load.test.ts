import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { LIMITS } from "../core/limits.ts";
import { compareHosts } from "./compare.ts";
import { skillFrom, skillWith } from "./fixtures/skills.ts";
import { entryFileVerdicts, hostVerdicts } from "./load.ts";
import { HOST_IDS, parseHostIds } from "./table.ts";
import { uploadRefusal } from "./upload.ts";

const SOUND = "name: socks\ndescription: Sorts socks.";
const ENTRY = `---\n${SOUND}\n---\nPair the socks.\n`;
const verdictOf = (host, skill) => hostVerdicts([host], skill).get(host);

describe("reasons", () => {
  test.each([
    ["pi", "name: socks\ndescription: Use when: mixed", /line 3: .*colon/],
    ["codex", 'name: socks\ndescription: "Sorts\nlicense: MIT', /line 3: .*never closed/],
    ["copilot", 'name: socks\ndescription: "Sorts \\"', /line 3: .*never closed/],
    ["copilot", 'name: socks\ndescription: "\\ud83e\\udde6"', /line 3: an emoji/],
    ["codex", `${SOUND}\nmetadata:\n\tauthor: Jo`, /line 5: .*tab/],
    ["openclaw", `${SOUND}\nname: socks`, /line 4: the key appears twice/],
    ["copilot", `${SOUND}\nargument-hint: [file]`, /argument-hint must be text, .* a list/],
    ["copilot", `name: socks\ndescription: ${"🧦".repeat(600)}`, /1200 characters \(an emoji counts as two\)/],
    ["pi", "name: socks\nDescription: Sorts socks.", /no description: line 3 /],
    ["codex", "name: socks\ndescription: #1 sorter", /empty: the text from # on is a comment/],
  ])("%s on %j", (host, frontmatter, reason) => {
    expect(verdictOf(host, skillFrom(frontmatter)).reason.en).toMatch(reason);
  });

  test.each(["codex", "opencode", "openclaw"])("%s names the fault that it cannot get past", (host) => {
    const skill = skillFrom("name: socks\ndescription: Use when: mixed\nlicense: MIT\npaths: *.ts");
    expect(verdictOf(host, skill)).toMatchObject({ cause: "yaml", key: "paths", line: 5 });
  });
});

describe("documented hosts", () => {
  test.each([
    ["claude-ai", `${SOUND}\nmodel: fast`, "unknown-key"],
    ["claude-ai", "name: claude-socks\ndescription: Sorts.", "name-reserved"],
    ["claude-ai", "name: socks\ndescription: Sorts <b>socks</b>.", "description-markup"],
    ["claude-ai", "name: shoes\ndescription: Sorts.", "name-mismatch"],
    ["cursor", "name: socks", "description-missing"],
  ])("%s drops %j", (host, frontmatter, cause) => {
    expect(verdictOf(host, skillFrom(frontmatter)).cause).toBe(cause);
  });

  test.each([
    ["description: Sorts.", { name: "socks" }],
    ["name: Other_Name\ndescription: Sorts.", { name: "socks" }],
    ["description: Use when: mixed", { description: "Use when: mixed" }],
    ["description: First.\ndescription: Second.", { description: "First." }],
    ["description: Sorts\nstray words\nname: socks", { description: "Sorts" }],
    ["description: 007", { description: "007" }],
    ["description: rows < 100 or files > 5 MB", { description: "rows  5 MB" }],
    [`description: ${"x".repeat(1025)}`, { description: "x".repeat(1024) }],
    ["name: socks", { hidden: true }],
    ["description: Use when: mixed\ndisable-model-invocation: true", { hidden: true }],
  ])("VS Code loads %j", (frontmatter, verdict) => {
    expect(verdictOf("vscode", skillFrom(frontmatter))).toMatchObject({ loads: true, ...verdict });
  });

  test("an upload holds only ASCII paths", () => {
    const filesWith = (path) => skillWith({ "SKILL.md": ENTRY, [path]: "" }).files;
    expect(uploadRefusal("socks", filesWith("references/wool.md"))).toBeUndefined();
    expect(uploadRefusal("socks", filesWith("references/羊毛.md")).cause).toBe("path-invalid");
  });

  test("an upload holds one SKILL.md and at most 200 files", () => {
    const withFiles = (paths) =>
      skillWith({ "SKILL.md": ENTRY, ...Object.fromEntries(paths.map((path) => [path, ""])) });
    const notes = Array.from({ length: 200 }, (_, index) => `${index}.md`);
    expect(verdictOf("claude-ai", withFiles(notes.slice(1))).loads).toBe(true);
    expect(verdictOf("claude-ai", withFiles(notes)).cause).toBe("too-many-files");
    expect(verdictOf("claude-ai", withFiles(["inner/SKILL.md"])).cause).toBe("nested-skill");
  });
});

describe("Claude Code", () => {
  test("knows a skill by its folder's name", () => {
    expect(verdictOf("claude-code", skillFrom("name: shoes\ndescription: Sorts.")).name).toBe("socks");
  });

  test.each([
    ["paths: src/**", true],
    ["paths: ['**/*']", true],
    ["paths: '**, **/**'", undefined],
    ["paths: []", undefined],
    ["paths: 5", undefined],
    ["disable-model-invocation: ' TRUE '", true],
    ["disable-model-invocation: y", undefined],
    ["user-invocable: false", undefined],
  ])("with %j, hidden is %p", (field, hidden) => {
    expect(verdictOf("claude-code", skillFrom(`${SOUND}\n${field}`)).hidden).toBe(hidden);
  });

  test("drops a file over a million bytes, and a reserved name", () => {
    expect(verdictOf("claude-code", skillFrom(SOUND, "x".repeat(1_001_000))).cause).toBe("file-too-large");
    expect(verdictOf("claude-code", skillFrom("name: anthropic-skills:socks")).cause).toBe("name-reserved");
  });
});

test.each([
  ["products: [chatgpt]", false],
  ["products: [chatgpt, CODEX]", true],
  ["products: []", true],
])("with the policy %j, whether Codex loads a skill is %p", (policy, loads) => {
  const skill = skillWith({ "SKILL.md": ENTRY, "agents/openai.yaml": `policy:\n  ${policy}\n` });
  expect(verdictOf("codex", skill).loads).toBe(loads);
});

test("a skill is hidden only from the hosts that honour the way it asks", () => {
  const hiding = (skill) => [...hostVerdicts(HOST_IDS, skill)].filter(([, { hidden }]) => hidden).map(([host]) => host);
  const byKey = skillFrom(`${SOUND}\ndisable-model-invocation: true`);
  expect(hiding(byKey)).toEqual(["claude-code", "copilot", "pi", "openclaw", "cursor", "vscode"]);
  const byFile = skillWith({
    "SKILL.md": ENTRY,
    "agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
  });
  expect(hiding(byFile)).toEqual(["codex"]);
});

test.each([
  ["codex", "description: Posts to #laundry daily", { fidelity: "cut", lost: "#laundry daily" }],
  ["codex", 'description: "Posts." # a remark', { fidelity: "whole" }],
  ["codex", "description: |\n  One\n  ---\n  two", { fidelity: "cut", lost: "--- two" }],
  ["pi", "description: |\n  One\n  ---\n  two", { fidelity: "whole" }],
  ["copilot", "license: MIT", { fidelity: "altered" }],
])("what %s reads of %j is held against what was meant", (host, fields, result) => {
  expect(compareHosts([host], skillFrom(`name: socks\n${fields}`))[0]).toMatchObject(result);
});

describe("hostile input", () => {
  const doubling = Array.from({ length: 40 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`).join("\n");

  test.each([
    ["deep brackets", `x: ${"[".repeat(20_000)}${"]".repeat(20_000)}`],
    ["33 levels", `x: ${"[".repeat(33)}1${"]".repeat(33)}`],
    ["aliases that double", `a0: &a0 [x]\n${doubling}`],
    ["a long block", `x: ${"y".repeat(LIMITS.frontmatterBytes)}`],
  ])("%s: every host names the limit", (_, fields) => {
    const causes = [...hostVerdicts(HOST_IDS, skillFrom(`${SOUND}\n${fields}`)).values()].map(({ cause }) => cause);
    expect(causes).toEqual(HOST_IDS.map(() => "limit"));
  });

  test("any bytes get a verdict from every host, and a drop has its reason", () => {
    const piece = fc.constantFrom(
      ..."\"'\\:#-[]{},&*!|>%?\t\r\n\0 a",
      "\n---\n",
      "name: ",
      "\ndescription: ",
      "__proto__: ",
      "<<: ",
    );
    const frontmatter = fc
      .array(piece, { maxLength: 30 })
      .map((pieces) => Buffer.from(`---\n${pieces.join("")}\n---\n`));
    fc.assert(
      fc.property(fc.oneof(frontmatter, frontmatter, fc.uint8Array()), (bytes) => {
        const alone = entryFileVerdicts(HOST_IDS, { folderName: "socks", entryName: "SKILL.md", bytes });
        for (const [host, verdict] of hostVerdicts(HOST_IDS, skillWith({ "SKILL.md": bytes }))) {
          expect(verdict.loads).toBe(alone.get(host).loads);
          expect(verdict.loads ? verdict.description : verdict.reason.zh).toBeString();
        }
      }),
      { numRuns: 800, seed: 1 },
    );
  }, 60_000);
});

test("host ids are read as people type them", () => {
  expect(parseHostIds(["Codex, pi", "codex"])).toEqual(["codex", "pi"]);
  expect(() => parseHostIds(["copilt"])).toThrow(/copilt/);
});
