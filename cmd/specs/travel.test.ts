import { describe, expect, test } from "bun:test";
import { Scratch, skillText } from "./harness.ts";

const PLUGIN = { ".claude-plugin/plugin.json": '{"name":"kitchen"}' };
const OURS = /^(?:ref-|symlink-|file-|name-duplicate|description-similar)/;

function repository(tree) {
  const scratch = new Scratch(tree);
  scratch.exec("git", ["init", "-q"]);
  return scratch;
}
const diagnosticsOf = ({ json }) =>
  json.skills.flatMap(({ diagnostics }) => diagnostics).filter(({ rule }) => OURS.test(rule));
const lint = (scratch, word = ".") => diagnosticsOf(scratch.run(["lint", word, "--json"]));
const levels = (diagnostics) => diagnostics.map(({ rule, severity }) => `${rule} ${severity}`);
const other = (name) =>
  skillText(name).replace(/Converts the units[^.]*/, "Plans a week of dinners for a large family");
const siblings = (folder, body) => ({
  [`${folder}/one/SKILL.md`]: skillText("one", body),
  [`${folder}/two/SKILL.md`]: other("two"),
});

describe("a reference that leaves the skill", () => {
  const BOTH = "See [two](../two/SKILL.md) and [three](../three/SKILL.md).\n";

  test.each([
    ["in a plugin", { ...PLUGIN, ...siblings("skills", BOTH) }, ["ref-missing error"]],
    ["in a project", siblings(".claude/skills", BOTH), ["ref-missing error"]],
    ["in a plain repository", siblings("skills", BOTH), ["ref-depth info", "ref-missing error"]],
    [
      "in a workspace",
      { "package.json": "{}", ...siblings("packages/skills", BOTH) },
      ["ref-depth error", "ref-missing error"],
    ],
    [
      "in a marketplace's plugin that has no manifest",
      {
        ".claude-plugin/marketplace.json": '{"name":"m","owner":{"name":"o"},"plugins":[{"name":"p","source":"./p"}]}',
        ...siblings("p/skills", BOTH),
      },
      ["ref-missing error"],
    ],
  ])("to a sibling that exists and one that does not, %s", (_, tree, expected) => {
    expect(levels(lint(repository(tree)))).toEqual(expected);
  });

  test("is still found missing with ref-depth off", () => {
    const config = { ".skillkitrc.json": '{"lint":{"rules":{"ref-depth":"off"}}}' };
    expect(levels(lint(repository({ ...config, ...siblings("skills", BOTH) })))).toEqual(["ref-missing error"]);
  });

  test("may lead to a project's files, but not out of a plugin", () => {
    const body = "Follow [the rules](../../../rules.md).\n";
    expect(
      lint(repository({ "rules.md": "Be kind.\n", ".agents/skills/one/SKILL.md": skillText("one", body) })),
    ).toEqual([]);
    const plugin = { "p/.claude-plugin/plugin.json": '{"name":"p"}', "p/skills/one/SKILL.md": skillText("one", body) };
    expect(lint(repository({ "rules.md": "Be kind.\n", ...plugin }))[0].message).toContain("leaves the plugin");
  });

  test("may lead from a nested skill into the outer one, and back into its own folder", () => {
    const scratch = repository({
      "outer/SKILL.md": other("outer"),
      "outer/units.md": "Grams.\n",
      "outer/inner/SKILL.md": skillText("inner", "See [units](../units.md) and [this](../inner/SKILL.md).\n"),
    });
    expect(lint(scratch)).toEqual([]);
  });

  test("counts in a code span and in a reference file", () => {
    const scratch = new Scratch({
      "references/hygiene.md": "Wash your hands.\n",
      "skills/one/SKILL.md": skillText("one", "Follow the checklist in `../../references/hygiene.md`.\n"),
      "skills/one/references/more.md": "Then read `../../gone/SKILL.md`.\n\nImport `../lib/util.py` in your code.\n",
    });
    expect(lint(scratch).map(({ file, rule }) => `${file} ${rule}`)).toEqual([
      "SKILL.md ref-depth",
      "references/more.md ref-missing",
    ]);
  });

  test("with one step up too few gets the right path", () => {
    const scratch = repository({
      ...PLUGIN,
      "docs/a.md": "A.\n",
      "skills/one/SKILL.md": skillText("one", "See [a](../docs/a.md).\n"),
    });
    expect(lint(scratch)[0].hint).toBe("Did you mean ../../docs/a.md?");
  });

  test("is named by build, pack and install, which take the skill alone", () => {
    const scratch = repository({ ...PLUGIN, ...siblings("skills", "See [two](../two/SKILL.md).\n") });
    for (const command of ["build", "pack"]) {
      const result = scratch.run([command, "skills/one", "--out", "out", "--json"]);
      expect(result.code).toBe(0);
      expect(levels(diagnosticsOf(result))).toEqual(["ref-depth warn"]);
    }
    expect(scratch.run(["install", "skills/one", "--host", "codex"]).output).toMatch(/warn.*installed alone/);
  });
});

