// What a host makes of a skill where it lies. cmd/specs/real/hosts.real.ts puts the same kinds to the real agents.
import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { zipSync } from "fflate";
import { Scratch, skillText } from "./harness.ts";

const skill = (folder, fields = "") => ({
  [`${folder}/SKILL.md`]: skillText(folder.split("/").at(-1), undefined, fields),
});
const gated = (gate) => skill(".agents/skills/soup", `metadata:\n  openclaw: ${gate}\n`);
const listedFor = (scratch, host, env) =>
  scratch
    .run(["list", "--host", host, "--json"], { env })
    .json.skills.filter(({ hosts }) => hosts.includes(host))
    .map(({ name }) => name);

describe("hosts and list give one reason", () => {
  const soup = ".agents/skills/soup";
  test.each([
    ["too-deep", "claude-code", ".claude/skills/group/soup", {}],
    ["inside-skill", "pi", ".agents/skills/menu/soup", skill(".agents/skills/menu")],
    ["folder-hidden", "codex", ".agents/skills/.old/soup", {}],
    ["ignored", "pi", soup, { ".agents/skills/.gitignore": "# drafts\r\n/soup\r\n" }],
    ["ignored", "pi", soup, { [`${soup}/.ignore`]: "*\n" }],
    ["other-product", "codex", soup, { [`${soup}/agents/openai.yaml`]: "policy:\n  products: [chatgpt]\n" }],
  ])("%s in %s", (cause, host, folder, others) => {
    const scratch = new Scratch({ ...skill(folder), ...others });
    const judged = scratch.run(["hosts", folder, "--host", host, "--json"]);
    const verdict = judged.json.skills[0].hosts[host];
    expect(verdict.cause).toBe(cause);
    expect(judged.code).toBe(1);
    const listed = scratch.run(["list", "--json"]).json.skills.find(({ name }) => name === "soup");
    expect(listed.copies[0].hosts[host]).toEqual({ status: "dropped", reason: verdict.reason });
  });

  test("for a SKILL.md that is a link", () => {
    const scratch = new Scratch({
      [`${soup}/text.txt`]: skillText("soup"),
      [`${soup}/SKILL.md`]: { link: "text.txt" },
    });
    expect(scratch.run(["hosts", soup, "--json"]).json.skills[0].hosts.codex.cause).toBe("entry-linked");
    expect(listedFor(scratch, "codex")).toEqual([]);
    expect(listedFor(scratch, "openclaw")).toEqual(["soup"]);
  });

  test("for a folder that links out", () => {
    const scratch = new Scratch({ ...skill("kitchen/soup"), [soup]: { link: "../../kitchen/soup" } });
    const { hosts } = scratch.run(["hosts", soup, "--json"]).json.skills[0];
    expect(hosts.openclaw.cause).toBe("folder-linked");
    expect(hosts.codex.loads).toBe(true);
    expect(listedFor(scratch, "openclaw")).toEqual([]);
  });
});

test("pi obeys an ignore file and its exceptions, which other hosts do not read", () => {
  const scratch = new Scratch({
    ...skill(".agents/skills/bread"),
    ...skill(".agents/skills/broth"),
    ".agents/skills/.gitignore": "br*\n!broth\n",
  });
  expect(listedFor(scratch, "pi")).toEqual(["broth"]);
  expect(listedFor(scratch, "codex")).toEqual(["bread", "broth"]);
});

test("a host skips a folder that it does not read, which fails only if that host was asked about", () => {
  const scratch = new Scratch(skill(".agents/skills/soup"));
  const asked = scratch.run(["hosts", ".agents/skills", "--host", "claude-code"]);
  expect(asked.stdout).toMatch(/claude-code +\S+ +skips/);
  expect(asked.stdout).toContain("it is in .agents/skills, which this host does not read");
  expect(asked.code).toBe(1);
  expect(scratch.run(["hosts", ".agents/skills"]).code).toBe(0);
  scratch.write(skill(".claude/skills/soup"));
  expect(scratch.run(["hosts", ".agents/skills", "--host", "claude-code"]).code).toBe(0);
});

