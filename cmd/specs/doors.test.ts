// Every way into skillz finds the same skills and the same files in one awkward tree, but for named options.
import { describe, expect, test } from "bun:test";
import { randomBytes } from "node:crypto";
import { SkillRegistry, SkillRegistryConfiguration } from "../../lib/entries/chat.ts";
import { createAgentSkills, setWarnSink } from "../../lib/entries/index.ts";
import { Scratch, skillText } from "./harness.ts";
import { mcpClients } from "./mcp-client.ts";

const connect = mcpClients();
const armor = (word) => `-----${word} ${"private key".toUpperCase()}-----\n`;
const PRIVATE_KEY = `${armor("BEGIN")}${randomBytes(300).toString("base64")}\n${armor("END")}`;

const DEEP = "skills/a/b/c/d/e/f/g/deep";
const TREE = {
  "package.json": "{}",
  ".skillkitrc.json": '{"build": {"exclude": ["drafts"]}, "lint": {"hosts": ["claude-code"]}}',
  "packages/skills/member/SKILL.md": skillText("member"),

  "skills/soup/SKILL.md": skillText("soup"),
  "skills/soup/scripts/run.sh": { executable: "#!/bin/sh\n" },
  "skills/soup/references/units.md": "Grams.\n",
  "skills/soup/references/also.md": { link: "units.md" },
  "skills/soup/out/.gitkeep": "",
  "skills/soup/.env.example": "KEY=\n",
  "skills/soup/.env": "KEY=1\n",
  "skills/soup/settings": { link: ".env" },
  "skills/soup/.aws/credentials": "[default]\n",
  "skills/soup/id_rsa": PRIVATE_KEY,
  "skills/soup/drafts/private.md": "Not yet.\n",
  "skills/soup/evals/answers.json": "{}",
  "skills/soup/node_modules/x/SKILL.md": skillText("x"),
  "skills/soup/.DS_Store": "",
  "skills/alias": { link: "soup" },

  "skills/outer/SKILL.md": skillText("outer"),
  "skills/outer/inner/SKILL.md": skillText("inner"),
  "skills/test/SKILL.md": skillText("test"),
  "skills/testing/grouped/SKILL.md": skillText("grouped"),
  [`${DEEP}/SKILL.md`]: skillText("deep"),
  "../elsewhere/linked/SKILL.md": skillText("linked"),
  "skills/linked": { link: "../../elsewhere/linked" },
  "skills/circle": { link: ".." },
  "skills/lower/skill.md": skillText("lower"),
  "skills/mute/SKILL.md": "---\nname: mute\n---\nWeigh the flour.\n",
  "tests/fixtures/sample/SKILL.md": skillText("sample"),
};

const SKILLS = ["deep", "grouped", "linked", "lower", "member", "mute", "outer", "soup", "test"];
const SOUP_FILES = [".env.example", "out/.gitkeep", "references/also.md", "references/units.md", "scripts/run.sh"];
const ROOTS = ["packages/skills", "skills"];
const ROOT_FLAGS = ROOTS.flatMap((root) => ["--root", root]);

const names = (rows) => rows.map(({ name }) => name).sort();
const without = (...left) => SKILLS.filter((name) => !left.includes(name));
const besideEntry = (paths) => paths.filter((path) => path !== "SKILL.md").sort();

const scratch = new Scratch(TREE);
const json = (...args) => scratch.run([...args, "--json"]).json;

function library(options = {}, folder = scratch) {
  setWarnSink(() => {});
  return createAgentSkills({ roots: ROOTS, cwd: folder.dir, home: folder.home, ...options });
}

async function chat(folder = scratch) {
  const registry = new SkillRegistry(new SkillRegistryConfiguration(folder.path("skills")));
  await registry.initialize();
  return registry;
}

describe("the commands that take targets", () => {
  const FIXTURE = { path: "tests/fixtures/sample", reason: "fixture" };

  test.each(["lint", "hosts", "check", "check ."])(
    "%s finds every skill, and with `nested` the inner one",
    (command) => {
      const { skills, skipped } = json(...command.split(" "));
      expect(names(skills)).toEqual([...SKILLS, "inner"].sort());
      expect(skipped).toMatchObject([FIXTURE]);
    },
  );

  test.each(["build . --out ../built", "install . --dry-run", "store save ."])(
    "%s finds every skill, and counts the others",
    (command) => {
      const { skills, skipped } = json(...command.split(" "));
      expect(names(skills)).toEqual(SKILLS);
      expect(skipped).toMatchObject([{ path: "skills/outer/inner", reason: "nested" }, FIXTURE]);
    },
  );

  test("with `packagesOnly`, a bare build keeps to the workspace's packages", () => {
    const { skills, skipped } = json("build", "--out", "../packages");
    expect(names(skills)).toEqual(["member"]);
    expect(skipped).toContainEqual(expect.objectContaining({ path: "skills/soup", reason: "outside" }));
  });

  test("a fixture that is named is a target", () => {
    expect(names(json("lint", FIXTURE.path).skills)).toEqual(["sample"]);
  });
});

