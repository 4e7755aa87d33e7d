import { describe, expect, test } from "bun:test";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { catalogInstalled } from "../../lib/source/catalog-installed.ts";
import { BINARY, Scratch, skillText } from "./harness.ts";
import { entryText, SETTINGS_CASES, scratchFor } from "./settings-cases.ts";

const skill = (folder, body?, fields?) => ({
  [`${folder}/SKILL.md`]: skillText(folder.split("/").at(-1), body, fields),
});
const GIT = "git -c user.name=Test -c user.email=test@example.com";

function shell(scratch, line) {
  const { code, output } = scratch.exec("sh", ["-c", line.replace(/^.*?\bskillz (?=install)/, `${BINARY} `)]);
  if (code !== 0) throw new Error(output);
}

/** With the named skills locked from a repository in the home folder. */
function lockedProject(...names) {
  const scratch = new Scratch();
  for (const name of names) scratch.write(skill(join(scratch.home, "up/skills", name)));
  shell(scratch, `cd ~/up && git init -q && git add . && ${GIT} commit -qm 1`);
  shell(scratch, `skillz install file://$HOME/up ${names.map((name) => `--skill ${name}`).join(" ")}`);
  return scratch;
}

const changesOf = ({ json }) =>
  json.skills.flatMap(({ changes }) => changes.map(({ kind, against, path }) => `${kind} ${against} ${path}`));

const answersOf = ({ json }, name) =>
  json.skills.find((found) => found.name === name).hosts.map(({ host, status }) => `${host} ${status}`);

describe("against the lock and the receipts", () => {
  test("with the lock gone, its remedy is one that needs no lock", () => {
    const scratch = lockedProject("tea");
    scratch.remove("skillz.lock.json");
    expect(scratch.run(["status"]).stdout).toContain(": skillz uninstall tea\n");
  });

  test("names what is edited, missing, stale or unlocked, writes nothing, and its remedies mend each", () => {
    const scratch = lockedProject("bread", "soup", "tea", "toast");
    expect(scratch.run(["status"])).toMatchObject({
      code: 0,
      output: "4 skills installed: 4 by skillz. Nothing is edited, missing or stale.\n",
    });
    const lock = JSON.parse(scratch.read("skillz.lock.json"));
    shell(scratch, `cd ~/up && echo More. >> skills/tea/SKILL.md && ${GIT} commit -qam 2`);
    scratch.run(["update", "tea"]);
    delete lock.skills.toast;
    scratch.write({ "skillz.lock.json": JSON.stringify(lock), ".claude/skills/bread/notes.md": "Mine.", "app/a": "" });
    scratch.remove(".claude/skills/soup");

    const before = scratch.list("..");
    const text = scratch.run(["status"]);
    expect(text.code).toBe(1);
    expect(text.stdout).toMatch(/^edited +bread +\.claude\/skills\/bread: notes\.md \(added\)$/m);
    expect(text.stdout).toMatch(/^differs +bread +\.agents\/skills\/bread ≠ \.claude\/skills\/bread$/m);
    const status = scratch.run(["status", "--json"]);
    expect(changesOf(status)).toEqual([
      "edited receipt .claude/skills/bread",
      "missing lock .claude/skills/soup",
      "stale lock .agents/skills/tea",
      "stale lock .claude/skills/tea",
      "unlocked lock .agents/skills/toast",
      "unlocked lock .claude/skills/toast",
    ]);
    expect(answersOf(status, "soup")).toContain("claude-code missing");
    expect(scratch.list("..")).toEqual(before);
    expect(scratch.run(["status", "soup", "--host", "codex"]).code).toBe(0);

    for (const remedy of new Set(status.json.skills.map(({ changes }) => changes[0].remedy))) shell(scratch, remedy);
    expect(scratch.run(["status"]).code).toBe(0);
  });

  test("a checkout's CRLF and the locked files without receipts are no change, and a fresh clone is a few lines", () => {
    const scratch = lockedProject(..."abcdefgh");
    scratch.write({ ".agents/skills/a/SKILL.md": skillText("a").replaceAll("\n", "\r\n") });
    scratch.remove(".agents/skills/.b.skillz.json");
    expect(scratch.run(["status"])).toMatchObject({ code: 0, stdout: expect.not.stringContaining("differs") });
    for (const folder of [".agents", ".claude"]) scratch.remove(folder);
    const { code, stdout } = scratch.run(["status"]);
    expect(code).toBe(1);
    expect(stdout).toMatch(/^missing +… +f, g, h\nNo skill is installed.\n→ To match the lock: skillz install$/m);
  });

  test("a copy behind its local source is stale without failing, and a global one is checked too", () => {
    const scratch = new Scratch(skill("src/soup"));
    scratch.run(["install", "src/soup", "--host", "kiro"]);
    scratch.write(skill("src/soup", "Stir.\n"));
    const stale = scratch.run(["status", "--json"]);
    expect([stale.code, ...changesOf(stale)]).toEqual([0, "stale source .kiro/skills/soup"]);
    expect(stale.json.skills[0].changes[0].remedy).toBe("Run: skillz install src/soup --host kiro");
    scratch.run(["install", "src/soup", "--global", "--host", "codex"]);
    scratch.remove(join(scratch.home, ".agents/skills/soup/SKILL.md"));
    const emptied = scratch.run(["status", "--json", "--host", "codex"]);
    expect([emptied.code, ...changesOf(emptied)]).toEqual([1, "missing receipt ../home/.agents/skills/soup"]);
  });

  test("a lock that cannot be read is an error", () => {
    const { code, stderr } = new Scratch({ "skillz.lock.json": "{" }).run(["status"]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("not valid JSON")]);
  });
});

