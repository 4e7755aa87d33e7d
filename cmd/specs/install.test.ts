import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileOf, filesOf } from "../../lib/core/files.ts";
import { writeZip } from "../../lib/core/zip.ts";
import { Scratch, skillText } from "./harness.ts";

const [AGENTS, CLAUDE] = [".agents/skills/demo", ".claude/skills/demo"];
const demo = { "skills/demo/SKILL.md": skillText("demo") };
const weigh = { "skills/demo/scripts/weigh.sh": { executable: "#!/bin/sh\necho 250g\n" } };
const actions = ({ json }) => json.skills.flatMap(({ placements }) => placements.map(({ action }) => action));

test("a folder reaches both skills folders, with its modes and without its secrets", () => {
  const scratch = new Scratch({ ...demo, ...weigh, "skills/demo/.env": "A=1" });
  expect(scratch.run(["install", "skills/demo"])).toMatchObject({
    code: 0,
    stdout: `${AGENTS}  installed\n${CLAUDE}  installed\n`,
    stderr: "  left out: .env (may hold secrets)\n",
  });
  for (const folder of [AGENTS, CLAUDE]) {
    expect(scratch.list(folder)).toEqual(["SKILL.md", "scripts/weigh.sh"]);
    expect(scratch.exec(scratch.path(folder, "scripts/weigh.sh"), []).stdout).toBe("250g\n");
    expect(scratch.isExecutable(`${folder}/SKILL.md`)).toBe(false);
  }
  expect(scratch.run(["uninstall", "demo", "--quiet"])).toMatchObject({ code: 0, output: "" });
  expect(readdirSync(scratch.path(".claude/skills"))).toEqual([]);
  expect(scratch.run(["uninstall", "demo", "--json"])).toMatchObject({
    code: 1,
    json: { skills: [{ error: { code: "not_installed" } }] },
  });
});

test("a workspace skill is linted and built, and lands at the workspace's root", () => {
  const scratch = new Scratch({
    "package.json": "{}",
    "packages/skills/demo/SKILL.md": skillText("demo", "Run `node scripts/main.mjs`.\n"),
    "packages/skills/demo/src/main.ts": 'const grams: number = 250;\nconsole.log(grams + "g");',
  });
  expect(scratch.run(["install", "demo"], { cwd: "packages/skills/demo" }).code).toBe(0);
  expect(scratch.list(AGENTS)).toEqual(["SKILL.md", "scripts/main.mjs"]);
  expect(scratch.exec("node", [`${CLAUDE}/scripts/main.mjs`]).stdout).toBe("250g\n");
  scratch.write({ "packages/skills/demo/SKILL.md": skillText("demo", "Read [this](references/gone.md).\n") });
  expect(scratch.run(["install", "demo"])).toMatchObject({ code: 1, stderr: expect.stringContaining("gone.md") });
  expect(actions(scratch.run(["install", "demo", "--no-lint", "--json"]))).toEqual(["updated", "updated"]);
});

test.each(["demo.zip", "demo.skill"])("%s is installed with its modes", (archive) => {
  const files = { "SKILL.md": fileOf(skillText("demo")), "scripts/weigh.sh": fileOf("#!/bin/sh\necho 250g\n", true) };
  const scratch = new Scratch({ [archive]: writeZip("demo", filesOf(Object.entries(files))) });
  expect(scratch.run(["install", archive]).code).toBe(0);
  expect(scratch.exec(scratch.path(CLAUDE, "scripts/weigh.sh"), []).stdout).toBe("250g\n");
  scratch.write({ [archive]: "Not a zip." });
  expect(scratch.run(["install", archive, "--force"]).code).toBe(1);
  expect(scratch.list(CLAUDE)).toEqual(Object.keys(files));
});

test("install replaces what build wrote into a skills folder", () => {
  const scratch = new Scratch({ ...demo, ...weigh });
  expect(scratch.run(["build", "skills/demo", "--out", ".agents/skills", "--no-pack", "--no-lint"]).code).toBe(0);
  scratch.write({ "skills/demo/SKILL.md": skillText("demo", "Newer.\n") });
  expect(actions(scratch.run(["install", "skills/demo", "--json"]))).toEqual(["updated", "installed"]);
});

