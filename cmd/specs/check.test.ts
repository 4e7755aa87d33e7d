import { beforeAll, describe, expect, test } from "bun:test";
import { parseXml } from "@rgrove/parse-xml";
import MarkdownIt from "markdown-it";
import { isAgent } from "../../lib/eval/run/fixtures/agent.ts";
import { HAS_BWRAP } from "../../lib/eval/sandbox/fixtures/programs.ts";
import { MOCK_KEY, startMock } from "../../lib/model/fixtures/mock.ts";
import { Scratch, skillText } from "./harness.ts";

const LAYERS = ["lint", "types", "tests", "start", "trigger", "run"];
const outcomesOf = (skill) => LAYERS.map((id) => skill[id].outcome).join(" ");

const SPEC = `triggering:
  should_activate: [halve my cake]
  should_not_activate: [write a poem]
tasks:
  - prompt: Halve it.
    checks: [{ reply_contains: Halved }]
`;
const unitTest = (assertion) =>
  `import assert from "node:assert";\nimport test from "node:test";\ntest("weighs", () => ${assertion});\n`;
const skill = (name, files = {}) => ({
  [`${name}/SKILL.md`]: skillText(name),
  ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`${name}/${path}`, text])),
});
const BROKEN = {
  "broken/SKILL.md": `---
name: broken
description: Drafts release notes from merged pull requests. Use when a version is tagged. Do not use for commit messages.
---
See [a](a.md) and [b](b.md).
`,
};

const obliging = (request) => {
  if (isAgent(request)) return { text: "Halved." };
  const [{ name, parameters }] = request.tools;
  const input = { [Object.keys(parameters.properties)[0]]: "good" };
  return request.prompt.includes("cake") && request.history.length === 0
    ? { calls: [{ name, input }] }
    : { text: "No." };
};

async function check(tree, args, script = obliging, env = {}) {
  using mock = await startMock(script);
  const scratch = new Scratch({ ".skillkitrc.json": '{ "retries": 0 }', ...tree });
  return { result: await scratch.start(["check", ...args], { env: { ...mock.env, ...env } }).done, scratch, mock };
}

describe.skipIf(!HAS_BWRAP)("three skills, with every layer", () => {
  const noKey = `!JSON.stringify(process.env).includes("${MOCK_KEY}")`;
  const tree = {
    ...skill("bad", {
      "src/main.ts": 'const grams: number = "5";\nconsole.log(JSON.parse("null").flour, grams);\n',
      "src/main.test.ts": unitTest("assert.equal(1, 2)"),
    }),
    ...BROKEN,
    ...skill("good", {
      "src/main.ts": `if (!(${noKey})) throw new Error("leak");\n`,
      "src/main.test.ts": unitTest(`assert.ok(${noKey})`),
      "SKILL.test.yaml": SPEC,
    }),
  };
  let result, scratch, bad, broken, good;
  beforeAll(async () => {
    ({ result, scratch } = await check(tree, ["--json", "--junit", "junit.xml"], obliging, { INPUT_KEY: MOCK_KEY }));
    [bad, broken, good] = result.json.skills;
  });

  test("a sound skill passes them all, and neither its tests nor its script see the model's key", () => {
    expect(outcomesOf(good)).toBe("pass pass pass pass pass pass");
  });

  test("a layer that fails does not stop the next", () => {
    expect(outcomesOf(bad)).toBe("pass fail fail fail skip skip");
  });

  test("a skill with no script or tests has only lint", () => {
    expect(outcomesOf(broken)).toBe("fail skip skip skip skip skip");
  });

  test("the summary counts the skills, and any failure fails the check", () => {
    expect(result.json.summary).toMatchObject({ skills: 3, errors: 2, passed: 1, failed: 2 });
    expect(result.code).toBe(1);
  });

  test("a type error has its line", () => {
    expect(bad.types.diagnostics).toMatchObject([{ rule: "type-error", file: "src/main.ts", line: 1 }]);
  });

  test("failed unit tests keep their output", () => {
    expect(bad.tests.output).toContain("weighs");
  });

  test("a script that crashes names the cause", () => {
    expect(bad.start.diagnostics[0].message).toContain("crashes on load: TypeError");
  });

  test("each layer has its summary", () => {
    const summaries = LAYERS.map((id) => good[id].summary);
    expect(summaries).toEqual(["", "", "1/1", expect.stringMatching(/^Node \d+$/), "P 100% · R 100%", "1/1"]);
  });

  test("the trigger layer has its scores", () => {
    expect(good.trigger).toMatchObject({ precision: 1, recall: 1, cases: [{ rate: 1 }, { rate: 0 }] });
  });

  test("each skill has the hosts' verdicts", () => {
    expect(good.hosts.codex.loads).toBe(true);
  });

  test("a skill's diagnostics are those of skillz lint", () => {
    expect(broken.diagnostics).toEqual(scratch.run(["lint", "broken", "--json"]).json.skills[0].diagnostics);
  });

  test("JUnit counts every layer, prompt and task", () => {
    const { attributes } = parseXml(scratch.read("junit.xml")).root;
    expect(attributes).toMatchObject({ tests: "22", failures: "4", skipped: "10" });
  });

  test("no build is left behind", () => {
    expect(scratch.list().filter((path) => path.includes("dist/"))).toEqual([]);
  });
});