describe("status NAME", () => {
  test("gives each host's cause and remedy", () => {
    const scratch = new Scratch({
      ...skill(".agents/skills/only"),
      ...skill(".claude/skills/group/deep"),
      ...skill(".claude/skills/twin"),
      ...skill(".claude/skills/manual", undefined, "disable-model-invocation: true\n"),
      ...skill(".claude/skill/singular"),
      ".claude/skills/flat.md": skillText("flat"),
      ".claude/skills/notes.md": "No skill.\n",
      ".agents/skills/bare/SKILL.md": "No frontmatter.\n",
      ".gemini/settings.json": '\uFEFF{"skills": {"disabled": ["only"]}}\r\n',
    });
    scratch.write(skill(join(scratch.home, ".claude/skills/twin"), "Another text.\n"));
    const names = ["/only", "DEEP", "twin", "manual", "singular", "flat", "bare"];
    const status = scratch.run(["status", ...names, "--host", "claude-code", "--host", "gemini", "--json"]);
    const answers = Object.fromEntries(status.json.skills.map(({ name, hosts }) => [name, hosts]));
    expect(answers).toMatchObject({
      only: [{ status: "wrong-folder" }, { status: "disabled", remedy: "Run: gemini skills enable only" }],
      deep: [{ status: "dropped", remedy: "Move it directly into the skills folder." }, { status: "wrong-folder" }],
      twin: [{ status: "shadowed", by: "../home/.claude/skills/twin" }, { status: "ok" }, { status: "wrong-folder" }],
      manual: [{ status: "hidden", reason: "disable-model-invocation is set" }, {}],
      singular: [{ status: "missing", remedy: "Move it to .claude/skills/singular." }, {}],
      flat: [{ status: "missing", remedy: "Move it to .claude/skills/flat/SKILL.md." }, {}],
      bare: [{ status: "missing" }, { status: "dropped", reason: "The file has no frontmatter." }],
    });
    shell(scratch, answers.only[0].remedy);
    expect(answersOf(scratch.run(["status", "only", "--json"]), "only")).toContain("claude-code ok");

    const list = scratch.run(["list"]);
    expect(list.stdout).toContain("gemini: disabled in .gemini/settings.json");
    expect(list.stdout).toContain("shadowed by ~/.claude/skills/twin, which differs");
    expect(list.stderr.match(/No host loads \S+/g)).toEqual([
      "No host loads .claude/skills/flat.md.",
      "No host loads .claude/skill/singular.",
    ]);
    expect(scratch.run(["hosts", ".claude/skill/singular", "--host", "claude-code"]).stdout).toContain("skips");
    expect(scratch.run(["show", "twin", "--host", "pi"]).stderr).toContain("skillz status twin says why");
    expect(scratch.run(["status", "onyl"])).toMatchObject({ code: 2, stderr: expect.stringContaining('"only"?') });
  });

  test("says which skills a host's budget cuts, as its catalog does", () => {
    const scratch = new Scratch();
    for (let index = 100; index < 200; index++) scratch.write(skill(`.agents/skills/s${index}`));
    const cut = scratch.run(["catalog", "--host", "copilot", "--json"]).json.skills.filter((each) => each.overBudget);
    const { skills } = scratch.run(["status", "--host", "copilot", "--json"]).json;
    expect(cut.length).toBeGreaterThan(0);
    expect(skills.filter(({ hosts }) => hosts[0].status === "cut").map(({ name }) => name)).toEqual(
      cut.map(({ name }) => name),
    );
    expect(scratch.run(["status", "s199", "--host", "copilot"]).stdout).toContain("the model sees only its name");
  });
});