test("a stored skill is installed with its modes", () => {
  const scratch = new Scratch({ ...demo, ...weigh });
  scratch.run(["store", "save", "skills/demo"]);
  expect(scratch.run(["install", "store:demo"]).code).toBe(0);
  expect(scratch.isExecutable(`${CLAUDE}/scripts/weigh.sh`)).toBe(true);
  expect(scratch.run(["install", "store:dmeo"]).stderr).toContain('"demo"');
});

test("--global and --host choose the folder", () => {
  const scratch = new Scratch(demo);
  expect(scratch.run(["install", "skills", "-g", "--host", "claude-code"]).stdout).toBe(`~/${CLAUDE}  installed\n`);
  expect(scratch.list(scratch.home)).toEqual([".claude/skills/.demo.skillz.json", `${CLAUDE}/SKILL.md`]);
  expect(scratch.run(["uninstall", "demo"]).stderr).toContain("--global");
  expect(scratch.run(["uninstall", "demo", "--global"]).code).toBe(0);
  expect(scratch.run(["install", "skills", "--host", "claude-ai"]).code).toBe(2);
});

test("a target may start with a ~ that no shell has expanded", () => {
  const scratch = new Scratch();
  scratch.write({ [join(scratch.home, "demo/SKILL.md")]: skillText("demo") });
  expect(actions(scratch.run(["install", "~/demo", "--json"]))).toEqual(["installed", "installed"]);
});

test.each([
  ["soup", "It is in .agents/skills/stew: give that folder's name."],
  ["bread", "It is in .gemini/skills/bread: uninstall takes only"],
  ["cake", "It is in .claude/skills/cake: leave out --global and --host."],
  ["braed", 'Did you mean "bread"?'],
])("uninstall says where %s is", (name, hint) => {
  const scratch = new Scratch({
    ".agents/skills/stew/SKILL.md": skillText("soup"),
    ".gemini/skills/bread/SKILL.md": skillText("bread"),
    ".claude/skills/cake/SKILL.md": skillText("cake"),
  });
  expect(scratch.run(["uninstall", name, "--host", "gemini"]).stderr).toContain(hint);
});

test("what SKILL.md mentions is not left out in silence", () => {
  const scratch = new Scratch({
    "demo/SKILL.md": skillText("demo", "Run tests/check.py.\n"),
    "demo/tests/check.py": "",
    "demo/evals/evals.json": "{}",
  });
  expect(scratch.run(["install", "demo"]).stderr).toBe("  left out: tests/ (for development)\n");
});

test("an edit stops both commands until --force, which saves it", () => {
  const scratch = new Scratch({ ...demo, "skills/soup/SKILL.md": skillText("soup") });
  scratch.run(["install", "skills/demo"]);
  scratch.write({ [`${CLAUDE}/notes.md`]: "mine" });
  const refused = scratch.run(["install", "skills", "--json"]);
  expect(refused.code).toBe(1);
  expect(refused.json.skills.map(({ error }) => error?.code)).toEqual(["destination_edited", undefined]);
  expect(scratch.run(["uninstall", "demo", "--locale", "zh"]).stderr).toContain("notes.md（新增）");
  expect(scratch.run(["uninstall", "demo", "--force", "--dry-run"]).stdout).toContain("would be removed");
  const { savedTo } = scratch.run(["uninstall", "demo", "--force", "--json"]).json.skills[0].placements[1];
  expect([scratch.exists(CLAUDE), scratch.read(join(savedTo, "notes.md"))]).toEqual([false, "mine"]);
});

test("a skill that some hosts drop is installed with a warning, in a dry run too", () => {
  const scratch = new Scratch({ "repo/SKILL.md": "---\nname: demo\ndescription: Helper: converts.\n---\nWeigh.\n" });
  const dry = scratch.run(["install", "repo", "--dry-run", "--json"]);
  expect(scratch.list()).toEqual(["repo/SKILL.md"]);
  const real = scratch.run(["install", "repo", "--json"]);
  for (const { code, json, stderr } of [dry, real]) {
    expect(code).toBe(0);
    expect(json.skills[0].warnings.flatMap(({ hosts }) => hosts)).toEqual(["copilot", "pi"]);
    expect(stderr).toContain("will not load demo");
  }
  expect(scratch.run(["install", "repo", "--host", "codex"]).stderr).toBe("");
});

