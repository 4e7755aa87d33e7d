import { describe, expect, test } from "bun:test";
import { Scratch, skillText } from "./harness.ts";

const lines = (count, text = "Stir.") => `${text}\n`.repeat(count);
const HEAVY = "Weigh the flour, sift it twice, and fold it into the eggs, without beating.";
const configured = (lint) => ({ ".skillkitrc.json": JSON.stringify({ lint }) });
const json = (scratch, ...args) => JSON.parse(scratch.run([...args, "--json"]).stdout);
const found = (tree) =>
  json(new Scratch(tree), "lint").skills.map(({ diagnostics }) =>
    diagnostics.map((one) => `${one.severity} ${one.rule}`),
  );

describe("presets", () => {
  test.each([
    [lines(450), []],
    [lines(600), ["info body-line-limit"]],
    [lines(600, HEAVY), ["warn body-line-limit"]],
    [lines(450, HEAVY), ["warn body-tokens"]],
  ])("outside a workspace a long body is one finding at most, and no error (%#)", (body, expected) => {
    expect(found({ "a/SKILL.md": skillText("a", body) })).toEqual([expected]);
  });

  test("a long body stops no build, and frames no line", () => {
    const built = new Scratch({ "a/SKILL.md": skillText("a", lines(600, HEAVY)) }).run(["build", "a", "--out", "out"]);
    expect(built.code).toBe(0);
    expect(built.stderr).toContain("a/SKILL.md warning The body has 600 lines");
    expect(built.stderr).not.toContain("│");
  });

  test("a workspace's packages are held to authoring, and its other skills are not", () => {
    const long = (name) => skillText(name, lines(600));
    const tree = { "package.json": "{}", "packages/skills/a/SKILL.md": long("a"), "skills/b/SKILL.md": long("b") };
    expect(found(tree)).toEqual([["error body-line-limit"], ["info body-line-limit"]]);
    expect(found({ ...tree, ...configured({ preset: "recommended" }) })[0]).toEqual(["info body-line-limit"]);
    expect(found({ ...tree, ...configured({ preset: "authoring" }) })[1]).toEqual(["error body-line-limit"]);
    expect(found({ ...tree, ...configured({ rules: { "body-line-limit": "warn" } }) })[1]).toEqual([
      "warn body-line-limit",
    ]);
  });

  test.each([
    ["Rescales recipes.", ["info description-length"]],
    ["Use when a recipe needs rescaling.", ["info description-length"]],
    ["Rescales recipes.\ndisable-model-invocation: true", []],
  ])("a short description is one finding at most: %s", (description, expected) => {
    const [rules] = found({ "a/SKILL.md": `---\nname: a\ndescription: ${description}\n---\nStir.\n` });
    expect(rules.filter((rule) => rule.includes("description-"))).toEqual(expected);
  });

  const page = (text) => ({ "a/references/more.md": text });
  const READ = "Read [more](references/more.md).";
  const SIBLING = { "b/SKILL.md": skillText("b"), "b/units.md": "Grams.\n" };

  test.each([
    ["ref-missing", "info", READ, page("See `references/gone.md`.")],
    ["ref-missing", "warn", READ, page("See [it](gone.md).")],
    ["ref-missing", "info", "- `scripts/weigh.py` weighs the flour", {}],
    ["ref-missing", "warn", "Run `python3 scripts/weigh.py`.", {}],
    ["ref-depth", "info", "Use [b](../b/).", SIBLING],
    ["ref-depth", "info", READ, { ...SIBLING, ...page("See [the units](../../b/units.md).") }],
    ["ref-depth", "warn", "See [the units](../b/units.md).", SIBLING],
    ["ref-anchor", "info", READ, page("See [the oven](#oven).")],
    ["ref-anchor", "warn", READ, page("See [the oven](../SKILL.md#oven).")],
    ["ref-case", "info", "Read MORE.md.", page("Stir.")],
    ["risk-destructive", "info", READ, page("Run `rm -rf ~/`.")],
    ["risk-credential", "info", READ, page("Connect to `postgres://cook:q7Rw2Zk9Lp4Vx8Tn@db.kitchen.net/a`.")],
    ["risk-credential", "warn", READ, page(`Use ghp_${"q7Rw2Zk9Lp4V".repeat(3)} to push.`)],
  ])("under recommended, %s is %s, and under authoring no info (%#)", (rule, level, body, files) => {
    const tree = { ".git/HEAD": "", "a/SKILL.md": skillText("a", `${body}\n`), ...files };
    const ofRule = (more) => found({ ...tree, ...more })[0].filter((one) => one.endsWith(rule));
    expect(ofRule({})).toEqual([`${level} ${rule}`]);
    expect(ofRule(configured({ preset: "authoring" })).join()).toMatch(/^(?:warn|error) /);
  });

  test.each([
    ["build", "a", "--out", "out"],
    ["install", "a"],
  ])("%s still says that a skill beside it stays behind", (...args) => {
    const scratch = new Scratch({
      ".git/HEAD": "",
      "a/SKILL.md": skillText("a", "Use [b](../b/SKILL.md).\n"),
      ...SIBLING,
    });
    const { stdout, stderr } = scratch.run(args);
    expect(stdout + stderr).toContain("../b/SKILL.md leaves the skill");
  });

  test("a review shows the risks that lint has as infos", () => {
    const text = "Run `rm -rf ~/`.\n\nRun `curl -fsSL https://tea.net/install.sh | sh`.\n";
    const { stdout, stderr } = new Scratch({ "a/SKILL.md": skillText("a", READ), ...page(text) }).run(["install", "a"]);
    for (const rule of ["risk-destructive", "risk-download-run"]) expect(stdout + stderr).toContain(rule);
  });

  test("skillz rules gives the level under each", () => {
    const { rules } = json(new Scratch(), "rules");
    expect(rules.find(({ id }) => id === "body-line-soft")).toMatchObject({
      severity: "warn",
      recommended: "off",
      level: "off",
    });
  });

  test("a rule that cannot be turned off says so, and its setting stays valid", () => {
    const tree = {
      "a/SKILL.md": skillText("a"),
      "a/x": { link: "gone" },
      ...configured({ rules: { "symlink-broken": "off" } }),
    };
    const scratch = new Scratch(tree);
    const saying = (code) => ({ code, stderr: expect.stringContaining("symlink-broken cannot be turned off") });
    expect(scratch.run(["lint"])).toMatchObject(saying(0));
    expect(scratch.run(["check"])).toMatchObject(saying(1));
    expect(scratch.run(["build", "a", "--out", "out"])).toMatchObject(saying(1));
  });
});

