import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { Scratch } from "../../../cmd/specs/harness.ts";
import {
  clarvisSkillRoots,
  createAgentSkills,
  discoverSkills,
  fsError,
  hostSkillRoots,
  mergeSkills,
  resolveConfig,
  StartupError,
} from "../../entries/index.ts";
import { captureWarnings, discover, manifest, thrownBy } from "./fixtures/library.ts";

const warnings = captureWarnings();

describe("options", () => {
  test("roots resolve against the workspace and the home folder", () => {
    const { dir, home } = new Scratch({ "ws/.keep": "" });
    expect(
      resolveConfig({ roots: [{ path: "~/a", scope: "user", source: "x" }, "b"], workspace: "ws", cwd: dir, home }),
    ).toEqual({
      home,
      workspaceDir: join(dir, "ws"),
      roots: [
        { path: join(home, "a"), scope: "user", source: "x" },
        { path: join(dir, "ws/b"), scope: "workspace", source: "" },
      ],
      strict: false,
      followSymlinks: true,
    });
  });

  test("a scope is any label", () => {
    expect(resolveConfig({ roots: [{ path: "a", scope: "project" }] }).roots[0].scope).toBe("project");
  });

  test.each([
    [undefined, "at least one root"],
    [{ roots: [] }, "at least one root"],
    [{ roots: "skills" }, "options.roots"],
    [{ roots: [{ dir: "a" }] }, "options.roots.0.path"],
    [{ roots: ["a"], strict: "yes" }, "options.strict"],
    [{ roots: ["a"], workspace: import.meta.path }, "not a directory"],
  ])("%j is a StartupError", (options, message) => {
    const error = thrownBy(() => createAgentSkills(options));
    expect(error).toBeInstanceOf(StartupError);
    expect(error.message).toContain(message);
  });
});

describe("precedence", () => {
  function layered(presetOf, folders, more = {}) {
    const scratch = new Scratch(more);
    for (const folder of folders) {
      scratch.write({ [`${folder.replace("~", scratch.home)}/demo/SKILL.md`]: manifest("demo", "", folder) });
    }
    const roots = presetOf({ workspace: scratch.dir, home: scratch.home });
    return discoverSkills(resolveConfig({ roots, strict: true }));
  }

  test("the user's .clarvis beats the workspace's .agents, and the losers come nearest first", () => {
    const registry = layered(clarvisSkillRoots, ["~/.agents/skills", ".agents/skills", "~/.clarvis/skills"]);
    expect(registry.size).toBe(1);
    expect(registry.get("demo")).toMatchObject({
      body: "~/.clarvis/skills",
      scope: "user",
      source: "clarvis",
      shadowed: [
        { source: "agents", scope: "workspace" },
        { source: "agents", scope: "user" },
      ],
    });
    expect(warnings).toEqual([]);
  });

  test("among the hosts' roots the project wins, but not in Claude Code", () => {
    const folders = ["~/.claude/skills", ".claude/skills", ".agents/skills", ".github/skills"];
    const winner = (hosts) => layered((places) => hostSkillRoots({ ...places, hosts }), folders).get("demo").body;
    expect([undefined, ["claude-code"], ["copilot"]].map(winner)).toEqual([
      ".agents/skills",
      "~/.claude/skills",
      ".github/skills",
    ]);
  });

  test("a skill that two roots reach does not shadow itself", () => {
    const linked = layered(hostSkillRoots, [".agents/skills"], { ".claude/skills": { link: "../.agents/skills" } });
    const atHome = layered(({ home }) => clarvisSkillRoots({ workspace: home, home }), ["~/.agents/skills"]);
    for (const registry of [linked, atHome]) expect(registry.list()[0]).not.toHaveProperty("shadowed");
  });

  test("mergeSkills leaves its input alone", () => {
    const [low, high] = ["low", "high"].map((dir) =>
      Object.freeze({ info: Object.freeze({ name: "a", dir }), body: dir }),
    );
    expect(mergeSkills([[low], [], [high]])).toMatchObject([{ body: "high", info: { shadowed: [{ dir: "low" }] } }]);
  });

  test("within a root the first folder wins, and strict mode throws", () => {
    const tree = { "root/a/demo/SKILL.md": manifest("demo"), "root/demo/SKILL.md": manifest("demo", "", "first") };
    expect(discover(tree).skills.loadSkill("demo").body).toBe("first");
    expect(warnings[0]).toContain("duplicate");
    expect(warnings[0]).toEndWith("\n");
    const { code, fields } = thrownBy(() => discover(tree, { strict: true }));
    expect([code, fields.name]).toEqual(["duplicate_skill", "demo"]);
    expect(fields.paths).toEqual([expect.stringMatching(/root.demo$/), expect.stringMatching(/root.a.demo$/)]);
  });
});