test("a skill of the same name that wins is named", () => {
  const scratch = new Scratch({ ...demo, ".github/skills/demo/SKILL.md": skillText("demo", "Older.\n") });
  expect(scratch.run(["install", "skills"]).stderr).toBe(
    "warning: copilot will not load demo: it is shadowed by .github/skills/demo.\n",
  );
});

test("what no chosen agent could use is refused", () => {
  const scratch = new Scratch({ "a/SKILL.md": "# No frontmatter\n", "b/SKILL.md": skillText("../../up") });
  const { code, json } = scratch.run(["install", "a", "b", "--host", "codex", "--json"]);
  expect([code, ...json.skills.map(({ error }) => error.code)]).toEqual([1, "invalid_skill", "invalid_skill"]);
  expect(scratch.list()).toEqual(["a/SKILL.md", "b/SKILL.md"]);
});

test.each(["skills/demo", "downloads/demo-main"])("installing the project again takes %s, not its copies", (source) => {
  const scratch = new Scratch({ [`${source}/SKILL.md`]: skillText("demo") });
  scratch.run(["install", "."]);
  scratch.write({ [`${source}/SKILL.md`]: skillText("demo", "Newer.\n") });
  expect(actions(scratch.run(["install", ".", "--json"]))).toEqual(["updated", "updated"]);
});

test("a project that is itself the skill does not swallow its copies", () => {
  const scratch = new Scratch({ "SKILL.md": skillText("demo") });
  scratch.run(["install", "."]);
  expect(actions(scratch.run(["install", ".", "--json"]))).toEqual(["unchanged", "unchanged"]);
});

test("a skill that lives in one skills folder is copied to the other", () => {
  const scratch = new Scratch({ [`${AGENTS}/SKILL.md`]: skillText("demo"), [`${AGENTS}/evals/evals.json`]: "{}" });
  const result = scratch.run(["install", AGENTS, "--force", "--json"]);
  expect([actions(result), result.stderr]).toEqual([["source", "installed"], ""]);
  expect(scratch.exists(`${AGENTS}/evals/evals.json`)).toBe(true);
});

test("of two targets with one name, the second is refused", () => {
  const scratch = new Scratch({ ...demo, "z/demo/SKILL.md": skillText("demo", "Second.\n") });
  expect(scratch.run(["install", "skills", "z", "--json"]).json.skills[1].error.code).toBe("duplicate_skill");
  expect(scratch.read(`${AGENTS}/SKILL.md`)).toBe(skillText("demo"));
});

test("Ctrl-C leaves each skill in both folders or in neither, and no draft, and reports what was done", async () => {
  const scratch = new Scratch();
  for (let n = 0; n < 400; n++) scratch.write({ [`many/s${n}/SKILL.md`]: skillText(`s${n}`) });
  const running = scratch.start(["install", "many"]);
  while (!scratch.exists(".claude/skills/s0")) await Bun.sleep(1);
  running.stop();
  const { code, stdout } = await running.done;
  expect(code).toBe(130);
  const installed = scratch.list(".claude/skills").filter((path) => path.endsWith("SKILL.md"));
  expect(stdout.match(/^\.claude.*installed$/gm)).toHaveLength(installed.length);
  expect(scratch.list(".agents/skills")).toEqual(scratch.list(".claude/skills"));
  expect(readdirSync(scratch.path(".agents/skills")).filter((name) => name.endsWith("-tmp"))).toEqual([]);
});

test("a skill that a chosen host loads is installed, though others would drop it", () => {
  const scratch = new Scratch({ "demo/SKILL.md": "---\nname: demo\n---\nWeigh the flour.\n" });
  expect(scratch.run(["install", "demo", "--host", "codex"]).code).toBe(1);
  expect(scratch.run(["install", "demo", "--host", "claude-code"])).toMatchObject({ code: 0, stderr: "" });
  expect(scratch.list(CLAUDE)).toEqual(["SKILL.md"]);
});

