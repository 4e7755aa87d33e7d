import { describe, expect, test } from "bun:test";
import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Scratch, skillText } from "../../cmd/specs/harness.ts";
import { fileOf, filesOf } from "../core/files.ts";
import { systemError, watchWrites } from "../place/fixtures/disk-seam.ts";
import { skillOf } from "../skill/skill.ts";
import { stage } from "../skill/stage.ts";
import { destinationsFor } from "./destinations.ts";
import { installSkill, uninstallSkill } from "./install.ts";

const [AGENTS, CLAUDE] = [".agents/skills/demo", ".claude/skills/demo"];

function demo(body, more = {}) {
  const files = filesOf(Object.entries({ "SKILL.md": fileOf(skillText("demo", body)), ...more }));
  return stage(skillOf(files, { folderName: "demo" })).staged;
}

function project(tree = {}) {
  const scratch = new Scratch(tree);
  const destinations = (options = {}) => destinationsFor({ cwd: scratch.dir, env: scratch.env, ...options });
  return Object.assign(scratch, {
    destinations,
    force: { keepIn: join(scratch.home, "kept") },
    install: (skill, options = {}) => installSkill(skill, destinations(), options),
    uninstall: (options = {}) => uninstallSkill("demo", destinations(), options),
    snapshot: () => scratch.list().map((path) => [path, scratch.read(path)]),
  });
}

const actions = (placements) => placements.map(({ action }) => action);

describe("destinations", () => {
  test("two folders reach every host, in the project or the home folder", () => {
    const p = project();
    expect(p.destinations()).toEqual([p.path(".agents/skills"), p.path(".claude/skills")]);
    expect(p.destinations({ hosts: ["pi", "codex"], global: true })).toEqual([join(p.home, ".agents/skills")]);
    expect(p.destinations({ hosts: ["claude-code"] })).toEqual([p.path(".claude/skills")]);
    expect(() => p.destinations({ hosts: ["claude-ai"] })).toThrow("reads no folder");
  });

  test("inside a workspace, the project is its root", () => {
    const p = project({ "package.json": "{}", "packages/skills/demo/SKILL.md": "" });
    expect(p.destinations({ cwd: p.path("packages/skills/demo") })[0]).toBe(p.path(".agents/skills"));
  });

  test.each([
    [".claude/skills", "../.agents/skills"],
    [".agents/skills", "../.claude/skills"],
    [".claude", ".agents"],
  ])("%s as a link to %s, which does not exist yet, gets one copy and stays a link", (path, link) => {
    const p = project({ [path]: { link } });
    expect(actions(p.install(demo("One.")))).toEqual(["installed"]);
    expect(actions(p.install(demo("Two.")))).toEqual(["updated"]);
    for (const folder of [AGENTS, CLAUDE]) expect(p.read(`${folder}/SKILL.md`)).toEndWith("Two.");
    expect(actions(p.uninstall())).toEqual(["removed"]);
    expect(readlinkSync(p.path(path))).toBe(link);
  });
});

test("an update swaps the whole folder, and uninstalling leaves nothing", () => {
  const p = project();
  expect(actions(p.install(demo("One.", { "old/a.md": fileOf("a") })))).toEqual(["installed", "installed"]);
  p.write({ [`${AGENTS}/old/__pycache__/a.pyc`]: "", [`${AGENTS}/.DS_Store`]: "" });
  const next = demo("Two.", { old: fileOf("now a file", true) });
  expect(actions(p.install(next))).toEqual(["updated", "updated"]);
  expect(p.list(".agents/skills")).toEqual([".demo.skillz.json", "demo/SKILL.md", "demo/old"]);
  expect(p.isExecutable(`${CLAUDE}/old`)).toBe(true);
  expect(actions(p.install(next))).toEqual(["unchanged", "unchanged"]);
  expect(actions(p.uninstall())).toEqual(["removed", "removed"]);
  expect(readdirSync(p.path(".agents/skills"))).toEqual([]);
  expect(p.uninstall()).toEqual([]);
});

