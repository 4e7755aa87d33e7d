import { describe, expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import { unzipSync } from "fflate";
import { sha256 } from "../../lib/core/files.ts";
import { Scratch, skillText } from "./harness.ts";
import { DEMO, dependency, under, workspace } from "./workspace.ts";

const MANIFESTS = [".claude-plugin/plugin.json", "gemini-extension.json", "plugin.json"];
const MARKETPLACE = ".claude-plugin/marketplace.json";
const SITE = "site/.well-known/agent-skills";

const readJson = (s, path) => JSON.parse(s.read(path));
const snapshot = (s, folder = ".") => s.list(folder).map((path) => [path, s.read(`${folder}/${path}`)]);
const plain = (more = {}) => new Scratch({ "skills/socks/SKILL.md": skillText("socks"), ...more });
const warningsOf = (s, ...args) => s.run(["publish", "--json", ...args]).json.warnings.map(({ code }) => code);
const append = (s, path, text) => s.write({ [path]: s.read(path) + text });
const savedText = (s, { saved }, path) => s.read(`${saved[0]}/${path}`);

function git(s, ...args) {
  const result = s.exec("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args]);
  expect(result).toMatchObject({ code: 0 });
  return result.stdout;
}

function commit(s) {
  if (!s.exists(".git")) git(s, "init", "-b", "main");
  git(s, "add", "--all");
  git(s, "commit", "-m", "Change");
  return s;
}

function published(s = workspace(), ...args) {
  expect(s.run(["publish", ...args])).toMatchObject({ code: 0 });
  return s;
}

describe("a workspace", () => {
  test("gives a skill that runs with no dependency installed, and manifests that lint passes", () => {
    const grams = dependency("grams", { "index.js": "exports.g = 250;" });
    const s = published(workspace('import { g } from "grams"; console.log(g);', {}, grams), "--name", "kit");
    s.remove("node_modules");
    expect(s.list("skills")).toEqual([".demo.published.json", "demo/SKILL.md", "demo/scripts/main.mjs"]);
    expect(s.exec("node", ["skills/demo/scripts/main.mjs"]).stdout).toBe("250\n");
    for (const path of MANIFESTS) expect(readJson(s, path)).toMatchObject({ name: "kit", version: "1.0.0" });
    expect(readJson(s, MARKETPLACE).plugins).toMatchObject([{ name: "kit", source: "./" }]);
    expect(s.run(["lint", "--strict"]).code).toBe(0);
  });

  test("check counts a copy as its source's, and fails on stale output", () => {
    const s = new Scratch({ "package.json": "{}", [`${DEMO}/SKILL.md`]: skillText("demo") });
    const check = () => s.run(["check", "--cheap", "--strict", "--json"]);
    published(s, "--site", "site");
    expect(check()).toMatchObject({ code: 0, json: { skills: [{ path: DEMO }] } });
    append(s, `${DEMO}/SKILL.md`, "Sift it.\n");
    expect(check()).toMatchObject({ code: 1, stdout: expect.stringContaining("publish-stale") });
    published(s.write({ "packages/skills/old/SKILL.md": skillText("old") })).remove("packages/skills/old");
    expect(check()).toMatchObject({ code: 1, stdout: expect.stringContaining("its source is gone") });
    published(s).remove("gemini-extension.json");
    expect(check()).toMatchObject({ code: 1, stdout: expect.stringContaining("gemini-extension.json") });
  });

  test("--check writes nothing, and fails until the output is current", () => {
    const s = workspace();
    const before = snapshot(s);
    expect(s.run(["publish", "--check"]).code).toBe(1);
    expect(snapshot(s)).toEqual(before);
    expect(published(s).run(["publish", "--check"]).code).toBe(0);
    s.write({ [`${DEMO}/src/main.ts`]: 'console.log("two");' });
    expect(s.run(["publish", "--check"])).toMatchObject({ code: 1, stdout: expect.stringContaining("main.mjs") });
  });

  test("takes back a file and a skill whose source is gone, and leaves a hand-written skill", () => {
    const others = { "packages/skills/old/SKILL.md": skillText("old"), "skills/mine/SKILL.md": skillText("mine") };
    const s = published(workspace(undefined, { "assets/a.txt": "a" }, others));
    s.remove("packages/skills/old");
    s.remove(`${DEMO}/assets`);
    expect(s.run(["publish", "--check"]).stdout).toContain("skills/old  its source is gone");
    expect(published(s).list("skills")).toEqual([
      ".demo.published.json",
      "demo/SKILL.md",
      "demo/scripts/main.mjs",
      "mine/SKILL.md",
    ]);
    expect(s.exists("skills/old")).toBe(false);
  });

  test("removes nothing where only the output is there", () => {
    const s = published();
    s.remove("packages");
    expect(published(s).exists("skills/demo/SKILL.md")).toBe(true);
  });

  test("takes the skills that build takes", () => {
    const linked = { "vendor/far/SKILL.md": skillText("far"), "packages/skills/far": { link: "../../vendor/far" } };
    const s = workspace(undefined, {}, { ...linked, "packages/skills/.draft/SKILL.md": skillText("draft") });
    expect(s.run(["publish", "--json"]).json.skills.map(({ name }) => name)).toEqual(["demo", "far"]);
  });

  test("takes over the output of build --out skills", () => {
    const s = workspace();
    s.run(["build", "--out", "skills", "--no-pack"]);
    append(s, `${DEMO}/SKILL.md`, "Sift it.\n");
    expect(published(s).read("skills/demo/SKILL.md")).toContain("Sift it.");
    expect(s.exists("skills/.demo.skillz.json")).toBe(false);
  });

  test("writes nothing where one skill does not build", () => {
    const s = workspace(undefined, {}, { "packages/skills/bad/SKILL.md": "No frontmatter." });
    const before = snapshot(s);
    expect(s.run(["publish", "--site", "site"]).code).toBe(1);
    expect(snapshot(s)).toEqual(before);
  });

  test("writes nothing where a manifest's place is taken", () => {
    const s = workspace(undefined, {}, { "gemini-extension.json/notes.txt": "mine" });
    const before = snapshot(s);
    expect(s.run(["publish", "--site", "../site"]).code).toBe(1);
    expect(snapshot(s)).toEqual(before);
    expect(s.exists("../site")).toBe(false);
  });
});

describe("work done by hand in skills/", () => {
  test.each([
    ["an edit", "skills/demo/SKILL.md", undefined],
    ["an added file", "skills/demo/notes/mine.md", undefined],
    ["an edit to a skill whose source is gone", "skills/demo/SKILL.md", DEMO],
    ["a skill that was never published", "skills/demo/SKILL.md", "skills/.demo.published.json"],
  ])("%s is refused, or saved under --force", (_, path, removed) => {
    const s = published().write({ [path]: "mine" });
    if (removed) s.remove(removed);
    const before = snapshot(s);
    expect(s.run(["publish", "--version", "2.0.0"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--force"),
    });
    expect(snapshot(s)).toEqual(before);
    expect(savedText(s, s.run(["publish", "--force", "--json"]).json, path)).toBe("mine");
    expect(s.exists(path) && s.read(path)).not.toBe("mine");
  });

  test("what running a skill leaves is no edit", () => {
    const s = published().write({ "skills/demo/scripts/__pycache__/a.pyc": "", "skills/demo/.DS_Store": "" });
    expect(s.run(["publish", "--check"]).code).toBe(0);
  });
});

describe("a teammate's clone", () => {
  const FILES = { "references/a.md": "One.\nTwo.\n", "assets/tool": { executable: "tool\n" } };
  const MAIN = 'import text from "../references/a.md";\nconsole.log(text, `a\nb`);\n';
  const cloneOf = (s, ...settings) => {
    const clone = new Scratch();
    git(clone, "clone", ...settings, s.dir, ".");
    return clone;
  };

  test.each(["false", "true"])("with autocrlf=%s is current, and can publish a change", (autocrlf) => {
    const clone = cloneOf(commit(published(workspace(MAIN, FILES))), "-c", `core.autocrlf=${autocrlf}`);
    expect(clone.read("skills/demo/SKILL.md").includes("\r\n")).toBe(autocrlf === "true");
    expect(clone.run(["publish", "--check"])).toMatchObject({ code: 0, stderr: "" });
    expect(git(published(clone), "status", "--porcelain")).toBe("");
    append(clone, `${DEMO}/SKILL.md`, "Sift it.\n");
    expect(published(clone).read("skills/demo/SKILL.md")).toContain("Sift it.");
  });

  test.skipIf(process.platform === "win32")("a lost executable bit is stale and no edit, except on the bundle", () => {
    const s = published(workspace(MAIN, FILES));
    chmodSync(s.path("skills/demo/scripts/main.mjs"), 0o644);
    expect(s.run(["publish", "--check"]).code).toBe(0);
    chmodSync(s.path("skills/demo/assets/tool"), 0o644);
    expect(s.run(["publish", "--check"]).code).toBe(1);
    expect(published(s).isExecutable("skills/demo/assets/tool")).toBe(true);
  });

  test("two branches that publish changes to neighbouring files merge, and are current", () => {
    const s = commit(published(workspace(undefined, FILES)));
    git(s, "switch", "-c", "other");
    commit(published(append(s, `${DEMO}/references/a.md`, "Three.\n")));
    git(s, "switch", "main");
    commit(published(append(s, `${DEMO}/src/main.ts`, "console.log(2);\n")));
    git(s, "merge", "other", "--no-edit");
    expect(s.run(["publish", "--check"]).code).toBe(0);
  });

  test("a record with conflict markers is written anew", () => {
    const s = published();
    const record = s.read("skills/.demo.published.json");
    s.write({ "skills/.demo.published.json": `<<<<<<< HEAD\n${record}` });
    expect(published(s).read("skills/.demo.published.json")).toBe(record);
  });
});

describe("manifests", () => {
  test("are all that a repository of plain skills gets", () => {
    const s = plain();
    expect(s.run(["publish"], { cwd: "skills/socks" }).code).toBe(0);
    expect(s.list()).toEqual([MARKETPLACE, ...MANIFESTS, "skills/socks/SKILL.md"]);
  });

  test("keep the author's keys, order, indentation and line ends", () => {
    const own = '{\r\n\t"license": "MIT",\r\n\t"name": "kit",\r\n\t"keywords": ["a",   "b"]\r\n}';
    const market = '{"name": "ours", "owner": {"name": "Us"}, "plugins": [{"name": "x", "source": "./x"}]}\n';
    const s = published(plain({ ".claude-plugin/plugin.json": own, [MARKETPLACE]: market }), "--version", "2.0.0");
    expect(s.read(".claude-plugin/plugin.json")).toBe(own.replace('"b"]', '"b"],\r\n\t"version": "2.0.0"'));
    expect(s.read(MARKETPLACE)).toStartWith(market.slice(0, -3));
    expect(readJson(s, MARKETPLACE).plugins[1]).toMatchObject({ name: "kit", source: "./" });
    expect(s.run(["publish"]).stdout).toContain("claude plugin install kit@ours");
  });

  test.each([
    ["gemini-extension.json", { name: "work", version: "1.10.0" }],
    ["package.json", { name: "@team/work", version: "1.10.0" }],
    [".codex-plugin/plugin.json", { name: "work", version: "1.10.0" }],
    [MARKETPLACE, { name: "m", owner: { name: "a" }, plugins: [{ name: "work", source: "./", version: "1.10.0" }] }],
  ])("follow a version that was raised in %s", (path, json) => {
    const s = published(published(plain(), "--version", "1.9.0").write({ [path]: JSON.stringify(json) }));
    for (const manifest of MANIFESTS) expect(readJson(s, manifest).version).toBe("1.10.0");
  });

  test("take neither name nor version from another program's files", () => {
    const foreign = '{"id": "panel", "name": "Panel", "version": "9.0.0"}';
    const s = plain({ "plugin.json": foreign, "package.json": '{"name": "app", "version": "7.0.0"}' });
    expect(warningsOf(s, "--name", "kit")).toEqual(["foreign-manifest"]);
    expect(readJson(s, "gemini-extension.json")).toMatchObject({ name: "kit", version: "1.0.0" });
    expect(s.read("plugin.json")).toBe(foreign);
  });

  test("avoid the names that Claude Code reserves", () => {
    const s = published(plain({ "package.json": '{"name": "claude-code-socks"}' }));
    expect(readJson(s, "plugin.json").name).toBe("socks");
    expect(readJson(published(plain(), "--name", "agent-skills"), MARKETPLACE).name).not.toBe("agent-skills");
  });

  test.each([
    [{ "gemini-extension.json": '{\n  "name": "a",\n}' }, [], "gemini-extension.json:2:14"],
    [{ "gemini-extension.json": '{"name": "a"}', "plugin.json": '{"name": "b"}' }, [], "--name"],
    [{ [MARKETPLACE]: '{"plugins": {}}' }, [], "not a list"],
    [{ [MARKETPLACE]: '{"plugins": [{"name": "a", "source": "./", "strict": false, "skills": []}]}' }, [], "strict"],
    [{}, ["--name", "claude-kit"], "Anthropic"],
    [{}, ["--version", "v2"], "1.2.0"],
    [{}, ["--name", "My Kit"], "my-kit"],
    [{}, ["--site", "skills/socks"], "--site"],
  ])("bad input %# names its cause, and changes nothing", (files, args, cause) => {
    const s = plain(files);
    const before = snapshot(s);
    expect(s.run(["publish", ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
    expect(snapshot(s)).toEqual(before);
  });
});

describe("warnings", () => {
  test("content changed under a committed version, until the version is raised", () => {
    const s = commit(published(plain()));
    expect(warningsOf(s)).toEqual([]);
    commit(append(s, "skills/socks/SKILL.md", "Sift it.\n"));
    expect(warningsOf(s)).toEqual(["same-version"]);
    expect(warningsOf(s, "--version", "1.0.1")).toEqual([]);
    expect(warningsOf(append(s, "skills/socks/SKILL.md", "Twice.\n"))).toEqual([]);
    expect(warningsOf(commit(s))).toEqual([]);
  });

  test("content changed in a workspace outside Git", () => {
    const s = published();
    expect(warningsOf(append(s, `${DEMO}/SKILL.md`, "Sift it.\n"))).toEqual(["same-version"]);
  });

  test("--check sees a change that is not published yet", () => {
    const s = commit(published());
    expect(warningsOf(append(s, `${DEMO}/SKILL.md`, "Sift it.\n"), "--check")).toEqual(["same-version"]);
  });

  test.each([true, false])("a published file is ignored (in Git: %p)", (isInGit) => {
    const s = workspace(undefined, {}, { ".gitignore": "*.mjs\r\n" });
    if (isInGit) git(s, "init");
    expect(s.run(["publish"]).stderr).toContain("Git ignores skills/demo/scripts/main.mjs,");
  });

  test("Codex would cut a long skill, until plugin.json has no $schema", () => {
    const s = append(plain(), "skills/socks/SKILL.md", `${"Sift it. ".repeat(900)}\n`);
    expect(warningsOf(s)).toEqual(["codex-cuts"]);
    expect(warningsOf(s.write({ "plugin.json": '{"name": "work", "version": "1.0.0"}' }))).toEqual([]);
  });

  test("the author's own list leaves a skill out", () => {
    const plugins = [{ name: "kit", source: "./", skills: ["./skills/socks"] }];
    const market = JSON.stringify({ name: "m", owner: { name: "a" }, plugins });
    const s = plain({ [MARKETPLACE]: market, "skills/scarf/SKILL.md": skillText("scarf") });
    expect(s.run(["publish", "--name", "kit"]).stderr).toContain("leaves out scarf.");
  });

  test("a secret ships, and the site has a name that cannot be fetched", () => {
    const config = { ".skillkitrc.json": '{"build": {"include": [".env"]}}' };
    const s = workspace(undefined, { ".env": "A=1", "assets/c#.txt": "" }, config);
    expect(warningsOf(s, "--site", "site")).toEqual(["secret", "site"]);
  });

  test("a skill lies where no plugin would load it", () => {
    const s = plain({ "skills/wool/scarf/SKILL.md": skillText("scarf"), ".claude/skills/x/SKILL.md": skillText("x") });
    expect(s.run(["publish"]).stderr).toContain("skills/: skills/wool/scarf.");
  });
});

test("a repository that is itself a skill is told what to move", () => {
  const { code, stderr } = new Scratch({ "SKILL.md": skillText("socks") }).run(["publish"]);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining("move SKILL.md and its files") });
});

test("the install commands name the origin, without its credentials", () => {
  const s = commit(plain());
  git(s, "remote", "add", "origin", `https://me:${"pass" + "word"}@git.example.com/team/kit`);
  expect(s.run(["publish"]).stdout).toContain("npx skills add https://git.example.com/team/kit.git\n");
});

describe("--site", () => {
  const withSite = (env = {}) => {
    const s = workspace(undefined, {}, under("skills/mine", { "SKILL.md": skillText("mine"), ".env": "A=1" }));
    expect(s.run(["publish", "--site", "site"], { env }).code).toBe(0);
    return s;
  };

  test("has each skill as an archive with its digest, and as loose files", () => {
    const s = withSite();
    const { skills } = readJson(s, `${SITE}/index.json`);
    expect(skills.map(({ files }) => files)).toEqual([["SKILL.md", "scripts/main.mjs"], ["SKILL.md"]]);
    for (const { name, url, digest, files } of skills) {
      expect(digest).toBe(`sha256:${sha256(s.bytes(`${SITE}/${url}`))}`);
      const loose = files.map((path) => [path, new Uint8Array(s.bytes(`${SITE}/${name}/${path}`))]);
      expect(unzipSync(s.bytes(`${SITE}/${url}`))).toEqual(Object.fromEntries(loose));
    }
  });

  test("is the same in another folder and time zone", () => {
    expect(snapshot(withSite({ TZ: "Asia/Tokyo" }), "site")).toEqual(snapshot(withSite({ TZ: "UTC" }), "site"));
  });

  test("drops a removed skill, and keeps the site's other files", () => {
    const s = withSite().write({ [`${SITE}/.htaccess`]: "mine" });
    s.remove("skills/mine");
    expect(s.run(["publish", "--check", "--site", "site"]).code).toBe(1);
    const left = published(s, "--site", "site").list(SITE);
    expect(left).toEqual([".htaccess", "demo.zip", "demo/SKILL.md", "demo/scripts/main.mjs", "index.json"]);
  });

  test("refuses an index that skillz did not write", () => {
    const s = plain({ [`${SITE}/index.json`]: "mine" });
    expect(s.run(["publish", "--site", "site"]).code).toBe(1);
    expect(s.read(`${SITE}/index.json`)).toBe("mine");
  });
});
