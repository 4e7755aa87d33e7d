import { expect, test } from "bun:test";
import { Scratch, skillText } from "../../cmd/specs/harness.ts";
import { relativePosix } from "../core/paths.ts";
import { findTargets } from "./targets.ts";

const skillsAt = (...folders) =>
  Object.fromEntries(folders.map((folder) => [`${folder}/SKILL.md`, skillText(folder.split("/").at(-1))]));

function find(tree, words = [], options = {}) {
  const { dir } = new Scratch(tree);
  const { targets, skipped } = findTargets(words, dir, options);
  return {
    targets: targets.map(({ path }) => relativePosix(dir, path)),
    skipped: Object.fromEntries(skipped.map(({ path, reason }) => [relativePosix(dir, path), reason])),
  };
}

const WORKSPACE = {
  "package.json": "{}",
  ...skillsAt("packages/skills/a", "packages/skills/a/dist/a", "skills/b", ".agents/skills/theirs"),
  ".agents/skills/.theirs.skillz.json": "{}",
  "packages/skills/lost/src/main.ts": "",
};

test.each([[[]], [["."]]])("in a workspace, %j means every skill below it but what skillz wrote", (words) => {
  expect(find(WORKSPACE, words)).toEqual({
    targets: ["packages/skills/a", "packages/skills/lost", "skills/b"],
    skipped: { ".agents/skills/theirs": "copy" },
  });
});

test("packagesOnly keeps to packages/skills where nothing is named, and counts the rest", () => {
  expect(find(WORKSPACE, [], { packagesOnly: true })).toEqual({
    targets: ["packages/skills/a", "packages/skills/lost"],
    skipped: { "skills/b": "outside" },
  });
  expect(find(WORKSPACE, ["."], { packagesOnly: true }).targets).toContain("skills/b");
});

test("a workspace's skills are known by name, even one that has lost its SKILL.md", () => {
  expect(find(WORKSPACE, ["lost", "a"]).targets).toEqual(["packages/skills/lost", "packages/skills/a"]);
});

test.each([
  "tests/fixtures/x",
  "src/__fixtures__/x",
  "pkg/testdata/a/x",
  "evals/cases/x",
  "plugins/test/fixtures/x",
  "test/skills/x",
  "skills/fixtures/x",
])("%s is a fixture, unless it or its folder is named", (folder) => {
  const tree = skillsAt("skills/real", folder);
  expect(find(tree)).toEqual({ targets: ["skills/real"], skipped: { [folder]: "fixture" } });
  expect(find(tree, [".", folder])).toEqual({ targets: ["skills/real", folder], skipped: {} });
  expect(find(tree, [`${folder}/..`]).targets).toEqual([folder]);
});

test.each([
  "test",
  "skills/fixtures",
  "skills/testing/x",
  "skills/evals/x",
  ".claude/skills/dev/test/x",
  "latest/x",
  "evals/judge",
  "plugins/test/skills/d",
])("%s is no fixture", (folder) => expect(find(skillsAt(folder)).targets).toEqual([folder]));

test("a plugin's manifest outranks the name of its own folder, and of no folder above it", () => {
  const plugins = ["evals", "tests/some-plugin"];
  const manifests = Object.fromEntries(plugins.map((folder) => [`${folder}/.claude-plugin/plugin.json`, "{}"]));
  const tree = { ...manifests, ...skillsAt(...plugins.map((folder) => `${folder}/skills/c`)) };
  expect(find(tree).targets).toEqual(["evals/skills/c"]);
});

test("a tool's environment is not searched", () => {
  const tree = { "env/pyvenv.cfg": "", ...skillsAt("a", "env/lib/typer/.agents/skills/typer", ".tox/py/b") };
  expect(find(tree).targets).toEqual(["a"]);
});

test("a folder of nothing but fixtures says so", () => {
  expect(() => find(skillsAt("tests/x"))).toThrow(
    expect.objectContaining({ hint: expect.objectContaining({ en: expect.stringContaining("tests/x") }) }),
  );
});

test("a skill inside another is a target only with `nested`, and only if it ships", () => {
  const tree = {
    ...skillsAt("a", "a/inner", "a/drafts/next", "a/examples/shown"),
    ".skillkitrc.json": '{"build":{"exclude":["drafts"]}}',
  };
  expect(find(tree)).toEqual({ targets: ["a"], skipped: { "a/drafts/next": "nested", "a/inner": "nested" } });
  expect(find(tree, [], { nested: true })).toEqual({
    targets: ["a", "a/inner"],
    skipped: { "a/drafts/next": "nested" },
  });
});

test("a skill with an alias is met once, under its own name", () => {
  expect(find({ ...skillsAt("z/deep/a"), alias: { link: "z/deep/a" } }).targets).toEqual(["z/deep/a"]);
});

test("an installed copy gives way to its source, whose folder may have another name", () => {
  const installed = { ...skillsAt(".agents/skills/soup"), ".agents/skills/.soup.skillz.json": "{}" };
  expect(find(installed).targets).toEqual([".agents/skills/soup"]);
  expect(find({ ...installed, "draft/SKILL.md": skillText("soup") })).toEqual({
    targets: ["draft"],
    skipped: { ".agents/skills/soup": "copy" },
  });
});