test("a path that names a sibling skill in its sentence is that skill's", () => {
  const tree = siblings("skills", "Ask `two` first, and read `references/plan.md` there.\n");
  expect(levels(lint(repository(tree)))).toEqual(["ref-missing warn"]);
  expect(lint(repository({ ...tree, "skills/two/references/plan.md": "Plan.\n" }))).toEqual([]);
});

test.each([
  ["skills", "tests/test_scale.py", ["ref-not-shipped info"]],
  ["skills", "tests/cups.json", ["ref-not-shipped warn"]],
  [".claude/skills", "tests/cups.json", []],
])("in %s, a link to %s", (folder, path, expected) => {
  const tree = {
    [`${folder}/one/SKILL.md`]: skillText("one", `Use [this](${path}).\n`),
    [`${folder}/one/${path}`]: "1\n",
  };
  expect(levels(lint(repository(tree)))).toEqual(expected);
});

describe("a symbolic link", () => {
  const linked = (target, more = {}) => ({
    "skills/one/SKILL.md": skillText("one"),
    "skills/one/references/style.md": { link: `../../../${target}` },
    [target]: "Be brief.\n",
    ...more,
  });
  const built = (scratch) => scratch.run(["build", "skills/one", "--out", "out", "--json"]).json.skills[0];

  test("within the repository is copied in", () => {
    const scratch = repository(linked("shared/style.md"));
    expect(built(scratch).diagnostics.filter(({ rule }) => OURS.test(rule))).toEqual([]);
    expect(scratch.read("out/one/references/style.md")).toBe("Be brief.\n");
  });

  test("within a plugin needs no repository", () => {
    expect(lint(new Scratch(linked("shared/style.md", PLUGIN)))).toEqual([]);
  });

  test("out of the repository is an error", () => {
    const scratch = new Scratch(linked("shared/style.md"));
    scratch.exec("git", ["init", "-q", "skills"]);
    expect(lint(scratch)[0].message).toContain("leaves the repository");
  });

  test("in a home folder that is kept in Git is an error", () => {
    const scratch = repository(linked("shared/style.md"));
    const env = { HOME: scratch.path(), USERPROFILE: scratch.path() };
    expect(levels(diagnosticsOf(scratch.run(["lint", "skills/one", "--json"], { env })))).toEqual([
      "symlink-outside error",
    ]);
  });

  test.each([".env", ".git/description", "notes/mine.md"])("to %s never ships", (target) => {
    const scratch = repository(linked(target, { ".gitignore": "notes/\n" }));
    expect(built(scratch).leftOut).toEqual([{ path: "references/style.md", reason: "private" }]);
  });

  test("to a folder ships without what Git ignores in it", () => {
    const scratch = repository({
      ".gitignore": "mine.md\n",
      "shared/mine.md": "Mine.\n",
      "shared/style.md": "Be brief.\n",
      "skills/one/SKILL.md": skillText("one"),
      "skills/one/references": { link: "../../shared" },
    });
    expect(built(scratch).files).toEqual(["SKILL.md", "references/style.md"]);
  });
});

