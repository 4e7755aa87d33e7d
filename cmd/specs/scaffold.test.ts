import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { nodeOfVersion, PROJECT, Scratch, skillText } from "./harness.ts";

const isChinese = (text) => /\p{Script=Han}/u.test(text);
const NAMES = ["daily-report", "123", "null", "1e3", "shared", "dist", "a".repeat(64)];

describe.each(["en", "zh-CN"])("a new workspace in %s", (locale) => {
  const s = new Scratch();
  const run = (...args) => s.run(args, { cwd: "my skills" });
  s.run(["init", "my skills", "--locale", locale]);
  for (const name of NAMES) run("new", name);
  run("new", "house-style", "--prose");
  run("new", "in-python", "--python");

  test("passes lint --strict, build and test under any valid name", () => {
    const { json, code } = run("lint", "--strict", "--json");
    expect({ code, ...json.summary }).toMatchObject({
      code: 0,
      skills: NAMES.length + 2,
      errors: 0,
      warnings: 0,
    });
    const rules = json.skills.flatMap(({ diagnostics }) => diagnostics.map(({ rule }) => rule));
    expect(new Set(rules)).toEqual(new Set(["description-placeholder"]));
    expect(run("build")).toMatchObject({ code: 0, stderr: "" });
    expect(run("test", "123")).toMatchObject({ code: 0, stdout: expect.stringContaining("pass 1") });
  });

  test.skipIf(!nodeOfVersion(18) || !Bun.which("unzip"))("gives a zip that runs on Node 18 in another folder", () => {
    run("build", "123");
    const other = new Scratch();
    expect(other.exec("unzip", ["-q", s.path("my skills/packages/skills/123/dist/123.zip")]).code).toBe(0);
    expect(other.list()).toEqual([
      "123/SKILL.md",
      "123/assets/.gitkeep",
      "123/references/.gitkeep",
      "123/scripts/main.mjs",
    ]);
    const result = other.exec(nodeOfVersion(18), ["123/scripts/main.mjs", "hello", "--message", "x"]);
    expect(result).toMatchObject({ code: 0, stdout: '{"ok":true,"echo":"x"}\n', stderr: "" });
  });

  test("shows a command that works from the user's project", () => {
    run("build", "123");
    const built = "my skills/packages/skills/123/dist/123";
    const command = /^node .*/m.exec(s.read(`${built}/SKILL.md`))?.[0].replace("<skill-dir>", `"${built}"`);
    expect(s.exec("sh", ["-c", command ?? ""]).stdout).toContain('"ok":true');
  });

  test("is written in that language, with each file once", () => {
    for (const file of ["README.md", "AGENTS.md", "packages/skills/123/SKILL.md", "packages/skills/123/src/main.ts"]) {
      expect(isChinese(s.read(`my skills/${file}`))).toBe(locale === "zh-CN");
    }
    expect(isChinese(run("build", "house-style").stdout)).toBe(locale === "zh-CN");
    const files = s.list("my skills").filter((path) => !/^\.skillz|\/dist\//.test(path));
    expect(files.filter((path) => path.includes("zh-CN") || s.read(`my skills/${path}`).includes("{{"))).toEqual([]);
  });
});

test("an editor's TypeScript resolves everything with no node_modules, and knows Node 18 only", () => {
  const s = new Scratch();
  s.run(["init"]);
  s.run(["new", "demo"]);
  s.write({
    "packages/skills/demo/src/more.ts": `import { greet } from "@skills/shared";
import { httpGet } from "skill-kits/runtime";
import text from "../SKILL.md";
export const wrong: number = greet(text);
export const status: string = (await httpGet(import.meta.dirname)).status;
export const sorted = [1].toSorted();
export const last: number | undefined = [1].findLast((item) => item > 0);
export const body: Promise<string> = (await fetch("")).text();\n`,
  });
  const tsc = join(PROJECT, "node_modules/typescript/bin/tsc");
  const { stdout } = s.exec("node", [tsc, "-p", "packages/skills/demo"]);
  expect(stdout.match(/^\S+?\(\d+/gm)).toEqual([4, 5, 6].map((line) => `packages/skills/demo/src/more.ts(${line}`));
  expect(s.exists("node_modules")).toBe(false);
});

test("the editor's types come back after a clone", () => {
  const s = new Scratch();
  s.run(["init"]);
  s.run(["new", "demo"]);
  s.remove(".skillz");
  s.run(["build"]);
  expect(s.exists(".skillz/types/node/index.d.ts")).toBe(true);
});

test("npm adds a dependency, and its scripts reach skillz", () => {
  const s = new Scratch({
    "lib/package.json": '{ "name": "grams", "version": "1.0.0" }',
    "lib/index.js": "exports.g = 250;",
  });
  s.run(["init", "w"]);
  const env = {
    PATH: `${join(PROJECT, "dist")}:${s.env.PATH}`,
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
  };
  const npm = (...args) => s.exec("npm", args, { cwd: "w", env });
  expect(npm("run", "new", "demo").code).toBe(0);
  expect(npm("install", "../lib", "--no-audit").code).toBe(0);
  s.write({ "w/packages/skills/demo/src/main.ts": 'import { g } from "grams"; console.log(g);' });
  expect(npm("run", "build", "--", "--no-pack").code).toBe(0);
  expect(npm("run", "pack", "demo").code).toBe(0);
  expect(s.exec("node", ["w/packages/skills/demo/dist/demo/scripts/main.mjs"]).stdout).toBe("250\n");
  expect(s.exists("w/packages/skills/demo/dist/demo.zip")).toBe(true);
  // With no version, a package manager's own pack refuses, and cannot put the whole workspace in a tarball.
  expect(JSON.parse(s.read("w/package.json")).version).toBeUndefined();
});

describe("init", () => {
  test("needs no terminal, and takes a folder that holds only .git", () => {
    const s = new Scratch({ "My Skills/.git/HEAD": "ref" });
    expect(s.run(["init", "--json"], { cwd: "My Skills" }).json).toMatchObject({ path: ".", name: "my-skills" });
    expect(s.read("My Skills/.git/HEAD")).toBe("ref");
    expect(s.read("My Skills/.gitignore")).toContain("node_modules");
  });

  test("in an existing repository adds what is missing, and changes only lists of patterns", () => {
    const own = {
      "package.json": '{ "name": "app", "scripts": { "build": "vite" } }',
      "tsconfig.json": '{ "compilerOptions": { "jsx": "react" }, "include": ["src"] }',
      "readme.rst": "mine",
      "packages/shared/index.js": "mine",
      "skills/socks/SKILL.md": skillText("socks"),
    };
    const s = new Scratch({ ...own, ".gitignore": "node_modules/\r\ndist", ".gitattributes": "*.bat eol=crlf\n" });
    const { json } = s.run(["init", "--json"]);
    expect(json.files).toEqual([
      ".gitattributes",
      ".gitignore",
      ".skillkitrc.json",
      "AGENTS.md",
      "packages/skills/.gitkeep",
    ]);
    expect(json.advice).toEqual([expect.stringContaining("package.json"), expect.stringContaining("tsconfig.json")]);
    for (const [path, text] of Object.entries(own)) expect(s.read(path)).toBe(text);
    expect(s.read(".gitignore")).toBe("node_modules/\r\ndist\r\n.skillz\r\n");
    expect(s.read(".gitattributes")).toEndWith("/skills/** text=auto eol=lf\n*.bat eol=crlf\n");
    expect(s.run(["init", "--json"]).json.files).toEqual([]);

    s.run(["new", "demo"]);
    expect(s.run(["check", "--cheap"])).toMatchObject({ code: 0 });
    expect(s.run(["publish", "--json"]).json.skills.map(({ name }) => name)).toEqual(["demo", "socks"]);
  });

  test("refuses a folder with other files that is no repository, and a bad name, writing nothing", () => {
    const s = new Scratch({ "README.md": "mine" });
    expect(s.run(["init"])).toMatchObject({ code: 1, stderr: expect.stringContaining("README.md") });
    expect(s.run(["init", "README.md"]).code).toBe(1);
    expect(s.run(["init", "w", "-n", "My Skills"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("my-skills"),
    });
    expect([s.list(), s.read("README.md")]).toEqual([["README.md"], "mine"]);
  });
});

describe("new", () => {
  const s = new Scratch();
  s.run(["init", "--locale", "zh-CN"]);

  test.each([
    ["by-config", [], { LANG: "en_US.UTF-8" }, true],
    ["by-variable", [], { SKILL_KITS_LOCALE: "en" }, false],
    ["by-flag", ["--locale", "zh-CN"], { SKILL_KITS_LOCALE: "en" }, true],
  ])("takes its language %s, from any folder of the workspace", (name, flags, env, chinese) => {
    expect(s.run(["new", name, ...flags], { env, cwd: "packages/shared" }).code).toBe(0);
    expect(isChinese(s.read(`packages/skills/${name}/SKILL.md`))).toBe(chinese);
  });

  test.each(["Demo", "a--b", "../up", "日报", "a".repeat(65)])("refuses the name %s", (name) => {
    expect(s.run(["new", name]).code).toBe(2);
  });

  test("never writes over a skill", () => {
    s.write({ "packages/skills/taken/SKILL.md": "mine" });
    expect(s.run(["new", "taken"]).code).toBe(1);
    expect(s.list("packages/skills/taken")).toEqual(["SKILL.md"]);
  });

  test("in a repository of plain skills puts the skill among them", () => {
    const plain = new Scratch({ "skills/socks/SKILL.md": skillText("socks") });
    expect(plain.run(["new", "demo", "--json"]).json.path).toBe("skills/demo");
    expect(plain.run(["lint", "--strict"]).code).toBe(0);
  });

  test("outside a workspace makes only a skill with no script", () => {
    const plain = new Scratch();
    expect(plain.run(["new", "demo"])).toMatchObject({ code: 2, stderr: expect.stringContaining("skillz init") });
    expect(plain.run(["new", "demo", "--prose"]).code).toBe(0);
    expect(plain.run(["build", "demo"]).code).toBe(0);
  });
});
