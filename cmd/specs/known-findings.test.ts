import { describe, expect, test } from "bun:test";
import { renameSync } from "node:fs";
import { Scratch, skillText } from "./harness.ts";

const FILE = "skillz.accepted.json";
const DEAD = "See [a](a.md).\n";
const skill = (name, body = DEAD) => ({ [`skills/${name}/SKILL.md`]: skillText(name, body) });
const described = (description) => ({ "skills/a/SKILL.md": `---\nname: a\ndescription: ${description}\n---\nStir.\n` });
const levels = (rules) => ({ ".skillkitrc.json": JSON.stringify({ lint: { rules } }) });

const git = (scratch, ...args) => scratch.exec("git", ["-c", "user.name=a", "-c", "user.email=a@b.test", ...args]);
function commit(scratch) {
  git(scratch, "add", "-A");
  git(scratch, "commit", "-m", "a");
  return scratch;
}
function repository(tree) {
  const scratch = new Scratch(tree);
  git(scratch, "init", "-b", "main");
  return commit(scratch);
}
function accepted(tree, command = "lint") {
  const scratch = new Scratch(tree);
  expect(scratch.run([command, "--accept"]).code).toBe(0);
  return scratch;
}
const json = (scratch, args, options) => JSON.parse(scratch.run([...args, "--json"], options).stdout);
/** The errors and warnings that count. */
const places = ({ skills }) =>
  skills.flatMap(({ name, diagnostics }) =>
    diagnostics.filter(({ severity }) => severity !== "info").map(({ rule, line }) => `${name}:${line} ${rule}`),
  );

describe.each([
  ["--accept", accepted, []],
  ["--since", repository, ["--since", "HEAD"]],
])("%s", (_, start, flags) => {
  const counted = (scratch, ...more) => places(json(scratch, ["lint", ...flags, ...more]));

  test.each(["lint", "check"])("%s starts green, says how many it left out, and fails on a new mistake", (command) => {
    const scratch = start(skill("a"));
    const green = scratch.run([command, ...flags]);
    expect(green.code).toBe(0);
    expect(green.stdout).toMatch(/1 finding (accepted|not new)/);
    scratch.write(skill("a", `${DEAD}See [b](b.md).\n`));
    expect(scratch.run([command, ...flags]).code).toBe(1);
    expect(places(json(scratch, [command, ...flags]))).toEqual(["a:6 ref-missing"]);
  });

  test("a finding is the same on another line, among other words, with CRLF and in Chinese", () => {
    const scratch = start(skill("a"));
    scratch.write({ "skills/a/SKILL.md": skillText("a", "Sift.\n\nThen read [a](a.md).\n").replaceAll("\n", "\r\n") });
    expect(counted(scratch, "--locale", "zh-CN")).toEqual([]);
  });

  test("a finding is the same with another count in its message", () => {
    const scratch = start(described(`Use when ${"a cook asks. ".repeat(90)}`));
    scratch.write(described(`Use when ${"a baker asks. ".repeat(95)}`));
    expect(counted(scratch)).toEqual([]);
  });

  test("a second identical mistake is new, and is the one that is shown", () => {
    const scratch = start(skill("a")).write(skill("a", `First [a](a.md).\n\n${DEAD}`));
    expect(counted(scratch)).toEqual(["a:5 ref-missing"]);
  });

  test("one mistake in place of another is new", () => {
    expect(counted(start(skill("a", "[a](1.md)\n")).write(skill("a", "[a](2.md)\n")))).toEqual(["a:5 ref-missing"]);
  });

  test("an info that has become a warning is new", () => {
    const body = (tokens) => skill("a", `${"Stir it ".repeat(tokens / 2)}\n`);
    expect(counted(start(body(6000)).write(body(9000)))).toEqual(["a:1 body-tokens"]);
  });

  test("deleting a linked file is caught, though SKILL.md is untouched", () => {
    const scratch = start({ ...skill("a"), "skills/a/a.md": "Sift.\n" });
    scratch.remove("skills/a/a.md");
    expect(counted(scratch)).toEqual(["a:5 ref-missing"]);
  });

  test("follows a skill whose folder is renamed, but not a copy", () => {
    const scratch = start({ ...skill("a"), ...levels({ "description-similar": "off" }) });
    expect(counted(scratch.write(skill("copy")))).toEqual(["copy:5 ref-missing"]);
    scratch.remove("skills/copy");
    renameSync(scratch.path("skills/a"), scratch.path("skills/b"));
    expect(counted(scratch)).toEqual(["a:2 name-matches-dir"]);
    expect(counted(scratch.write(skill("b")))).toEqual([]);
  });

  test("covers a manifest, and a repository with no skill", () => {
    const manifest = (...skills) => ({ ".claude-plugin/plugin.json": JSON.stringify({ name: "ops", skills }) });
    const scratch = start(manifest("./gone"));
    expect(json(scratch, ["check", ...flags]).files).toEqual([]);
    scratch.write(manifest("./lost", "./gone"));
    expect(json(scratch, ["lint", ...flags]).files).toMatchObject([
      { path: ".claude-plugin/plugin.json", diagnostics: [{ message: expect.stringContaining("./lost") }] },
    ]);
  });

  test("check leaves out an old syntax error, but never a failing test", () => {
    const scratch = start(
      { ...skill("a"), "skills/a/scripts/x.mjs": "let = = 1;\n", "skills/a/SKILL.test.yaml": "test: exit 1\n" },
      "lint",
    );
    if (flags.length === 0) scratch.run(["check", "--accept"]);
    const [{ syntax, tests }] = json(scratch, ["check", ...flags]).skills;
    expect(syntax.outcome).toBe("pass");
    expect(tests.outcome).toBe("fail");
  });
});