describe("what others installed", () => {
  test.each([...SETTINGS_CASES])("$host: $title", async ({ host, files, offered }) => {
    const { dir, env } = scratchFor({ files });
    const { entries } = await catalogInstalled({ cwd: dir, env, host, descriptions: true });
    const listed = entries.filter(({ status }) => status !== "hidden");
    expect(listed.map(({ skill, description }) => entryText({ name: skill.name, description })).sort()).toEqual(
      [...offered].sort(),
    );
  });

  test("list, show and status know a plugin's skill, also as its host calls it", () => {
    const scratch = scratchFor(SETTINGS_CASES.find(({ title }) => title === "plugins from Git"));
    expect(scratch.run(["list"]).stdout).toMatch(/a\/1\/skills\/t-kept +claude-code +in the plugin a@m/);
    expect(scratch.run(["show", "t-kept"]).stdout).toContain("Pair them.");
    const { skills } = scratch.run(["status", "a:t-kept", "t-off", "--host", "claude-code", "--json"]).json;
    expect(skills.map(({ hosts }) => hosts[0])).toMatchObject([
      { status: "ok", reason: "as a:t-kept" },
      { status: "disabled", remedy: "Run: claude plugin enable off@m" },
    ]);
  });

  test("the records of npx skills and gh skill give each source, without its login, and show an edit", () => {
    const computedHash = createHash("sha256")
      .update(`SKILL.md${skillText("soup")}`)
      .digest("hex");
    const entry = { source: "https://me:secret@example.com/kit.git", computedHash };
    const scratch = new Scratch({
      ...skill(".agents/skills/soup"),
      ".agents/skills/soup/__pycache__/a.pyc": "",
      ".claude/skills/soup": { link: "../../.agents/skills/soup" },
      ...skill(".agents/skills/tea"),
      ...skill(".agents/skills/bread", undefined, "metadata:\n  github-repo: https://example.com/bakery\n"),
      "skills-lock.json": JSON.stringify({ version: 1, skills: { soup: entry, tea: entry, "Rye Toast": entry } }),
    });
    const status = scratch.run(["status", "--json"]);
    expect([status.code, ...changesOf(status)]).toEqual([
      0,
      "missing skills-lock .agents/skills/rye-toast",
      "edited skills-lock .agents/skills/tea",
    ]);
    const { stdout } = scratch.run(["list"]);
    expect(stdout).toContain("from https://example.com/kit.git, by npx skills");
    expect(stdout).toContain("from https://example.com/bakery, by gh skill");

    scratch.write(skill(join(scratch.home, ".agents/skills/rye")));
    scratch.write({ [join(scratch.home, ".agents/.skill-lock.json")]: '{"skills": {"rye": {"source": "me/rye"}}}' });
    for (const cwd of [".", scratch.home])
      expect(scratch.run(["list"], { cwd }).stdout).toContain("from me/rye, by npx");
  });

  test("settings that are broken or of another shape stop nothing, and are never quoted", () => {
    const scratch = scratchFor({
      files: {
        ...skill(".agents/skills/soup"),
        "~/.codex/config.toml": "key = secret words",
        "~/.claude/plugins/installed_plugins.json": { plugins: { a: 1, b: [null, { installPath: "/\u0000" }] } },
        "~/.copilot/config.json": { installedPlugins: [{ cache_path: 7 }, "x"] },
        "~/.gemini/settings.json": "[]",
        "opencode.json": { permission: { skill: { "": "deny", "[": "deny" } } },
        ".pi/settings.json": { skills: ["!", 3] },
        "skills-lock.json": "",
      },
    });
    const { code, stderr } = scratch.run(["status", "soup"]);
    expect([code, stderr]).toEqual([
      0,
      "warning: Skipped ~/.codex/config.toml: It is not valid TOML, so what it sets is not known.\n",
    ]);
  });
});