describe("the doors that take roots", () => {
  // They are for using skills, so each skips the one with no description, and says so.
  const USABLE = without("mute");

  test("list", () => {
    const { skills, skipped } = json("list", ...ROOT_FLAGS);
    expect(names(skills)).toEqual(USABLE);
    expect(skipped).toMatchObject([{ path: "skills/mute/SKILL.md", rule: "description-missing" }]);
  });

  test("catalog", () => {
    expect(names(json("catalog", ...ROOT_FLAGS).skills)).toEqual(USABLE);
  });

  test("show says why it has no such skill", () => {
    expect(json("show", "mute", ...ROOT_FLAGS).error.hint).toContain("no description");
  });

  test("MCP", async () => {
    const { call, log } = await connect(scratch, "2025-11-25", ROOT_FLAGS);
    expect(names((await call("list")).skills)).toEqual(USABLE);
    expect(log()).toContain("skills/mute/SKILL.md");
  });

  test("the library stops at its `maxDepth` of six, and says where", () => {
    expect(names(library({ maxDepth: Infinity }).listSkills())).toEqual(USABLE);
    expect(names(library().listSkills())).toEqual(without("mute", "deep"));
    expect(library().diagnostics()).toContainEqual(
      expect.objectContaining({ rule: "limit", path: scratch.path("skills/a/b/c/d/e/f") }),
    );
  });

  test("chat has one root, with a `maxDepth` of one", async () => {
    expect(names((await chat()).list())).toEqual(without("mute", "deep", "grouped", "member"));
  });
});

describe("the files of one skill", () => {
  test("build", () => {
    scratch.run(["build", "skills/soup", "--out", "../soup"]);
    expect(besideEntry(scratch.list("../soup/soup"))).toEqual(SOUP_FILES);
  });

  test("install", () => {
    scratch.run(["install", "skills/soup", "--global", "--host", "codex"]);
    expect(besideEntry(scratch.list("../home/.agents/skills/soup"))).toEqual(SOUP_FILES);
  });

  test("the store", async () => {
    scratch.run(["store", "save", "skills/soup"]);
    const { call } = await connect(scratch, "2025-11-25");
    const { files } = (await call("list")).skills.find(({ id }) => id === "soup");
    expect(besideEntry(files)).toEqual(SOUP_FILES);
  });

  test("show", () => {
    expect(json("show", "soup", ...ROOT_FLAGS).resources.map(({ rel }) => rel)).toEqual(SOUP_FILES);
    expect(json("show", "soup", "drafts/private.md", ...ROOT_FLAGS).error.code).toBe("not_found");
  });

  test("MCP", async () => {
    const { call } = await connect(scratch, "2025-11-25", ROOT_FLAGS);
    const { files } = (await call("list")).skills.find(({ id }) => id === "soup");
    expect(besideEntry(files)).toEqual(SOUP_FILES);
  });

  test("chat", async () => {
    const resources = await (await chat()).get("soup").listResources();
    const paths = resources.map(({ resource, fileName }) =>
      resource === "files" ? fileName : `${resource}/${fileName}`,
    );
    expect(paths.sort()).toEqual(SOUP_FILES);
  });

  test("the library's `resources` add the evals, and have no use for a placeholder", () => {
    const expected = [...SOUP_FILES.filter((path) => path !== "out/.gitkeep"), "evals/answers.json"].sort();
    const { resources } = library().loadSkill("soup");
    expect(resources.map(({ rel }) => rel)).toEqual(expected);
  });

  test.each(["drafts/private.md", "id_rsa", "settings", ".aws/credentials"])("the library withholds %s", (path) => {
    expect(() => library().resourcePath("soup", path)).toThrow("has no resource");
  });
});

describe("a private key under a harmless name", () => {
  const leaky = new Scratch({
    "skills/notes/SKILL.md": skillText("notes"),
    "skills/notes/setup.md": PRIVATE_KEY,
    "skills/entry/SKILL.md": skillText("entry", PRIVATE_KEY),
  });
  const secret = PRIVATE_KEY.slice(40, 100);

  test.each([[["notes", "setup.md"]], [["entry"]], [["entry", "SKILL.md"]]])("show refuses %j", (args) => {
    const { code, output } = leaky.run(["show", ...args, "--root", "skills"]);
    expect(code).toBe(1);
    expect(output).not.toContain(secret);
  });

  test("the library withholds it", () => {
    const skills = library({ roots: ["skills"] }, leaky);
    expect(skills.loadSkill("notes").resources).toEqual([]);
    expect(skills.loadSkill("entry")).toBeUndefined();
  });

  test.each(["notes", "entry"])("MCP withholds it in %s", async (id) => {
    const { client } = await connect(leaky, "2025-11-25", ["--root", "skills"]);
    expect(JSON.stringify(await client.callTool({ name: "skill_get", arguments: { id } }))).not.toContain(secret);
  });

  test("chat withholds it", async () => {
    const registry = await chat(leaky);
    expect(await registry.get("notes").listResources()).toEqual([]);
    expect(registry.get("entry")?.body ?? "").not.toContain(secret);
  });
});