describe("skillz.accepted.json", () => {
  test("lies at the repository's root, holds no path of the machine, and is found from anywhere", () => {
    const scratch = repository({ ...skill("b"), ...skill("a") });
    scratch.run(["lint", "--accept"], { cwd: "skills" });
    expect(scratch.read(FILE)).not.toContain(scratch.dir);
    expect(JSON.parse(scratch.read(FILE)).accepted.map(({ path }) => path)).toEqual(["skills/a", "skills/b"]);
    expect(scratch.run(["lint"], { cwd: "skills/a" }).code).toBe(0);
    expect(new Scratch().run(["lint", scratch.dir]).code).toBe(0);
  });

  test("accepting one skill keeps the entries of the others, and those that need its siblings", () => {
    const scratch = accepted({ ...skill("a"), ...skill("b"), "skills/c/SKILL.md": skillText("a") });
    const before = scratch.read(FILE);
    expect(before).toContain("name-duplicate");
    for (const name of ["a", "c"]) scratch.run(["lint", `skills/${name}`, "--accept"]);
    expect(scratch.read(FILE)).toBe(before);
  });

  test("is read with CRLF and a byte order mark", () => {
    const scratch = accepted(skill("a"));
    scratch.write({ [FILE]: `\uFEFF${scratch.read(FILE).replaceAll("\n", "\r\n")}` });
    expect(scratch.run(["lint"]).code).toBe(0);
  });

  test("a warning that has become an error is new", () => {
    const scratch = accepted({ ...skill("a"), ...levels({ "ref-missing": "warn" }) }).write(levels({}));
    expect(scratch.run(["lint"]).code).toBe(1);
  });

  test("a mended finding and a deleted skill are stale, fail nothing, and go with the next --accept", () => {
    const scratch = accepted({ ...skill("a"), ...skill("b"), ...levels({ "description-similar": "off" }) });
    scratch.write(skill("a", "Stir.\n")).remove("skills/b");
    const { code, stdout } = scratch.run(["lint", "--strict"]);
    expect(code).toBe(0);
    expect(stdout).toContain("2 accepted findings are stale");
    expect(json(scratch, ["lint", "skills/a"]).stale).toMatchObject([{ path: "skills/a", rule: "ref-missing" }]);
    scratch.run(["lint", "--accept"]);
    expect(JSON.parse(scratch.read(FILE)).accepted).toEqual([]);
  });

  test("Git merges what two branches accept for neighbouring skills", () => {
    const scratch = commit(repository({ ...skill("a"), ...skill("b") }));
    const acceptAndCommit = (tree) => {
      scratch.write(tree).run(["lint", "--accept"]);
      commit(scratch);
    };
    acceptAndCommit({});
    git(scratch, "checkout", "-b", "other");
    acceptAndCommit(skill("a", `${DEAD}[b](b.md)\n`));
    git(scratch, "checkout", "main");
    acceptAndCommit(skill("b", `${DEAD}[c](c.md)\n`));
    expect(git(scratch, "merge", "other").code).toBe(0);
    expect(scratch.run(["lint"]).code).toBe(0);
  });

  test.each([
    ['{\n<<<<<<< HEAD\n"version": 1\n=======\n>>>>>>> other\n}', /:2: A merge left conflict markers/],
    ['{"version": 2}', /A newer skillz wrote this file/],
    ['{"version": 1, "accepted": [\n{"path": 1}]}', /:2: This is not what --accept writes/],
    ["[".repeat(100_000), /not valid JSON/],
  ])("one that cannot be read is refused, and not replaced (%#)", (text, complaint) => {
    const scratch = new Scratch({ ...skill("a"), [FILE]: text });
    expect(scratch.run(["lint", "--accept"])).toMatchObject({ code: 2, stderr: expect.stringMatching(complaint) });
    expect(scratch.read(FILE)).toBe(text);
  });

  test("a build goes on past an accepted error, unless the output would be no skill", () => {
    const scratch = accepted({ ...skill("a"), "skills/b/SKILL.md": "---\nname: b\n---\nStir.\n" });
    expect(json(scratch, ["build", "--out", "out"]).skills.map(({ built }) => built)).toEqual([true, false]);
  });
});

