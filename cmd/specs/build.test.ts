import { describe, expect, test } from "bun:test";
import { cpSync, utimesSync } from "node:fs";
import { unzipSync } from "fflate";
import { Scratch, skillText } from "./harness.ts";
import { BUILT, DEMO, SCRIPT, scriptSkill, under, workspace } from "./workspace.ts";

const ZIP = `${BUILT}.zip`;
const zipped = (s, path = ZIP) => Object.keys(unzipSync(s.bytes(path))).filter((name) => !name.endsWith("/"));
const snapshot = (s, folder = ".") =>
  s.list(folder).map((path) => [path, s.bytes(`${folder}/${path}`).toString("hex")]);

describe("what ships", () => {
  const content = ["LICENSE.txt", "assets/template/package.json", "examples/a.test.ts", "references/deep/a.md"];
  const rest = [
    ".env",
    ".git/HEAD",
    "assets/.env.local",
    "assets/.DS_Store",
    "node_modules/a/index.js",
    "package.json",
    "tsconfig.json",
    "SKILL.test.yaml",
    "evals/evals.json",
    "src/a.test.ts",
  ];
  const s = workspace(
    undefined,
    {
      ...Object.fromEntries([...content, ...rest].map((path) => [path, path.endsWith(".json") ? "{}" : "COLOUR=blue"])),
      "scripts/weigh.sh": { executable: "#!/bin/sh\necho 250g\n" },
      "references/shared.md": { link: "../../../shared/guide.md" },
    },
    { "packages/shared/guide.md": "Shared." },
  );
  const result = s.run(["build"]);
  const shipped = [...content, "SKILL.md", "references/shared.md", "scripts/main.mjs", "scripts/weigh.sh"].sort();

  test("is all the content, in the folder and in the zip", () => {
    expect(result.code).toBe(0);
    expect(s.list(BUILT)).toEqual(shipped);
    expect(zipped(s)).toEqual(shipped.map((path) => `demo/${path}`));
  });

  test("and the rest is named", () => {
    for (const path of [
      ".env",
      ".git/",
      "assets/.env.local",
      "assets/.DS_Store",
      "node_modules/",
      "package.json",
      "evals/",
      "src/",
    ]) {
      expect(result.stdout).toContain(path);
    }
  });

  test("has a linked reference as a real file", () => {
    expect(Buffer.from(unzipSync(s.bytes(ZIP))["demo/references/shared.md"]).toString()).toBe("Shared.");
  });

  test.skipIf(!Bun.which("unzip"))("keeps its executable bits through build and pack", () => {
    s.remove(ZIP);
    expect(s.run(["pack", "demo"]).code).toBe(0);
    const other = new Scratch();
    other.exec("unzip", ["-q", s.path(ZIP)]);
    expect(other.exec(other.path("demo/scripts/weigh.sh"), []).stdout).toBe("250g\n");
    expect(other.exec(other.path("demo/scripts/main.mjs"), []).stdout).toBe("one\n");
    expect(other.isExecutable("demo/SKILL.md")).toBe(false);
  });

  test("can be changed in the configuration", () => {
    const config = '{ // a comment\n "build": { "include": ["evals"], "exclude": ["drafts"] } }';
    const other = workspace(undefined, { "evals/a.json": "{}", "drafts/a.md": "" }, { ".skillkitrc.json": config });
    other.run(["build", "--no-pack"]);
    expect(other.run(["pack"]).code).toBe(0);
    expect(zipped(other)).toEqual(["demo/SKILL.md", "demo/evals/a.json", "demo/scripts/main.mjs"]);
  });
});

