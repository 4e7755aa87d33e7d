import { expect, test } from "bun:test";
import { chmodSync, lstatSync, readdirSync } from "node:fs";
import { parseXml } from "@rgrove/parse-xml";
import { strToU8, zipSync } from "fflate";
import { nodeOfVersion, PROJECT, Scratch, SYSTEM_NODE, skillText } from "./harness.ts";

const COLON = skillText("demo").replace("Converts the", "Helper: converts the");
const rulesOf = ({ json }) =>
  Object.fromEntries(json.skills.map(({ path, diagnostics }) => [path, diagnostics.map(({ rule }) => rule)]));
const distinct = (name, words) => skillText(name).replace("Converts the units", words);

test("a sound skill passes, and a broken one gets a frame, a hint and exit code 1", () => {
  const scratch = new Scratch({ "good/SKILL.md": skillText("good"), "demo/SKILL.md": COLON });
  expect(scratch.run(["lint", "good", "--strict"])).toMatchObject({
    code: 0,
    stdout: "1 skill: 0 errors, 0 warnings, 0 infos\n",
  });
  expect(scratch.run(["lint", "good", "--quiet"])).toMatchObject({ code: 0, output: "" });
  const { code, stdout, stderr } = scratch.run(["lint", "demo/SKILL.md"]);
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /^demo\/SKILL.md:3:20 error .*copilot, pi\. \[frontmatter-yaml\]\n +3 │ description: Helper:.*\n +│ {20}\^\n {2}→ Put quotes/,
  );
  expect(stderr).toBe("--fix repairs 1 finding.\n");
  expect(scratch.run(["lint", "demo", "--locale", "zh-CN"]).stdout).toContain("未加引号的冒号");
});

test("--host and the configuration choose the hosts, and --strict fails on a warning", () => {
  const scratch = new Scratch({ "demo/SKILL.md": COLON });
  const code = (...flags) => scratch.run(["lint", ...flags]).code;
  expect([code("--host", "codex"), code("--host", "codex", "--strict"), code("--host", "codx")]).toEqual([0, 1, 2]);
  scratch.write({ ".skillkitrc.json": '{ "lint": { "hosts": ["gemini"] } }' });
  expect([code(), code("--host", "codex", "--host", "pi")]).toEqual([0, 1]);
});

test("each format prints its own document, beside a JUnit file", () => {
  const scratch = new Scratch({ "demo/SKILL.md": COLON });
  const as = (format) => scratch.run(["lint", "--format", format, "--junit", "out/lint.xml"]);
  expect(as("json").json).toMatchObject({
    version: 1,
    skills: [
      {
        path: "demo",
        name: "demo",
        diagnostics: [
          { rule: "frontmatter-yaml", severity: "error", file: "SKILL.md", line: 3, column: 20, fixable: true },
        ],
      },
    ],
    summary: { skills: 1, errors: 1, warnings: 0, infos: 0 },
  });
  expect(as("sarif").json.runs[0].results).toMatchObject([{ ruleId: "frontmatter-yaml", level: "error" }]);
  expect(as("github").stdout).toStartWith("::error file=demo/SKILL.md,line=3,");
  expect(as("markdown").stdout).toContain("| error | demo/SKILL.md:3:20 | `frontmatter-yaml` |");
  expect(parseXml(scratch.read("out/lint.xml")).root.attributes).toMatchObject({ tests: "1", failures: "1" });
  expect(scratch.run(["lint", "--json", "--format", "sarif"]).code).toBe(2);
});

test("--fix repairs in place, through a link and with the mode kept, and then has nothing to do", () => {
  const scratch = new Scratch({ "demo/text.md": `\ufeff${COLON}`, "demo/skill.md": { link: "text.md" } });
  chmodSync(scratch.path("demo/text.md"), 0o600);
  const { code, json } = scratch.run(["lint", "--fix", "--json"]);
  expect([code, json.skills[0].fixed]).toEqual([0, ["entry-name", "bom", "frontmatter-yaml"]]);
  expect(readdirSync(scratch.path("demo")).sort()).toEqual(["SKILL.md", "text.md"]);
  expect(lstatSync(scratch.path("demo/SKILL.md")).isSymbolicLink()).toBe(true);
  expect(lstatSync(scratch.path("demo/text.md")).mode & 0o777).toBe(0o600);
  expect(scratch.read("demo/SKILL.md")).toBe(COLON.replace(/Helper.*/, '"$&"'));
  expect(scratch.run(["lint", "--diff"])).toMatchObject({ code: 0, output: "" });
});

test("--fix writes nothing outside the skill", () => {
  const scratch = new Scratch({ "elsewhere.md": COLON, "demo/SKILL.md": { link: "../elsewhere.md" } });
  expect(rulesOf(scratch.run(["lint", "--fix", "--json"]))).toEqual({ demo: ["symlink-outside", "frontmatter-yaml"] });
  expect(scratch.read("elsewhere.md")).toBe(COLON);
});

test.skipIf(!Bun.which("git"))("--diff writes nothing, and git applies its patch", () => {
  const before = `\ufeff${COLON.replaceAll("\n", "\r\n")}`;
  const [previewed, fixed] = [0, 1].map(() => new Scratch({ "my skills/demo/skill.md": before }));
  const { code, stdout } = previewed.run(["lint", "--diff"]);
  expect([code, previewed.read("my skills/demo/skill.md")]).toEqual([1, before]);
  expect(previewed.exec("git", ["apply"], { input: stdout }).code).toBe(0);
  fixed.run(["lint", "--fix"]);
  expect(previewed.read("my skills/demo/SKILL.md")).toBe(fixed.read("my skills/demo/SKILL.md"));
});