test("a secret that is left out is named even under --quiet", () => {
  const scratch = new Scratch({ ...demo, "skills/demo/.pgpass": "x", "skills/demo/node_modules/a.js": "" });
  expect(scratch.run(["install", "skills", "--quiet"]).output).toBe("  left out: .pgpass (may hold secrets)\n");
});

test("a test fixture that is passed over is counted", () => {
  const scratch = new Scratch({ ...demo, "tests/fixtures/bad/SKILL.md": skillText("bad") });
  expect(scratch.run(["install", ".", "--json"]).json.skipped).toMatchObject([{ path: "tests/fixtures/bad" }]);
});

test("another folder's skill of the same name is saved before it is replaced, with a warning", () => {
  const scratch = new Scratch({
    "v1/demo/SKILL.md": skillText("demo"),
    "v2/demo/SKILL.md": skillText("demo", "Two.\n"),
  });
  scratch.run(["install", "v1/demo"]);
  const { code, json, stderr } = scratch.run(["install", "v2/demo", "--json"]);
  expect(code).toBe(0);
  expect(stderr).toContain("takes the place of another skill of that name, from v1/demo");
  expect(scratch.read(join(json.skills[0].placements[0].savedTo, "SKILL.md"))).toBe(skillText("demo"));
});

test("a receipt holds no path from outside the project", () => {
  const scratch = new Scratch({ "../home/demo/SKILL.md": skillText("demo") });
  scratch.run(["install", "~/demo"]);
  expect(scratch.read(".agents/skills/.demo.skillz.json")).not.toContain("home");
});

test("a checkout with other line ends is no edit", () => {
  const scratch = new Scratch(demo);
  scratch.run(["install", "skills"]);
  scratch.write({ [`${AGENTS}/SKILL.md`]: skillText("demo").replaceAll("\n", "\r\n") });
  scratch.write({ "skills/demo/SKILL.md": skillText("demo", "Newer.\n") });
  expect(actions(scratch.run(["install", "skills", "--json"]))).toEqual(["updated", "updated"]);
});

test("below the repository's root, install and uninstall use the project that list shows", () => {
  const scratch = new Scratch({ ...demo, ".git/HEAD": "", "pkg/web/soup/SKILL.md": skillText("soup") });
  scratch.run(["install", "skills"]);
  scratch.run(["install", "soup"], { cwd: "pkg/web" });
  expect(scratch.exists(".agents/skills/soup")).toBe(true);
  expect(scratch.run(["uninstall", "demo"], { cwd: "pkg/web" }).code).toBe(0);
});

test("uninstall names the other hosts that lose the skill, and another installer's lock", () => {
  const scratch = new Scratch({ ...demo, "skills-lock.json": '{"version":1,"skills":{"demo":{}}}' });
  scratch.run(["install", "skills"]);
  const { stderr } = scratch.run(["uninstall", "demo", "--host", "codex"]);
  expect(stderr).toContain("gemini, copilot, opencode, pi, openclaw read the same folder");
  expect(stderr).toContain("skills-lock.json still lists demo");
  scratch.write({ "state/skills/.skill-lock.json": '{"skills":{"demo":{}}}' });
  scratch.run(["install", "skills", "--global"]);
  const env = { XDG_STATE_HOME: scratch.path("state") };
  expect(scratch.run(["uninstall", "demo", "--global"], { env }).stderr).toContain("lock.json still lists demo");
});

test("a host's own variable and an agent that is only a folder choose the destination", () => {
  const scratch = new Scratch(demo);
  scratch.run(["install", "skills", "-g", "--host", "claude-code"], {
    env: { CLAUDE_CONFIG_DIR: scratch.path("moved") },
  });
  expect(scratch.exists("moved/skills/demo/SKILL.md")).toBe(true);
  expect(scratch.run(["install", "skills", "--host", "kiro"]).stdout).toBe(".kiro/skills/demo  installed\n");
});

test("--skill picks among a folder's skills", () => {
  const scratch = new Scratch({ ...demo, "skills/soup/SKILL.md": skillText("soup") });
  expect(scratch.run(["install", "skills", "--skill", "suop"]).stderr).toContain('Did you mean "soup"?');
  expect(scratch.run(["install", "skills", "--skill", "soup", "--json"]).json.skills).toMatchObject([{ name: "soup" }]);
});