test("skills that are passed over are counted, and listed in JSON", () => {
  const scratch = new Scratch({ ...skill("good"), "tests/fixtures/odd/SKILL.md": "A sample." });
  expect(scratch.run(["check"]).stderr).toContain("Skipped 1 skill");
  expect(scratch.run(["check", "--json"]).json.skipped).toMatchObject([
    { path: "tests/fixtures/odd", reason: "fixture" },
  ]);
});

test.each(["check", "trigger", "run"])("%s writes no report over a skill", (command) => {
  const scratch = new Scratch(skill("good", { "SKILL.test.yaml": SPEC }));
  const { stderr } = scratch.run([command, "--cheap", "--html", "good/SKILL.md"]);
  expect(stderr).toContain("is not a report");
  expect(scratch.read("good/SKILL.md")).toBe(skillText("good"));
});

describe("the packed script", () => {
  const cases = {
    usage: ['console.error("Give me a file."); process.exit(2);', "pass"],
    strict: ['import { parseArgs } from "node:util"; parseArgs({});', "pass"],
    throws: ['throw new Error("Usage: main.mjs FILE");', "pass"],
    syntax: ["const = 1;", "fail"],
    rejects: ['console.log("Usage: main.mjs"); await Promise.reject(new TypeError("no"));', "fail"],
    // The package is there for the skill's folder, but not once the skill is installed.
    imports: ['import "beside";', "fail"],
    catches: ['import("beside").catch((error) => { console.error(error.message); process.exit(1); });', "fail"],
    unshipped: [
      'import { readFileSync } from "node:fs"; readFileSync(new URL("../evals/a.txt", import.meta.url));',
      "fail",
    ],
    silent: ["process.exit(3);", "fail"],
  };
  const scratch = new Scratch({ "node_modules/beside/index.js": "", "unshipped/evals/a.txt": "" });
  for (const [name, [source]] of Object.entries(cases)) scratch.write(skill(name, { "scripts/main.mjs": source }));

  test("has started if it only objects to its arguments, and not if it crashes", () => {
    for (const name of ["imports", "unshipped"])
      expect(scratch.exec("node", [`${name}/scripts/main.mjs`]).code).toBe(0);
    const found = scratch.run(["check", "--json"]).json.skills.map(({ name, start }) => [name, start.outcome]);
    expect(Object.fromEntries(found)).toEqual(
      Object.fromEntries(Object.entries(cases).map(([name, [, outcome]]) => [name, outcome])),
    );
  });

  test("is skipped without Node", () => {
    const { start } = scratch.run(["check", "usage", "--json"], { env: { PATH: scratch.home } }).json.skills[0];
    expect(start).toMatchObject({ outcome: "skip", reason: "no Node 18 or later on the PATH" });
  });
});

describe("what is missing is a skip that says why", () => {
  const tree = skill("good", { "SKILL.test.yaml": SPEC });

  test("a key", () => {
    const { code, stdout } = new Scratch(tree).run(["check"]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/^Trigger and Run skipped: ANTHROPIC_API_KEY is not set.*\n\n1 skill: 1 passed/);
  });

  test("what the skill does not have, under --verbose", () => {
    const { stdout } = new Scratch(tree).run(["check", "--verbose"]);
    expect(stdout).toMatch(/Skill +Lint +Syntax +Types +Tests +Start +Trigger +Run\ngood +✓ +(– skipped\s+){6}/);
    expect(stdout).toContain("Types skipped: no src/main.ts");
  });

  test("a sandbox", async () => {
    const { result } = await check(tree, ["--json"], obliging, { PATH: "" });
    expect(result.code).toBe(0);
    expect(result.json.skills[0]).toMatchObject({
      trigger: { outcome: "pass" },
      run: { outcome: "skip", reason: expect.stringContaining("No sandbox") },
    });
  });

  test("and then a mistake in the tests only warns, unless --strict is given", () => {
    const scratch = new Scratch(skill("good", { "SKILL.test.yaml": "taks: []" }));
    const { code, stdout } = scratch.run(["check"]);
    expect(code).toBe(0);
    expect(stdout.match(/warning Unknown key "taks"/g)).toHaveLength(1);
    expect(scratch.run(["check", "--strict"]).code).toBe(1);
  });

  test("but a bad key is an error of configuration", async () => {
    expect((await check(tree, [], obliging, { ANTHROPIC_API_KEY: "sk-wrong-0123456789" })).result.code).toBe(2);
  });
});