describe.each([
  ["an edited file", (p) => p.write({ [`${CLAUDE}/SKILL.md`]: "mine" }), "SKILL.md (edited)"],
  ["an added file", (p) => p.write({ [`${CLAUDE}/refs/mine.md`]: "mine" }), "refs/mine.md (added)"],
  ["an added secret", (p) => p.write({ [`${CLAUDE}/.env`]: "A=1" }), ".env (added)"],
  ["an added repository", (p) => p.write({ [`${CLAUDE}/.git/HEAD`]: "x" }), ".git/ (added)"],
  ["an editor's swap file", (p) => p.write({ [`${CLAUDE}/.SKILL.md.swp`]: "x" }), ".SKILL.md.swp (added)"],
  ["an added link", (p) => p.write({ [`${CLAUDE}/up`]: { link: "nowhere" } }), "up (added)"],
  ["a file in __pycache__", (p) => p.write({ [`${CLAUDE}/__pycache__/mine.txt`]: "mine" }), "__pycache__/ (added)"],
  ["a removed file", (p) => p.remove(`${CLAUDE}/refs/a.md`), "refs/a.md (removed)"],
  ["a changed mode", (p) => chmodSync(p.path(CLAUDE, "refs/a.md"), 0o755), "refs/a.md (edited)"],
  ["a lost receipt", (p) => p.remove(".claude/skills/.demo.skillz.json"), "not written by skillz"],
  ["a damaged receipt", (p) => p.write({ ".claude/skills/.demo.skillz.json": "{" }), "not written by skillz"],
])("%s", (_, change, message) => {
  function changed() {
    const p = project();
    p.install(demo("One.", { "refs/a.md": fileOf("a") }));
    change(p);
    return p;
  }

  test("stops install and uninstall in every destination", () => {
    const p = changed();
    const before = p.snapshot();
    expect(() => p.install(demo("Two."))).toThrow(message);
    expect(() => p.install(demo("Two."), { dryRun: true })).toThrow(message);
    expect(() => p.uninstall()).toThrow(message);
    expect(p.snapshot()).toEqual(before);
  });

  test("is saved before force replaces it", () => {
    const p = changed();
    const contents = (folder) => [readdirSync(folder).sort(), p.list(folder).map((path) => p.read(join(folder, path)))];
    const before = contents(p.path(CLAUDE));
    const [untouched, replaced] = p.install(demo("Two."), { force: p.force });
    expect(untouched.savedTo).toBeUndefined();
    expect(contents(replaced.savedTo)).toEqual(before);
    expect(p.list(CLAUDE)).toEqual(["SKILL.md"]);
  });
});

test("a folder with the same files is adopted, and so is an edit that reached the source", () => {
  const p = project({ [`${AGENTS}/SKILL.md`]: skillText("demo", "One.") });
  expect(actions(p.install(demo("One.")))).toEqual(["unchanged", "installed"]);
  expect(actions(p.uninstall({ dryRun: true }))).toEqual(["removed", "removed"]);
  p.remove(AGENTS);
  p.write({ [`${CLAUDE}/SKILL.md`]: skillText("demo", "Two.") });
  expect(actions(p.install(demo("Two.")))).toEqual(["installed", "unchanged"]);
  expect(actions(p.install(demo("Three.")))).toEqual(["updated", "updated"]);
});

test("a file in the folder's place is the user's, and an empty folder is nobody's", () => {
  const p = project({ [AGENTS]: "mine" });
  mkdirSync(p.path(CLAUDE), { recursive: true });
  expect(() => p.install(demo("One."))).toThrow("not written by skillz");
  const [file, empty] = p.install(demo("One."), { force: p.force });
  expect(readFileSync(file.savedTo, "utf8")).toBe("mine");
  expect(empty.action).toBe("installed");
});

test("a dry run writes nothing, even with force", () => {
  const p = project({ [`${AGENTS}/SKILL.md`]: "mine" });
  expect(actions(p.install(demo("One."), { dryRun: true, force: p.force }))).toEqual(["updated", "installed"]);
  expect(actions(p.uninstall({ dryRun: true, force: p.force }))).toEqual(["removed"]);
  expect(p.snapshot()).toEqual([[`${AGENTS}/SKILL.md`, "mine"]]);
  expect([p.exists(".claude"), p.exists(p.force.keepIn)]).toEqual([false, false]);
});