test("a link that leaves the workspace, or a plain skill, is refused by name", () => {
  const plain = new Scratch({
    "demo/SKILL.md": skillText("demo"),
    "demo/link.txt": { link: "../outside.txt" },
    "outside.txt": "",
  });
  const inWorkspace = workspace(
    undefined,
    { "link.txt": { link: "../../../../outside.txt" } },
    { "../outside.txt": "" },
  );
  for (const s of [plain, inWorkspace]) {
    expect(s.run(["build", "demo", "--no-lint"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("link.txt is a link that leaves"),
    });
    expect(s.list().filter((path) => path.includes("dist"))).toEqual([]);
  }
});

test("a plain folder builds, again and again, without taking in its own output", () => {
  const s = new Scratch({
    "demo/SKILL.md": skillText("demo").replaceAll("\n", "\r\n"),
    "demo/src/tool.py": "",
    "demo/dist/app.js": "",
  });
  for (const flags of [[], ["--out", "release"], [], ["--out", "release"]])
    expect(s.run(["build", ...flags], { cwd: "demo" }).code).toBe(0);
  expect(zipped(s, "demo/release/demo.zip")).toEqual(["demo/SKILL.md", "demo/dist/app.js", "demo/src/tool.py"]);
  expect(s.bytes("demo/dist/demo/SKILL.md")).toEqual(s.bytes("demo/SKILL.md"));
});

test("a folder of skills builds again without taking its output for skills", () => {
  const s = new Scratch({ "skills/demo/SKILL.md": skillText("demo") });
  for (const out of ["release", "dist", "release"]) {
    expect(s.run(["build", "--out", out, "--json"]).json.skills).toMatchObject([{ path: "skills/demo", built: true }]);
  }
  expect(s.run(["lint", "dist", "--json"]).json.skills).toMatchObject([{ path: "dist/demo" }]);
});

test("the same source gives the same bytes in any folder and time zone, and through a link", () => {
  const main =
    'import { unit } from "@skills/shared"; import { writeResult } from "agent-skillz/runtime"; writeResult([unit, __dirname]);';
  const s = workspace(main, { "assets/é 料.txt": "a" });
  const moved = new Scratch({ link: { link: "with space/料 [1]" }, shortcut: { link: `link/${DEMO}` } });
  cpSync(s.dir, moved.path("with space/料 [1]"), { recursive: true });
  utimesSync(moved.path("link", DEMO, "SKILL.md"), 0, 0);
  s.run(["build"], { env: { TZ: "Pacific/Kiritimati" } });
  for (const [args, cwd] of [
    [[], "link"],
    [[], `link/${DEMO}/src`],
    [["shortcut"], "."],
  ]) {
    expect(moved.run(["build", ...args], { cwd, env: { TZ: "America/Adak" } })).toMatchObject({ code: 0, stderr: "" });
    expect(snapshot(moved, `link/${DEMO}/dist`)).toEqual(snapshot(s, `${DEMO}/dist`));
    moved.remove(`link/${DEMO}/dist`);
  }
  expect(s.read(SCRIPT)).not.toContain(s.dir);
});

test("skills with scripts under different roots build in one run", () => {
  const names = ["a", "b", "c", "d", "e", "f"];
  const s = new Scratch(
    Object.assign(
      {},
      ...names.map((name) => under(name, { "SKILL.md": skillText(name), "src/main.ts": `console.log("${name}");` })),
    ),
  );
  expect(s.run(["build", "--out", "out"]).code).toBe(0);
  for (const name of names)
    expect(s.read(`out/${name}/scripts/main.mjs`)).toEndWith(`// src/main.ts\nconsole.log("${name}");\n`);
});

describe("a failure", () => {
  test.each([
    ["in the script", { "src/main.ts": "const = ;" }],
    ["on Node 18", { "src/main.ts": "Bun.file('a');" }],
    ["in SKILL.md", { "SKILL.md": "no frontmatter" }],
    ["of a file in the bundle's place", { "scripts/main.mjs": "" }],
  ])("%s leaves the last good output, and stops no other skill", (_, change) => {
    const s = workspace();
    s.run(["build"]);
    const good = snapshot(s, `${DEMO}/dist`);
    s.write({ ...under(DEMO, change), ...scriptSkill("later", "console.log(2);") });
    const { code, json } = s.run(["build", "--no-lint", "--json"]);
    expect([code, json.skills.map(({ built }) => built)]).toEqual([1, [false, true]]);
    expect(s.run(["pack", "demo"])).toMatchObject({ code: 0, stderr: expect.stringContaining("has changed since") });
    expect(snapshot(s, `${DEMO}/dist`)).toEqual(good);
  });

  test("of lint stops a build, unless --no-lint", () => {
    const s = workspace(undefined, { "SKILL.md": skillText("demo", "See [the table](references/table.md).\n") });
    expect(s.run(["build"])).toMatchObject({ code: 1, stderr: expect.stringContaining("SKILL.md:5") });
    expect(s.run(["build", "--no-lint", "--no-pack", "--quiet"])).toMatchObject({ code: 0, output: "" });
    expect([s.exists(SCRIPT), s.exists(ZIP)]).toEqual([true, false]);
  });
});

describe("--out", () => {
  test("removes what it wrote earlier, and nothing else", () => {
    const s = workspace(
      undefined,
      { "references/old.md": "" },
      { "out/demo/notes.md": "mine", "out/other/SKILL.md": "mine" },
    );
    s.run(["build", "--out", "out"]);
    s.remove(`${DEMO}/references`);
    expect(s.run(["build", "--out", "out"]).code).toBe(0);
    expect(s.list("out/demo")).toEqual(["SKILL.md", "notes.md", "scripts/main.mjs"]);
    expect(zipped(s, "out/demo.zip")).toEqual(["demo/SKILL.md", "demo/scripts/main.mjs"]);
    expect([s.exists("out/demo/references"), s.read("out/other/SKILL.md")]).toEqual([false, "mine"]);
  });

  test.each(["out/demo/SKILL.md", "out/demo.zip", "out/demo/scripts", "out/demo"])(
    "refuses to replace a user's %s, and saves it under --force",
    (path) => {
      const s = workspace(undefined, {}, { [path]: "mine" });
      const before = snapshot(s);
      expect(s.run(["build", "--out", "out"])).toMatchObject({ code: 1, stderr: expect.stringContaining("--force") });
      expect(snapshot(s)).toEqual(before);
      expect(s.run(["build", "--out", "out", "--force"]).code).toBe(0);
      expect(s.list("../home/.local").map((file) => s.read(`../home/.local/${file}`))).toEqual(["mine"]);
    },
  );

  test.each(["packages/skills", "packages/shared/src", `${DEMO}/src`, `${DEMO}/references`, DEMO, "link"])(
    "%s overlaps the sources, for dev too",
    (out) => {
      const s = workspace(undefined, {}, { link: { link: "packages/skills" } });
      const before = snapshot(s, "packages");
      for (const command of ["build", "dev"]) {
        expect(s.run([command, "demo", "--out", out, "--force"])).toMatchObject({
          code: 2,
          stderr: expect.stringContaining("overlap"),
        });
      }
      expect(snapshot(s, "packages")).toEqual(before);
    },
  );

  test("that cannot be written is named, and not a temporary file in it", () => {
    const { code, stderr } = workspace(undefined, {}, { out: "a file" }).run(["build", "--out", "out"]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/\/out: /)]);
  });

  test("is not shared by two skills of one name", () => {
    const s = new Scratch({ "a/demo/SKILL.md": skillText("demo", "A"), "b/demo/SKILL.md": skillText("demo", "B") });
    expect(s.run(["build", "--out", "out"])).toMatchObject({ code: 1, stderr: expect.stringContaining("both named") });
    expect(s.read("out/demo/SKILL.md")).toEndWith("A");
  });
});