describe("--since", () => {
  const since = (scratch) => places(json(scratch, ["lint", "--since", "HEAD"]));

  test("judges the old revision with today's configuration", () => {
    const scratch = repository({ ...skill("a"), ".skillkitrc.json": "not JSON" });
    expect(since(scratch.write(levels({ "ref-missing": "error" })))).toEqual([]);
  });

  test("works for a repository that is one skill, and for links", () => {
    const scratch = new Scratch({ "a/SKILL.md": skillText("b", DEAD), "a/gone": { link: "nowhere" } });
    for (const args of [["init"], ["add", "."], ["commit", "-m", "a"]]) git(scratch, "-C", "a", ...args);
    expect(json(scratch, ["lint", "a", "--since", "HEAD"]).summary).toMatchObject({ errors: 0, existing: 3 });
  });

  test("runs no filter or hook, and changes nothing in the repository", () => {
    const scratch = repository({ ...skill("a"), ".gitattributes": "* filter=mark\n" });
    git(scratch, "config", "filter.mark.smudge", `touch ${scratch.path("ran")}; cat`);
    scratch.write({ ".git/hooks/post-checkout": { executable: `#!/bin/sh\ntouch ${scratch.path("ran")}\n` } });
    const before = scratch.list();
    expect(since(scratch)).toEqual([]);
    expect(scratch.list()).toEqual(before);
  });

  test("names a bad revision, a shallow clone and a folder outside Git", () => {
    const scratch = commit(repository(skill("a")).write(skill("b")));
    git(scratch, "clone", "--depth=1", `file://${scratch.dir}`, "clone");
    const refusal = (text) => ({ code: 2, stderr: expect.stringContaining(text) });
    expect(scratch.run(["lint", "--since", "gone"])).toMatchObject(refusal('no commit "gone"'));
    expect(scratch.run(["check", "--since", "HEAD~1"], { cwd: "clone" })).toMatchObject(refusal("shallow clone"));
    expect(new Scratch(skill("a")).run(["lint", "--since", "HEAD"])).toMatchObject(refusal("not in a Git repository"));
    expect(scratch.run(["lint", "--since", "HEAD", "--accept"])).toMatchObject(refusal("exclude each other"));
  });
});