describe("a link in the skill's place", () => {
  test("is refused, and force takes only the link", () => {
    const p = project({ "mine/SKILL.md": "mine", [AGENTS]: { link: "../../mine" }, [CLAUDE]: { link: "../../mine" } });
    expect(() => p.install(demo("One."))).toThrow("is a link to ../../mine");
    expect(() => p.uninstall()).toThrow("is a link");
    uninstallSkill("demo", [p.path(".claude/skills")], { force: p.force });
    p.install(demo("One."), { force: p.force });
    expect(lstatSync(p.path(AGENTS)).isDirectory()).toBe(true);
    expect(p.list("mine").map((path) => p.read(`mine/${path}`))).toEqual(["mine"]);
  });

  test("stays where it leads to the other copy, and goes with it", () => {
    const p = project({ [CLAUDE]: { link: `../../${AGENTS}` } });
    expect(actions(p.install(demo("One.")))).toEqual(["installed", "linked"]);
    expect(p.read(`${CLAUDE}/SKILL.md`)).toEndWith("One.");
    expect(actions(p.uninstall())).toEqual(["removed", "removed"]);
    expect(readdirSync(p.path(".claude/skills"))).toEqual([]);
  });
});

describe("the source", () => {
  test("is never replaced", () => {
    const p = project({ [`${AGENTS}/SKILL.md`]: skillText("demo", "One."), [`${AGENTS}/evals/a.json`]: "{}" });
    expect(actions(p.install(demo("One."), { source: p.path(AGENTS), force: p.force }))).toEqual([
      "source",
      "installed",
    ]);
    expect(p.list(AGENTS)).toEqual(["SKILL.md", "evals/a.json"]);
  });

  test("is never replaced with the folder around it", () => {
    const p = project({ [`${AGENTS}/demo.zip`]: "" });
    expect(() => p.install(demo("One."), { source: p.path(AGENTS, "demo.zip"), force: p.force })).toThrow(
      "holds the source",
    );
  });
});

describe("a failure half way", () => {
  /** A file whose nth reading has a side effect. The first plans, the next two write the copies. */
  function tripwire(nth, effect) {
    let reads = 0;
    const read = () => {
      if (++reads === nth) effect();
      return new Uint8Array(1);
    };
    return { "z.bin": { size: 1, executable: false, read } };
  }

  test("while copying leaves the old version everywhere", () => {
    const p = project();
    p.install(demo("One."));
    const before = p.snapshot();
    const fail = () => {
      throw new Error("disk full");
    };
    expect(() => p.install(demo("Two.", tripwire(3, fail)))).toThrow("disk full");
    expect(p.snapshot()).toEqual(before);
  });

  test("while swapping puts the first folder and its receipt back", () => {
    const p = project();
    p.install(demo("One."));
    const before = p.snapshot();
    const fail = (name, [from]) => {
      if (name === "renameSync" && from === p.path(CLAUDE)) throw systemError("EIO");
    };
    expect(() => watchWrites(fail, () => p.install(demo("Two.")))).toThrow("EIO");
    expect(p.snapshot()).toEqual(before);
  });

  test("that is foreseen, as with a folder in a receipt's place, changes nothing", () => {
    const p = project({ ".claude/skills/.demo.skillz.json/in-the-way": "" });
    installSkill(demo("One."), [p.path(".agents/skills")]);
    const before = p.snapshot();
    expect(() => p.install(demo("Two."))).toThrow();
    expect(p.snapshot()).toEqual(before);
  });

  test("an edit that is saved during the install is kept", () => {
    const p = project();
    p.install(demo("One."));
    const save = () => p.write({ [`${CLAUDE}/SKILL.md`]: "mine" });
    expect(() => p.install(demo("Two.", tripwire(3, save)))).toThrow("SKILL.md (edited)");
    expect([p.read(`${AGENTS}/SKILL.md`), p.read(`${CLAUDE}/SKILL.md`)]).toEqual([skillText("demo", "One."), "mine"]);
  });
});

test.each(["..", ".", "", "../skills", "a/b", "a\\b", ".demo.skillz.json"])("%j is no name to uninstall", (name) => {
  const p = project();
  expect(() => uninstallSkill(name, p.destinations(), { force: p.force })).toThrow("not the name of a skill");
});

