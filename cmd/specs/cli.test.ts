import { describe, expect, test } from "bun:test";
import { BINARY, Scratch, skillText } from "./harness.ts";

const withSkill = (more = {}) => new Scratch({ "demo/SKILL.md": skillText("demo"), ...more });
const isChinese = (text) => /\p{Script=Han}/u.test(text);

describe("bad usage exits 2 and says what to type", () => {
  test.each([
    [["lnit"], "Did you mean skillz lint?"],
    [["lint", "--stirct"], "Did you mean --strict?"],
    [["lint", "--strict=no"], "--strict takes no value"],
    [["lint", "--cwd"], "--cwd needs a value"],
    [["lint", "--cwd", "--strict"], "--cwd needs a value"],
    [["lint", "--cwd", "nowhere"], "is not a folder"],
    [["lint", "--locale", "fr"], "must be en or zh-CN"],
    [["lint", "nowhere"], 'no skill or path "nowhere"'],
    [["version"], "Did you mean skillz --version?"],
    [["store", "revert", "demo"], "skillz store revert demo --to CHANGE"],
    [["--typo"], "Unknown flag --typo"],
  ])("%j", (args, said) => {
    const { code, stdout, stderr } = withSkill().run(args);
    expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
    expect(stderr).toContain(said);
  });

  test("under --json the error is a document too", () => {
    expect(new Scratch().run(["lint", "--json"]).json).toMatchObject({ version: 1, error: { code: "no_skill" } });
  });
});

test("--version prints the package's version", async () => {
  const { version } = await import("../../package.json");
  const scratch = new Scratch();
  expect(scratch.run(["--version"]).stdout).toBe(`${version}\n`);
  expect(scratch.run(["--no-color", "-v"]).stdout).toBe(`${version}\n`);
  expect(scratch.run(["--version", "--json"]).json).toEqual({ version: 1, skillz: version });
  expect(scratch.run(["--help"]).stdout).toContain("-v, --version");
});

test("every listed command has help with examples, in both languages and without colour in a pipe", () => {
  const scratch = new Scratch();
  const overview = scratch.run(["--help"]).stdout;
  const names = [...overview.matchAll(/^ {2}([a-z]+(?: [a-z]+)?)/gm)].map((match) => match[1]);
  expect(names).toContain("lint");
  for (const name of names) {
    const english = scratch.run([...name.split(" "), "--help"]);
    expect(english.code).toBe(0);
    expect(english.stdout).toMatch(new RegExp(`Examples\\n.*skillz ${name}`));
    expect(english.stdout).not.toContain("\x1b");
    if (english.stdout.includes("--host ID")) expect(english.stdout).toContain("claude-code, claude-ai, codex");
    expect(scratch.run([...name.split(" "), "--help", "--locale", "zh-CN"]).stdout).toContain("示例");
  }
});

test("a command's own flag may stand before it, with its value", () => {
  const scratch = new Scratch({ "demo/SKILL.md": skillText("demo") });
  expect(scratch.run(["--junit", "out.xml", "--model", "x", "check", "demo"]).code).toBe(0);
  expect(scratch.exists("out.xml")).toBe(true);
  expect(scratch.run(["out.xml", "check"]).stderr).toContain('Unknown command "out.xml"');
});

test("flags may stand before the command", () => {
  expect(withSkill().run(["--cwd", "demo", "--json", "lint"]).json.skills[0].path).toBe(".");
});

describe("the language is the flag's, else the variable's, else the configuration's, else the system's", () => {
  const chinese = { ".skillkitrc.json": '{ "locale": "zh-CN" }' };
  test.each([
    ["nothing", [], {}, {}, false],
    ["LANG", [], { LANG: "zh_TW.UTF-8" }, {}, true],
    ["LC_ALL over LANG", [], { LC_ALL: "fr_FR", LANG: "zh_CN" }, {}, false],
    ["configuration over LC_ALL", [], { LC_ALL: "en_US" }, chinese, true],
    ["variable over configuration", [], { SKILL_KITS_LOCALE: "en" }, chinese, false],
    ["flag over variable", ["--locale", "zh-cn"], { SKILL_KITS_LOCALE: "en" }, {}, true],
  ])("%s", (_, flags, env, files, expected) => {
    expect(isChinese(withSkill(files).run(["lint", ...flags], { env }).output)).toBe(expected);
  });
});