test("an edit made in dist/ by mistake is saved before it is replaced", () => {
  const s = workspace();
  s.run(["build"]);
  s.write({ [`${BUILT}/SKILL.md`]: "an hour's work" });
  const { code, stderr } = s.run(["build"]);
  expect([code, s.read(`${BUILT}/SKILL.md`)]).toEqual([0, skillText("demo")]);
  expect(s.read(`${/kept in (.*)/.exec(stderr)[1]}/SKILL.md`)).toBe("an hour's work");
});

test("builds that run at once take turns, and leave one whole output", async () => {
  const assets = Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`assets/${index}.txt`, ""]));
  const s = workspace(undefined, assets);
  const builds = [[], ["--minify"], [], ["--minify"]].map((flags) => s.start(["build", "--out", "out", ...flags]).done);
  for (const result of await Promise.all(builds)) expect(result).toMatchObject({ code: 0, stderr: "" });
  expect(Buffer.from(unzipSync(s.bytes("out/demo.zip"))["demo/scripts/main.mjs"])).toEqual(
    s.bytes("out/demo/scripts/main.mjs"),
  );
});

test("a build that was killed half-way is not packed, and the next one tidies up", () => {
  const s = workspace();
  const build = (word) =>
    s.write({ [`${DEMO}/src/main.ts`]: `console.log("${word}");` }).run(["build", "--out", "out"]);
  build("first");
  const firstReceipt = s.read("out/.demo.skillz.json");
  build("second");
  const { pid } = Bun.spawnSync([process.execPath, "--version"]);
  s.write({
    "out/.demo.pending.skillz.json": s.read("out/.demo.skillz.json"),
    "out/.demo.skillz.json": firstReceipt,
    "out/.demo.lock.skillz-tmp": `${pid}`,
    [`out/.${pid}-draft.skillz-tmp/SKILL.md`]: "",
  });
  expect(s.run(["pack", "--out", "out"])).toMatchObject({ code: 1, stderr: expect.stringContaining("did not finish") });
  expect(build("third")).toMatchObject({ code: 0, stderr: "" });
  expect(s.list("out")).toEqual([".demo.skillz.json", "demo.zip", "demo/SKILL.md", "demo/scripts/main.mjs"]);
});