describe("two skills of one name", () => {
  const twins = (a, b) => ({
    [`${a}/garden/SKILL.md`]: skillText("garden"),
    [`${b}/garden/SKILL.md`]: skillText("garden"),
  });

  test.each([
    ["examples/cli/data", "examples/web/data", []],
    [".claude/skills", ".agents/skills", []],
    ["skills/claude", "skills/codex", []],
    ["a/skills", "b/skills", []],
    ["skills/indoor", "skills/outdoor", ["name-duplicate warn"]],
    [".agents/skills/indoor", ".agents/skills/outdoor", ["name-duplicate error"]],
  ])("in %s and %s", (a, b, expected) => {
    expect(levels(lint(repository(twins(a, b))))).toEqual(expected);
  });

  test("in two plugins that pick from one folder", () => {
    const plugins = ["a", "b"].map((name) => ({
      name,
      source: "./",
      strict: false,
      skills: [`./skills/${name}/garden`],
    }));
    const marketplace = JSON.stringify({ name: "m", owner: { name: "o" }, plugins });
    expect(
      lint(repository({ ".claude-plugin/marketplace.json": marketplace, ...twins("skills/a", "skills/b") })),
    ).toEqual([]);
  });
});

test("a needed file that .gitignore keeps out is reported until it is added", () => {
  const scratch = repository({
    ".gitignore": "*.csv\n",
    "skills/one/SKILL.md": skillText("one", "Look it up in `assets/units.csv`.\n"),
    "skills/one/assets/units.csv": "g,1\n",
  });
  expect(lint(scratch)[0].message).toContain(".gitignore keeps assets/units.csv out");
  scratch.exec("git", ["add", "--force", "skills/one/assets/units.csv"]);
  expect(lint(scratch)).toEqual([]);
});

test("a skill that is ignored as a whole has no such finding", () => {
  const skill = {
    "skills/one/SKILL.md": skillText("one", "Read `assets/units.csv`.\n"),
    "skills/one/assets/units.csv": "g,1\n",
  };
  expect(lint(repository({ ".gitignore": "skills/\n", ...skill }))).toEqual([]);
});

test("an empty submodule is one finding, which names the cause", () => {
  const scratch = repository({
    ".gitmodules": '[submodule "tables"]\r\n\tpath = skills/one/tables\r\n',
    "skills/one/SKILL.md": skillText("one", "See [a](tables/a.md) and [b](tables/b.md).\n"),
    "skills/one/tables/a.md": "A.\n",
  });
  scratch.remove("skills/one/tables/a.md");
  expect(lint(scratch)).toMatchObject([{ severity: "error", message: expect.stringContaining("Git submodule") }]);
});

test("each name that Windows forbids is reported", () => {
  const scratch = new Scratch({
    "demo/SKILL.md": skillText("demo"),
    "demo/step:2.md": "Knead.\n",
    "demo/aux.md": "Rest.\n",
  });
  expect(lint(scratch).map(({ file, rule }) => `${file} ${rule}`)).toEqual(["aux.md file-name", "step:2.md file-name"]);
});

test("build and pack say when Claude.ai would refuse the zip", () => {
  const scratch = new Scratch({
    "demo/SKILL.md": skillText("demo", "Weigh.\n", "version: 1.0.0\n"),
    "fine/SKILL.md": skillText("fine"),
  });
  for (const command of ["build", "pack"]) {
    expect(scratch.run([command, "demo", "--out", "out"]).stdout).toMatch(
      /Claude\.ai would refuse this zip: .*version/,
    );
    expect(scratch.run([command, "fine", "--out", "out"]).stdout).not.toContain("Claude.ai");
  }
});