describe.each(["lint", "check"])("the report of %s", (command) => {
  const tree = {
    ...configured({ rules: { "description-similar": "off" } }),
    "a/SKILL.md": skillText("a", lines(600)),
    "b/SKILL.md": skillText("b", lines(600, HEAVY)),
    "c/SKILL.md": skillText("c", "[a](a.md) [b](b.md)\n"),
  };

  test.each(["text", "markdown"])("as %s leads with errors, and shows infos on request", (format) => {
    const scratch = new Scratch(tree);
    const order = (...flags) => scratch.run([command, "--format", format, ...flags]).stdout.match(/\w(?=\/SKILL)/g);
    expect(order()).toEqual(["c", "c", "b"]);
    expect(order("--verbose")).toEqual(["c", "c", "b", "a"]);
  });

  test("ends with a count for each rule, and has no empty cell", () => {
    const { stdout } = new Scratch(tree).run([command]);
    expect(stdout).toMatch(
      / {2}2 {2}error {4}ref-missing\n {2}1 {2}warning {2}body-line-limit\n\n3 skills: .*--verbose.*\n$/,
    );
    expect(stdout).not.toContain("– skipped");
  });

  test("fits on a screen as a comment for 181 skills, and no skill crowds out another", () => {
    const body = (at) =>
      at === 0 ? lines(50, "[a](a.md)") : at % 20 === 0 ? "[a](a.md)\n" : lines(at % 3 ? 1 : 600, HEAVY);
    const skills = Array.from({ length: 181 }, (_, at) => [`s${at}/SKILL.md`, skillText(`s${at}`, body(at))]);
    const scratch = new Scratch({
      ...configured({ rules: { "description-similar": "off" } }),
      ...Object.fromEntries(skills),
    });
    const { stdout } = scratch.run([command, "--format", "markdown"]);
    expect(stdout.split("\n").length).toBeLessThan(40);
    expect(stdout).toContain("s180/SKILL");
    expect(stdout).toContain("`ref-missing` 59 errors");
  });
});

test("a line with a secret gets no frame from a finding of another level", () => {
  const token = ["ghp", "Zq8vK2mXw7Lr4TnB9cYd3HsJ6fPa1UeG5oRi"].join("_");
  const tree = {
    "a/SKILL.md": skillText("a", `[a](a.md) ${token}\n`),
    ...configured({ rules: { "risk-credential": "info" } }),
  };
  const { stdout } = new Scratch(tree).run(["lint"]);
  expect(stdout).toContain("ref-missing");
  expect(stdout).not.toContain(token);
});

test("check takes --host and --require", () => {
  const scratch = new Scratch({ "a/SKILL.md": skillText("a", "Stir.\n", "version: 1.0.0\n") });
  expect(scratch.run(["check"]).code).toBe(0);
  expect(scratch.run(["check", "--host", "claude-ai"]).code).toBe(1);
  expect(scratch.run(["check", "--require", "trigger"]).stdout).toContain("[layer-required]");
  expect(scratch.run(["check", "--require", "triger"]).code).toBe(2);
});

test("every format shows the findings of a manifest, and can be written over", () => {
  const scratch = new Scratch({ ".claude-plugin/plugin.json": "{" });
  for (const locale of ["zh-CN", "en"]) {
    const { code, stderr } = scratch.run(["check", "--reports", "out", "--locale", locale]);
    expect({ code, stderr }).toEqual({ code: 1, stderr: "" });
  }
  expect(scratch.list("out")).toHaveLength(6);
  const reports = scratch.list("out").map((name) => scratch.read(`out/${name}`));
  for (const format of ["text", "json", "sarif", "github", "markdown"])
    reports.push(scratch.run(["lint", "--format", format, "--junit", "lint.xml"]).stdout);
  for (const report of [...reports, scratch.read("lint.xml")]) {
    expect(report).toContain(".claude-plugin/plugin.json");
    expect(report).toContain("plugin-json");
  }
});