test("archives are linted as folders are, and no broken target stops the rest", () => {
  const scratch = new Scratch({
    "demo.skill": zipSync({ "demo\\SKILL.md": strToU8(COLON) }),
    "cut.zip": "PK\x03\x04",
    "many/binary/SKILL.md": new Uint8Array([0xff, 0, 0xfe, 1]),
    "many/dangling/SKILL.md": { link: "gone.md" },
    "many/good/SKILL.md": skillText("good"),
  });
  const result = scratch.run(["lint", "cut.zip", "demo.skill", "many", "--fix", "--json"]);
  expect(rulesOf(result)).toEqual({
    "cut.zip": ["unreadable"],
    "demo.skill": ["frontmatter-yaml"],
    "many/binary": ["encoding"],
    "many/dangling": ["symlink-broken", "entry-missing"],
    "many/good": [],
  });
  expect([result.code, result.json.skills[1].diagnostics[0].fixable]).toEqual([1, false]);
});

test.skipIf(process.getuid?.() === 0 && !Bun.which("setpriv"))("a folder that may not be read is a finding", () => {
  const scratch = new Scratch({ "a/SKILL.md": skillText("a"), "b/SKILL.md": skillText("b") });
  chmodSync(scratch.path("a"), 0);
  // Root reads anything, unless it gives that right up.
  const result =
    process.getuid?.() === 0
      ? scratch.exec("setpriv", [
          "--bounding-set=-dac_override,-dac_read_search",
          `${PROJECT}/dist/skillz`,
          "lint",
          "--json",
        ])
      : scratch.run(["lint", "--json"]);
  chmodSync(scratch.path("a"), 0o755);
  expect(rulesOf(result)).toEqual({ a: ["unreadable"], b: [] });
});

test("a linked skill is found once, under its own name, and loops end", () => {
  const scratch = new Scratch({
    "library/demo/SKILL.md": skillText("demo"),
    "library/demo/self": { link: "." },
    "library/alias": { link: "demo" },
    "root/demo": { link: "../library/demo" },
    "root/here": { link: "." },
    "root/up": { link: ".." },
    "root/knot": { link: "knot" },
  });
  expect(rulesOf(scratch.run(["lint", "root", "--json"]))).toEqual({ "root/demo": [] });
  expect(rulesOf(scratch.run(["lint", "library", "--json"]))).toEqual({ "library/demo": [] });
});

test("skills are compared within a root, and not with their mirror in another", () => {
  const scratch = new Scratch({
    ".agents/skills/demo/SKILL.md": skillText("demo"),
    ".agents/skills/team/demo/SKILL.md": distinct("demo", "Posts menus, prints labels and orders flour"),
    ".agents/skills/twin/SKILL.md": skillText("demo").replace('"demo"', "twin"),
    ".claude/skills/demo/SKILL.md": skillText("demo"),
  });
  expect(rulesOf(scratch.run(["lint", "--json"]))).toEqual({
    ".agents/skills/demo": [],
    ".agents/skills/team/demo": ["name-duplicate"],
    ".agents/skills/twin": ["description-similar"],
    ".claude/skills/demo": [],
  });
});

test("the configuration sets levels and ignores skills, and a misspelt rule is refused", () => {
  const config = (lint) => ({ ".skillkitrc.json": `// Ours\n${JSON.stringify({ lint })}` });
  const scratch = new Scratch({
    "demo/SKILL.md": COLON,
    "vendor/x/SKILL.md": "",
    ...config({ ignore: ["vendor"], rules: { "frontmatter-yaml": "info" } }),
  });
  expect(scratch.run(["lint", "--strict", "--json"])).toMatchObject({
    code: 0,
    json: { summary: { skills: 1, infos: 1 } },
  });
  expect(scratch.run(["rules"]).stdout).toMatch(/^frontmatter-yaml +info /m);
  const { code, stderr } = scratch.write(config({ rules: { "frontmatter-yml": "off" } })).run(["lint"]);
  expect(code).toBe(2);
  expect(stderr).toMatch(/\.skillkitrc\.json:2:19: There is no rule "frontmatter-yml"\.\n.*"frontmatter-yaml"/);
});

test("rules lists, explains and gives a host's levels", () => {
  const scratch = new Scratch();
  const level = (id, host) => scratch.run(["rules", id, "--host", host, "--json"]).json.rules[0].level;
  expect([level("claude-arguments", "claude-code"), level("claude-arguments", "pi")]).toEqual(["warn", "off"]);
  expect(scratch.run(["rules", "description-cut"]).stdout).toContain("#kitchen");
  expect(scratch.run(["rules", "limit", "--locale", "zh"]).stdout).toContain("上限");
  expect(scratch.run(["rules", "descripton-cut"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"description-cut"'),
  });
});

test("lintSkill gives plain data on Node, for a folder and an archive", () => {
  const scratch = new Scratch({
    "demo/SKILL.md": COLON,
    "demo.zip": zipSync({ "demo/SKILL.md": strToU8(COLON) }),
    "main.mjs": `import { lintSkill } from ${JSON.stringify(`${PROJECT}/dist/library/lib/entries/index.js`)};
      console.log(JSON.stringify([lintSkill("demo"), lintSkill("demo.zip", { hosts: ["codex"] })]));`,
  });
  expect(scratch.exec(nodeOfVersion(20) ?? SYSTEM_NODE, ["main.mjs"]).json).toMatchObject([
    {
      skillDir: scratch.path("demo"),
      items: [{ level: "error", rule: "frontmatter-yaml", line: 3 }],
      hasError: true,
      stats: { bodyLines: 1, bodyChars: 16 },
    },
    { name: "demo", hasError: false, hasWarn: true },
  ]);
});