describe(".skillkitrc.json", () => {
  test("may have comments, trailing commas, CRLF and a byte order mark", () => {
    const config = '\ufeff{\r\n  // Chinese, please\r\n  "locale": "zh-CN",\r\n}\r\n';
    const { code, output } = withSkill({ ".skillkitrc.json": config }).run(["lint"]);
    expect([code, isChinese(output)]).toEqual([0, true]);
  });

  test.each([
    ['{\n  "lint": {\n    "bodyLineWarn": 3 }\n}', ':3:5: Unknown key "lint.bodyLineWarn"', '"bodyLinesWarn"?'],
    ['{\n  "lint": { "bodyLinesWarn": "3" }\n}', ':2:30: "lint.bodyLinesWarn" must be number', '"3"'],
    ["{\n  locale: 'en'\n}", ":2:3: This is not valid JSON: invalid symbol.", "double quotes"],
  ])("a mistake is named with its line: %j", (config, said, help) => {
    const { code, stderr } = withSkill({ ".skillkitrc.json": config }).run(["lint"]);
    expect(code).toBe(2);
    expect(stderr).toContain(`.skillkitrc.json${said}`);
    expect(stderr).toContain(help);
  });
});

test("a skill's text cannot steer the terminal", () => {
  const scratch = new Scratch({ "demo/SKILL.md": '---\nname: "a\\e[2Jb"\ndescription: x\n---\n' });
  const { output } = scratch.run(["lint"], { env: { FORCE_COLOR: "1" } });
  expect(output).toContain("\x1b[31m");
  expect(output).not.toContain("\x1b[2J");
});

test("on GitHub, a skill's text gives the runner no command", () => {
  const odd = "##[add-mask]x";
  const scratch = new Scratch({
    "demo/SKILL.md": skillText("demo", `[a](<a\u009b2J \u202e.md>) [b](b.md) ${odd}\n ::add-mask::x\n`),
  });
  scratch.write({ [`${odd}/SKILL.md`]: skillText(odd) });
  for (const args of [["lint"], ["lint", "--format", "github"], ["check"], ["show", "demo", "--root", "."]]) {
    const { output } = scratch.run(args, { env: { GITHUB_ACTIONS: "true" } });
    expect(output).toContain("add-mask]x");
    expect(output).not.toMatch(/##\[|^\s*::add-mask/m);
  }
});

describe("machine formats cannot steer a terminal or a runner either", () => {
  const odd = "##[error]x \u009b2J \u202e";
  const withOdd = () =>
    new Scratch({
      [`${odd}/SKILL.md`]: `---\nname: demo\ndescription: "${odd}"\n---\n[a](<a${odd}.md>)\n::error::y\n`,
    });
  const env = { GITHUB_ACTIONS: "true" };

  test.each(["list --root . --json", "lint --json", "lint --format sarif"])("%s", (line) => {
    const { stdout, json } = withOdd().run(line.split(" "), { env });
    expect(stdout).not.toMatch(/##\[|[\u009b\u202e]/);
    expect(JSON.stringify(json)).toContain("##[error]x \u009b2J");
  });

  test.each(["catalog --root .", "show demo SKILL.md --root ."])("%s is escaped in a pipe, and says so", (line) => {
    const { stdout, stderr } = withOdd().run(line.split(" "), { env });
    expect(stdout).toContain("error]x");
    expect(stdout).not.toMatch(/##\[|^::error/m);
    expect(stderr).toContain("Redirect it to a file");
  });

  test("a file gets the text unchanged", () => {
    const scratch = withOdd();
    scratch.exec("sh", ["-c", '"$0" show demo SKILL.md --root . > copy', BINARY], { env });
    expect(scratch.read("copy")).toBe(scratch.read(`${odd}/SKILL.md`));
  });
});

test("--no-color reaches the programs that skillz starts", () => {
  const scratch = withSkill({
    "demo/src/main.ts": "export {};",
    "demo/src/a.test.ts": 'console.log("colours:", process.env.NO_COLOR, process.env.FORCE_COLOR);',
  });
  const { output } = scratch.run(["test", "demo", "--no-color"], { env: { FORCE_COLOR: "1" } });
  expect(output).toContain("colours: 1 undefined");
  expect(output).not.toContain("\x1b");
});

test("every command that reports a finding shows its line", () => {
  const scratch = withSkill({ "demo/src/main.ts": 'import "./absent.ts";' });
  for (const command of ["build", "install", "store save"])
    expect(scratch.run([...command.split(" "), "demo"]).stderr).toContain('1 │ import "./absent.ts";');
});

test("build and store save name what they left out alike, and not their own output", () => {
  const scratch = new Scratch();
  scratch.run(["init"]);
  scratch.run(["new", "demo"]);
  scratch.write({ "packages/skills/demo/.env": "KEY=1" });
  const line =
    "\n  left out: src/, package.json, tsconfig.json, SKILL.test.yaml (for development); .env (may hold secrets)\n";
  for (const command of ["build", "build", "store save"])
    expect(scratch.run([...command.split(" "), "demo"]).stdout).toEndWith(line);
});

test("trigger with no key offers --offline", () => {
  const scratch = new Scratch();
  scratch.run(["new", "demo", "--prose"]);
  expect(scratch.run(["trigger"])).toMatchObject({ code: 2, stderr: expect.stringContaining("--offline") });
});