test("--cheap runs no task, and Markdown has skill-test's cells", async () => {
  const tree = { ...BROKEN, ...skill("good", { "SKILL.test.yaml": SPEC }) };
  const { result, mock } = await check(tree, ["--cheap", "--verbose", "--format=markdown", "--model", "gpt-6-luna"]);
  expect(mock.requests.filter(isAgent)).toEqual([]);
  expect(mock.requests[0].provider).toBe("openai");
  expect(result.stdout).toContain("| Skill | Lint | Syntax | Types | Tests | Start | Trigger | Run |");
  expect(result.stdout).toContain("| broken | ❌ 2 errors | ⏭️ skipped |");
  expect(result.stdout).toMatch(/\| good \| ✅ \|.*\| ✅ P 100% · R 100% \| ⏭️ skipped \|/);
});

test("a wrong prompt is annotated at its line, and a failed request is an error", async () => {
  const tree = skill("good", { "SKILL.test.yaml": SPEC });
  const script = ({ prompt }) => (prompt.includes("poem") ? { status: 500 } : { text: "No." });
  const { result } = await check(tree, ["--cheap", "--format", "github"], script);
  expect(result.code).toBe(1);
  expect(result.stdout).toContain("::error file=good/SKILL.test.yaml,line=2,col=1,title=trigger-missed::");
  expect(result.stdout).toContain("::error file=good/SKILL.test.yaml,line=3,col=1,title=trigger-error::");
  const sarif = (await check(tree, ["--cheap", "--format", "sarif"], script)).result.json;
  const [{ results, tool }] = sarif.runs;
  expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual(["trigger-missed", "trigger-error"]);
  expect(new Scratch().run(["rules", "trigger-missed"]).stdout).toContain("in the description");
});

test("the lint layer is skillz lint: it compares neighbours, and heeds lint.ignore", () => {
  const twins = { "a/twin/SKILL.md": skillText("twin"), "b/twin/SKILL.md": skillText("twin") };
  const scratch = new Scratch({ ...BROKEN, ...twins, ".skillkitrc.json": '{ "lint": { "ignore": ["broken"] } }' });
  const linted = scratch.run(["lint", "--json"]).json.skills;
  const [a, b, ignored] = scratch.run(["check", "--json"]).json.skills;
  expect(linted.flatMap(({ diagnostics }) => diagnostics)).not.toEqual([]);
  expect([a, b]).toMatchObject(linted);
  expect(ignored.lint).toMatchObject({ outcome: "skip", reason: "lint.ignore covers it" });
});

test("--quiet prints only what failed", () => {
  const scratch = new Scratch({ ...BROKEN, ...skill("good") });
  expect(scratch.run(["check", "good", "--quiet"])).toMatchObject({ code: 0, output: "" });
  const { stdout } = scratch.run(["check", "--quiet", "--locale", "zh-CN"]);
  expect(stdout).not.toContain("good");
  expect(stdout).toContain("2 个错误");
});

test("a skill's name stays text in Markdown", () => {
  const scratch = new Scratch({ "odd/SKILL.md": skillText("<img src=x> | [a](b)") });
  const page = new MarkdownIt({ html: true }).render(
    scratch.run(["check", "--verbose", "--format", "markdown"]).stdout,
  );
  expect(page).toContain("<td>&lt;img src=x&gt; | [a](b)</td>");
  expect(page).not.toMatch(/<img|<a /);
});

test("--reports holds what each format prints, whatever --quiet hides", () => {
  const scratch = new Scratch({ ...BROKEN, ...skill("good") });
  const { code } = scratch.run(["check", "--quiet", "--reports", "out", "--junit", "j.xml", "--html", "page.html"]);
  expect(code).toBe(1);
  expect(scratch.list("out")).toHaveLength(6);
  for (const [format, ending] of Object.entries({ json: "json", markdown: "md", github: "github.txt", sarif: "sarif" }))
    expect(scratch.read(`out/skillz.${ending}`)).toBe(scratch.run(["check", "--format", format]).stdout);
  expect(scratch.read("out/skillz.junit.xml")).toBe(scratch.read("j.xml"));
  expect(scratch.read("out/skillz.html")).toBe(scratch.read("page.html"));
});

test("a report that cannot be written fails the check, and the results are still printed", () => {
  const { code, json, stderr } = new Scratch(skill("good")).run(["check", "--json", "--html", "good"]);
  expect(code).toBe(1);
  expect(json.summary.passed).toBe(1);
  expect(stderr).toContain("this is a folder");
});

test("lint, hosts and check judge the same skills, and a table tells apart two of one name", () => {
  const scratch = new Scratch({
    "demo/SKILL.md": skillText("demo"),
    "demo/more/demo/SKILL.md": "---\nname: demo\n---\n",
    "demo/assets/sample/SKILL.md": "A sample.",
  });
  for (const command of ["lint", "hosts", "check"]) {
    const { code, json } = scratch.run([command, "demo", "--json"]);
    expect(code).toBe(1);
    expect(json.skills.map(({ path }) => path)).toEqual(["demo", "demo/more/demo"]);
  }
  expect(scratch.run(["check", "--html", "a.html"]).stdout).toMatch(/^demo\/more\/demo +✗/m);
  expect(scratch.read("a.html")).toContain(">demo/more/demo</a>");
  expect(scratch.run(["check", "--verbose", "--format", "markdown"]).stdout).toContain("| demo/more/demo | ❌");
});
