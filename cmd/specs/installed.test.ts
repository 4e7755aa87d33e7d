// list, show, search and catalog.
import { describe, expect, test } from "bun:test";
import { Scratch, skillText } from "./harness.ts";

const skill = (name, description, more = "") =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\nDo ${name}.\n`;
const names = (rows) => rows.map(({ name }) => name);

const scratch = new Scratch({
  ".agents/skills/pdf/SKILL.md": skill("pdf", "Extracts tables from PDF files."),
  ".agents/skills/pdf/assets/logo.bin": new Uint8Array([0xff, 0]),
  ".agents/skills/pdf/references/api.md": "\ufeffThe API.",
  ".agents/skills/pdf/.env": "A=1",
  "../home/.agents/skills/pdf/SKILL.md": skill("pdf", "An older one."),
  ".agents/skills/colon/SKILL.md": skill("colon", "Helper: converts."),
  ".agents/skills/team/deploy/SKILL.md": skill("deploy", "Ships it.", "disable-model-invocation: true\n"),
  ".agents/skills/broken/SKILL.md": "# Broken\n",
  ".claude/skills/menu/SKILL.md": skill("menu", "把菜单翻译成英文。"),
});

describe("list", () => {
  test("says where each skill is, who loads it, and what stands in the way", () => {
    const { stdout, stderr } = scratch.run(["list"]);
    expect(stdout).toMatch(/~\/.agents\/skills\/pdf +codex\n +gemini, .*: shadowed by .agents\/skills\/pdf/);
    expect(stdout).toMatch(/gemini, vscode: dropped, because it lies too many folders deep/);
    expect(stderr).toContain("Skipped .agents/skills/broken/SKILL.md:1:1: The file has no frontmatter.");
  });

  test("deep in a repository, finds the skills at its root, and none above it", () => {
    const project = new Scratch({ ".git/HEAD": "", ".claude/skills/demo/SKILL.md": skillText("demo") });
    project.write({ "app/src/main.py": "", "vendor/.git": "" });
    expect(project.run(["list", "--json"], { cwd: "app/src" }).json.skills).toMatchObject([
      { path: "../../.claude/skills/demo" },
    ]);
    expect(project.run(["list", "--json"], { cwd: "vendor" }).json.skills).toEqual([]);
  });

  test("as JSON", () => {
    const { skills, skipped } = scratch.run(["list", "--host", "copilot,claude-code", "--json"]).json;
    expect(skills.map(({ name, hosts, shadowed }) => [name, hosts, shadowed])).toEqual([
      ["colon", [], []],
      ["deploy", ["copilot"], []],
      ["menu", ["copilot", "claude-code"], []],
      ["pdf", ["copilot"], ["../home/.agents/skills/pdf"]],
    ]);
    expect(skills[0].copies[0].hosts.copilot.status).toBe("dropped");
    expect(skipped).toMatchObject([{ path: ".agents/skills/broken/SKILL.md" }]);
  });

  test("the two copies of one install are no conflict, until they differ", () => {
    const project = new Scratch({ "demo/SKILL.md": skillText("demo"), "demo/notes.md": "one" });
    project.run(["install", "demo"]);
    expect(project.run(["list"]).stdout).not.toContain("shadowed");
    project.write({ ".claude/skills/demo/notes.md": "two" });
    expect(project.run(["list", "--json"]).json.skills[0].shadowed).toEqual([".claude/skills/demo"]);
  });

  test("follows each host's own walk", () => {
    const project = new Scratch({
      "demo/SKILL.md": skillText("demo"),
      "demo/self": { link: "." },
      "demo/inner/SKILL.md": skillText("inner"),
      ".agents/skills/demo": { link: "../../demo" },
      ".agents/skills/.drafts/dot/SKILL.md": skillText("dot"),
    });
    const { skills } = project.run(["list", "--json", "--host", "codex,opencode,openclaw,pi"]).json;
    expect(skills.map(({ name, hosts }) => `${name}: ${hosts}`)).toEqual([
      "demo: codex,opencode,pi",
      "dot: opencode",
      "inner: codex,opencode",
    ]);
  });

  test("knows that OpenClaw stops at 200 skills", () => {
    const crowd = new Scratch();
    for (let n = 100; n <= 300; n++) crowd.write({ [`.agents/skills/s${n}/SKILL.md`]: skill(`s${n}`, "Counts.") });
    const { skills } = crowd.run(["list", "--host", "openclaw", "--json"]).json;
    expect(names(skills.filter(({ hosts }) => hosts.length === 0))).toEqual(["s300"]);
  });

  test("of several roots the last wins, and a mistyped one is bad usage", () => {
    const { skills } = scratch.run(["list", "--root", ".agents/skills", "--root", "~/.agents/skills", "--json"]).json;
    expect(skills.at(-1)).toMatchObject({ description: "An older one.", shadowed: [".agents/skills/pdf"] });
    expect(scratch.run(["list", "--root", "skils"]).code).toBe(2);
    expect(new Scratch().run(["list", "--json"])).toMatchObject({ code: 0, json: { version: 1, skills: [] } });
  });
});

describe("show", () => {
  test("prints the body and the files", () => {
    expect(scratch.run(["show", "pdf"]).stdout).toBe(
      "pdf  .agents/skills/pdf\nExtracts tables from PDF files.\n\nDo pdf.\n\nFiles\n  assets/logo.bin\n  references/api.md\n",
    );
    expect(scratch.run(["show", "pdf", "--host", "codex", "--json"]).json.path).toBe(".agents/skills/pdf");
  });

  test("prints one file as it is", () => {
    expect(scratch.run(["show", "pdf", "references/api.md"]).stdout).toBe("\ufeffThe API.");
    expect(scratch.run(["show", "pdf", "assets/logo.bin", "--json"]).json).toMatchObject({
      content: "/wA=",
      encoding: "base64",
    });
  });

  test.each([
    [["pdf", "../colon/SKILL.md"], 1, "path_escape"],
    [["pdf", ".env"], 1, "not_found"],
    [["pfd"], 2, "no_skill"],
    [["colon", "--host", "pi"], 2, "no_skill"],
  ])("refuses %j", (args, code, error) => {
    expect(scratch.run(["show", ...args, "--json"])).toMatchObject({ code, json: { error: { code: error } } });
  });
});

test("search takes a whole request, in Chinese too", () => {
  const found = (...args) => names(scratch.run(["search", ...args, "--json"]).json.results);
  expect(found("please", "extract", "this table", "--limit", "1")).toEqual(["pdf"]);
  expect(found("帮我翻译这份菜单")).toEqual(["menu"]);
  expect(found("帮我翻译这份菜单", "--host", "gemini")).toEqual([]);
});

describe("catalog", () => {
  test("leaves out what opts out, and says so apart from the text", () => {
    const { stdout, stderr } = scratch.run(["catalog"]);
    expect(stdout).toBe(
      "# Available skills\n\n- **colon** — Helper: converts.\n- **menu** — 把菜单翻译成英文。\n- **pdf** — Extracts tables from PDF files.\n",
    );
    expect(stderr).toContain("Hidden from the model: deploy");
    expect(scratch.run(["catalog", "--format", "xml", "--budget", "400"]).stdout.length).toBeWithin(1, 401);
  });

  test("for a host, holds what that host loads", () => {
    const { stdout, stderr } = scratch.run(["catalog", "--host", "copilot"]);
    expect([...stdout.matchAll(/<name>(.*)<\/name>/g)].map(([, name]) => name)).toEqual(["menu", "pdf"]);
    expect(stderr).toContain("copilot drops .agents/skills/colon");
    expect(scratch.run(["catalog", "--host", "codex"]).stdout).not.toContain("Extracts");
    expect(scratch.run(["catalog", "--host", "codex", "--descriptions"]).stdout).toContain("Extracts");
    expect(scratch.run(["catalog", "--host", "codex", "--budget", "9"]).code).toBe(2);
  });

  test("names the descriptions that the host's budget cuts", () => {
    const crowd = new Scratch();
    for (let n = 10; n < 60; n++)
      crowd.write({ [`.agents/skills/s${n}/SKILL.md`]: skill(`s${n}`, "word ".repeat(80)) });
    const { skills } = crowd.run(["catalog", "--host", "copilot", "--json"]).json;
    expect([skills[0].status, skills[49].status]).toEqual(["whole", "name-only"]);
    expect(crowd.run(["catalog", "--host", "copilot"]).stderr).toMatch(
      /^Listed by name only: s40, .* and 10 more\n.* cuts 20 of 50 skills/,
    );
  });
});