describe("pack refuses output", () => {
  test("that is missing", () => {
    expect(workspace().run(["pack"])).toMatchObject({ code: 1, stderr: expect.stringContaining("skillz build") });
  });

  test("that is named in the place of its skill", () => {
    const s = workspace();
    s.run(["build"]);
    expect(s.run(["pack", BUILT])).toMatchObject({ code: 1, stderr: expect.stringContaining("itself the output") });
  });

  test.each([
    ["SKILL.md is missing", (s) => s.remove(`${BUILT}/SKILL.md`)],
    ["scripts/main.mjs is missing", (s) => s.remove(SCRIPT)],
    ["references/a.md is missing", (s) => s.remove(`${BUILT}/references`)],
    [
      "references/a.md is missing",
      (s) => [`${BUILT}/references`, `${DEMO}/dist/.demo.skillz.json`].map((path) => s.remove(path)),
    ],
    ["not as it was built", (s) => s.write({ [SCRIPT]: "#!/usr" })],
    ["no frontmatter", (s) => s.write({ [`${BUILT}/SKILL.md`]: "words" })],
  ])("where %s, and keeps the good zip", (cause, damage) => {
    const s = workspace(undefined, { "references/a.md": "" });
    s.run(["build"]);
    const good = s.bytes(ZIP);
    damage(s);
    expect(s.run(["pack", "demo"])).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
    expect(s.bytes(ZIP)).toEqual(good);
  });
});

test("pack gives the zip that build gives, also in another folder", () => {
  const s = workspace();
  s.run(["build", "--minify"]);
  expect(s.run(["pack", "--out", "release"])).toMatchObject({ code: 0, stderr: "" });
  expect(s.bytes("release/demo.zip")).toEqual(s.bytes(ZIP));
});

describe("a plain skill that a host scans", () => {
  const skill = { "SKILL.md": skillText("one"), "src/main.ts": "console.log(1);" };
  const entries = (s) => s.list().filter((path) => path.endsWith("SKILL.md"));

  test.each([
    [".agents/skills/one", {}],
    [".claude/skills/group/one", {}],
    ["plugin/skills/one", { "plugin/.claude-plugin/plugin.json": "{}" }],
    ["plugins/a/skills/one", { ".claude-plugin/marketplace.json": "{}" }],
    ["mine/one", { ".agents/skills/one": { link: "../../mine/one" } }],
    ["mine/one", { "../home/.codex/skills": { link: "../../work/mine" } }],
  ])("in %s, with %j, is unpacked elsewhere, and still packs", (folder, more) => {
    const s = new Scratch({ ...under(folder, skill), ...more });
    const [built] = s.run(["build", folder, "--json"]).json.skills;
    expect(built.archive).toBe(`${folder}/dist/one.zip`);
    expect(entries(s)).toEqual([`${folder}/SKILL.md`]);
    expect(s.list(built.folder)).toEqual(["SKILL.md", "scripts/main.mjs"]);
    const zip = s.bytes(built.archive);
    s.remove(built.archive);
    expect(s.run(["pack", folder])).toMatchObject({ code: 0, stderr: "" });
    expect(s.bytes(built.archive)).toEqual(zip);
  });

  test("as an archive is unpacked elsewhere too", () => {
    const s = new Scratch(under("../one", skill));
    s.run(["build", "../one"]);
    s.write({ ".agents/skills/one.zip": s.bytes("../one/dist/one.zip") });
    expect(s.run(["build", ".agents/skills/one.zip"]).code).toBe(0);
    expect(entries(s)).toEqual([]);
  });

  /** Built before any host could see it, so the copy is in dist/. */
  function builtThenLinked() {
    const s = new Scratch(under("skills/one", skill));
    expect(s.run(["build", "skills/one", "--json"]).json.skills[0].folder).toBe("skills/one/dist/one");
    return s.write({ ".agents/skills/one": { link: "../../skills/one" } });
  }

  test("loses the copy that an earlier build left in it", () => {
    const s = builtThenLinked();
    expect(s.run(["build", "skills/one"])).toMatchObject({ code: 0, stderr: "" });
    expect(s.list("skills/one/dist")).toEqual([".one.skillz.json", "one.zip"]);
  });

  test("keeps a copy that was edited, and says so", () => {
    const s = builtThenLinked().write({ "skills/one/dist/one/SKILL.md": "an hour's work" });
    expect(s.run(["build", "skills/one"])).toMatchObject({ code: 0, stderr: expect.stringContaining("second skill") });
    expect(s.read("skills/one/dist/one/SKILL.md")).toBe("an hour's work");
  });
});

test("pack knows a minified build whose receipt does not say so", () => {
  const s = workspace();
  s.run(["build", "--minify"]);
  const receipt = `${DEMO}/dist/.demo.skillz.json`;
  s.write({ [receipt]: JSON.stringify({ ...JSON.parse(s.read(receipt)), minified: undefined }) });
  expect(s.run(["pack", "--json"]).json.skills).toMatchObject([{ packed: true, outdated: false }]);
});

test("build counts the skills that it passes over", () => {
  const s = workspace(undefined, {}, { "skills/other/SKILL.md": skillText("other") });
  expect(s.run(["build", "--json"]).json.skipped).toMatchObject([{ path: "skills/other" }]);
});