test.each([
  ["{ os: [plan9], always: true }", /is for plan9/],
  ["{ requires: { bins: [no-such-program] } }", /no-such-program on the PATH/],
  ["{ requires: { env: [HOME, SOUP_TOKEN] } }", /SOUP_TOKEN/],
])("OpenClaw hides a skill with the gate %s", (gate, reason) => {
  const scratch = new Scratch(gated(gate));
  const verdict = scratch.run(["hosts", ".agents/skills", "--host", "openclaw", "--json"]).json.skills[0].hosts
    .openclaw;
  expect(verdict.reason).toMatch(reason);
  expect(scratch.run(["list", "--json"]).json.skills[0].copies[0].hosts.openclaw.hidden).toBe(true);
});

test("OpenClaw offers a skill whose needs are met", () => {
  const scratch = new Scratch(gated("{ requires: { anyBins: [no-such-program, node], env: [HOME] } }"));
  expect(scratch.run(["list", "--json"]).json.skills[0].copies[0].hosts.openclaw.hidden).toBe(false);
});

test.each([
  ["claude-code", "CLAUDE_CONFIG_DIR", ".claude/skills", "skills"],
  ["codex", "CODEX_HOME", ".codex/skills", "skills"],
  ["copilot", "COPILOT_HOME", ".agents/skills", "skills"],
  ["opencode", "XDG_CONFIG_HOME", ".config/opencode/skills", "opencode/skills"],
])("%s reads the user's skills from where %s says", (host, variable, usual, moved) => {
  const scratch = new Scratch(skill(`profile/${moved}/moved`));
  scratch.write(skill(join(scratch.home, usual, "usual")));
  expect(listedFor(scratch, host, { [variable]: scratch.path("profile") })).toEqual(["moved"]);
  expect(listedFor(scratch, host, { [variable]: "" })).toEqual(["usual"]);
});

test("a host known only by its folders is listed where it has one, and gets no verdict", () => {
  const scratch = new Scratch(skill(".windsurf/skills/soup"));
  scratch.write(skill(join(scratch.home, ".codeium/windsurf/skills/bread")));
  expect(listedFor(scratch, "windsurf")).toEqual(["bread", "soup"]);
  expect(scratch.run(["list", "--json"]).json.skills.map(({ hosts }) => hosts)).toEqual([["windsurf"], ["windsurf"]]);
  expect(scratch.run(["hosts", "--host", "windsurf"]).stderr).toContain("knows only the folders of windsurf");
});

test("Claude.ai refuses a zip whose SKILL.md lies below the top folder", () => {
  const zipAt = (folder) => zipSync({ [`${folder}/SKILL.md`]: Buffer.from(skillText("soup")) });
  const scratch = new Scratch({ "deep.zip": zipAt("pantry/skills/soup"), "flat.zip": zipAt("soup") });
  const deep = scratch.run(["lint", "deep.zip", "--host", "claude-ai"]);
  expect(deep.stdout).toContain("SKILL.md in pantry/skills/soup/");
  expect(deep.code).toBe(1);
  expect(scratch.run(["lint", "flat.zip", "--host", "claude-ai"]).code).toBe(0);
});

test("lint names the dashes at which Claude Code ends the frontmatter", () => {
  const scratch = new Scratch({
    "soup/SKILL.md": '---\nname: soup\ndescription: "Boils --- then serves."\n---\nBoil.\n',
  });
  const { diagnostics } = scratch.run(["lint", "soup", "--json"]).json.skills[0];
  expect(diagnostics).toContainEqual(expect.objectContaining({ rule: "description-cut", line: 3, column: 21 }));
});

test("OpenClaw's catalog writes the home folder as ~", () => {
  const scratch = new Scratch();
  const project = join(scratch.home, "project");
  scratch.write(skill(join(project, ".agents/skills/soup")));
  const { stdout } = scratch.run(["catalog", "--host", "openclaw"], { cwd: project });
  expect(stdout).toContain("<location>~/project/.agents/skills/soup/SKILL.md</location>");
});

test("the skills that Codex unpacks for itself are not listed as dropped", () => {
  const scratch = new Scratch();
  scratch.write(skill(join(scratch.home, ".codex/skills/.system/skill-creator")));
  expect(scratch.run(["list", "--json"]).json.skills).toEqual([]);
});

test("a global install for Claude Code goes where CLAUDE_CONFIG_DIR says", () => {
  const scratch = new Scratch(skill("soup"));
  scratch.run(["install", "soup", "--global", "--host", "claude-code"], {
    env: { CLAUDE_CONFIG_DIR: scratch.path("work") },
  });
  expect(scratch.exists("work/skills/soup/SKILL.md")).toBe(true);
});