test("a file in the way of a skills folder is named, in a dry run too", () => {
  const p = project({ ".claude": "mine" });
  for (const dryRun of [true, false]) expect(() => p.install(demo("One."), { dryRun })).toThrow(/ENOTDIR.*\.claude\/'/);
  expect(readdirSync(p.dir)).toEqual([".claude"]);
});

describe("other processes", () => {
  test("that install one skill at once take turns", async () => {
    const p = project();
    const script = `import { installSkill } from ${JSON.stringify(join(import.meta.dir, "install.ts"))};
for (let turn = 0; turn < 40; turn++) {
  const bytes = Buffer.from(process.pid + " " + turn);
  const files = new Map([["SKILL.md", { size: bytes.length, executable: false, read: () => bytes }]]);
  installSkill({ name: "demo", files }, ${JSON.stringify(p.destinations())});
}`;
    const runs = [1, 2, 3].map(() => Bun.spawn([process.execPath, "-e", script], { env: p.env }).exited);
    expect(await Promise.all(runs)).toEqual([0, 0, 0]);
    expect(p.read(`${AGENTS}/SKILL.md`)).toBe(p.read(`${CLAUDE}/SKILL.md`));
    expect(actions(p.uninstall())).toEqual(["removed", "removed"]);
    expect(p.list()).toEqual([]);
  });

  test("that were killed hold nobody up", () => {
    const { pid } = Bun.spawnSync([process.execPath, "--version"]);
    const p = project({ ".agents/skills/.demo.lock.skillz-tmp": String(pid) });
    p.install(demo("One."));
    expect(p.list(".agents/skills")).toEqual([".demo.skillz.json", "demo/SKILL.md"]);
  });
});

test.if(process.platform === "linux")("force copes with a pipe, a socket and a name that is not UTF-8", () => {
  const p = project({ [`${CLAUDE}/SKILL.md`]: "mine" });
  const latin1 = (folder) => Buffer.concat([Buffer.from(`${folder}/caf`), Buffer.from([0xe9])]);
  writeFileSync(latin1(p.path(CLAUDE)), "mine too");
  expect(p.exec("mkfifo", [p.path(CLAUDE, "pipe")]).code).toBe(0);
  using _server = Bun.listen({ unix: p.path(CLAUDE, "socket"), socket: { data() {} } });
  const [, { savedTo }] = p.install(demo("One."), { force: p.force });
  expect(readFileSync(latin1(savedTo), "utf8")).toBe("mine too");
  expect(p.list(".claude/skills")).toEqual([".demo.skillz.json", "demo/SKILL.md"]);
});

test("only a saved copy waits for the disk, and it does so before the original moves", () => {
  const [p, calls] = [project(), []];
  const install = (body) =>
    watchWrites(
      (name) => calls.push(name),
      () => p.install(demo(body), { force: p.force }),
    );
  install("One.");
  install("Two.");
  expect(calls).not.toContain("fsyncSync");
  p.write({ [`${CLAUDE}/SKILL.md`]: "mine" });
  calls.length = 0;
  install("Three.");
  expect(calls.slice(0, calls.indexOf("renameSync")).join(" ")).toMatch(/copyFileSync.* fsyncSync/);
});

describe("while another program holds the old copy", () => {
  test("a rename is tried again", () => {
    const p = project();
    p.install(demo("One."));
    let refusals = 2;
    const hold = (name) => {
      if (name === "renameSync" && refusals-- > 0) throw systemError("EBUSY");
    };
    expect(actions(watchWrites(hold, () => p.install(demo("Two."))))).toEqual(["updated", "updated"]);
  });

  test("the install succeeds, leaves no second skill, and the next one tidies up", () => {
    const p = project();
    p.install(demo("One."));
    const hold = (name, [path]) => {
      if (name === "unlinkSync" && String(path).endsWith("SKILL.md")) throw systemError("EBUSY");
    };
    expect(actions(watchWrites(hold, () => p.install(demo("Two."))))).toEqual(["updated", "updated"]);
    expect(p.list(".agents/skills").filter((path) => path.endsWith("SKILL.md"))).toEqual(["demo/SKILL.md"]);
    p.install(demo("Two."));
    expect(p.list(".agents/skills")).toEqual([".demo.skillz.json", "demo/SKILL.md"]);
  });
});