describe("the walk", () => {
  const tree = {
    "root/a/skill.md": manifest("a"),
    "root/a/examples/inner/SKILL.md": manifest("inner"),
    "root/team/kitchen/b/SKILL.md": manifest("b"),
    "root/node_modules/c/SKILL.md": manifest("c"),
    "root/d/SKILL.md/folder": "",
    "root/README.md": "",
  };

  test("finds grouped skills, but none inside a skill or among packages", () => {
    expect(discover(tree).names()).toEqual(["a", "b"]);
    expect(discover(tree, { maxDepth: 1 }).names()).toEqual(["a"]);
    expect(warnings).toEqual([]);
  });

  const linked = {
    "library/demo/SKILL.md": manifest("demo"),
    "library/demo/self": { link: "." },
    "library/demo/again": { link: "." },
    "root/demo": { link: "../library/demo" },
    "root/group/root": { link: ".." },
    "root/up": { link: ".." },
  };

  test("a linked skill that links to itself is exactly one skill", () => {
    const { skills, scratch } = discover(linked);
    expect(skills.listSkills().map(({ dir }) => dir)).toEqual([scratch.path("root/demo")]);
    expect(skills.loadSkill("demo").resources).toEqual([]);
    expect(warnings).toEqual([]);
  });

  test("links to folders and to entry files can be turned off", () => {
    const both = { ...linked, "soup.md": manifest("soup"), "root/soup/SKILL.md": { link: "../../soup.md" } };
    expect(discover(both).names()).toEqual(["demo", "soup"]);
    expect(discover(both, { followSymlinks: false }).names()).toEqual([]);
  });

  test("a link that leads nowhere is reported", () => {
    const { skills } = discover({ "root/a": { link: "gone" }, "root/b": { link: "b" } }, { strict: true });
    expect(skills.diagnostics().map(({ rule }) => rule)).toEqual(["symlink-broken", "symlink-broken"]);
  });

  test("a SKILL.md that lies in the root itself is reported, and hides no skill below it", () => {
    const { skills, names } = discover({ ...tree, "root/SKILL.md": manifest("loose") }, { strict: true });
    expect(names()).toEqual(["a", "b"]);
    expect(skills.diagnostics()).toMatchObject([{ rule: "root-is-skill" }]);
  });

  test("a mistyped root is reported, but not one that agents define or that is optional", () => {
    discover({}, { roots: [".agents/skills", "~/.pi/agent/skills", { path: "extra", optional: true }], strict: true });
    expect(warnings).toEqual([]);
    expect(discover({}, { roots: [".agent/skills"] }).skills.diagnostics()).toMatchObject([{ rule: "root-missing" }]);
    expect(thrownBy(() => discover({}, { strict: true })).code).toBe("not_found");
  });
});

test.each([
  ["ENOENT", "not_found"],
  ["EISDIR", "not_a_file"],
  ["ENOTDIR", "not_a_file"],
  ["EACCES", "io_error"],
  [undefined, "io_error"],
])("fsError makes %s into %s", (system, code) => {
  for (const error of [new Error("failed"), { message: "failed" }]) {
    expect(fsError(Object.assign(error, { code: system }), "/a")).toMatchObject({ code, fields: { path: "/a" } });
  }
});
