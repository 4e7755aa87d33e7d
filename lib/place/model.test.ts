// The promise of the writer: whatever is killed, fails or is edited, and whenever, no text of the user's is lost.
import { describe, expect, test } from "bun:test";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { Scratch, waitFor } from "../../cmd/specs/harness.ts";
import { fileOf, filesOf } from "../core/files.ts";
import { installSkill, uninstallSkill } from "../install/install.ts";
import { systemError, watchWrites } from "./fixtures/disk-seam.ts";
import { changeSourceFolder, removeSourceFolder } from "./merge.ts";
import { writeOutput } from "./output.ts";

const VERSIONS = [
  { "SKILL.md": "one", "refs/a.md": "a", "old/b.md": "b" },
  { "SKILL.md": "two", "refs/a.md": "a", old: "now a file" },
  { "SKILL.md": "three", "refs/c.md": "c" },
];
const USER_PATHS = [
  "one/demo/SKILL.md",
  "one/demo/refs/a.md",
  "one/demo/old/b.md",
  "one/demo/refs/c.md",
  "one/demo/notes.md",
  "two/demo/SKILL.md",
  "one/demo.zip",
];
const filesIn = (version) => filesOf(Object.entries(VERSIONS[version]).map(([path, text]) => [path, fileOf(text)]));

class World extends Scratch {
  /** What the user has typed, and has not typed over since. */
  texts = new Set<string>();
  edits = 0;
  destinations = [this.path("one"), this.path("two")];

  edit(path) {
    const text = `the user's text ${this.edits++}`;
    let overwritten: string | undefined;
    try {
      overwritten = readFileSync(this.path(path), "utf8");
    } catch {}
    try {
      mkdirSync(dirname(this.path(path)), { recursive: true });
      writeFileSync(this.path(path), text);
    } catch {
      // A file is where a folder is needed, and the editor says so.
      return;
    }
    this.texts.delete(overwritten);
    this.texts.add(text);
  }

  perform(command, version, isForced) {
    const [files, keepIn] = [filesIn(version), this.path("kept")];
    const force = isForced ? { keepIn } : undefined;
    const archive = Buffer.from(`zip ${version}`);
    if (command === "build") writeOutput({ name: "demo", files, archive }, this.path("one"), force?.keepIn);
    if (command === "install") installSkill({ name: "demo", files }, this.destinations, { force });
    if (command === "uninstall") uninstallSkill("demo", this.destinations, { force });
    if (command === "change") changeSourceFolder(this.path("one/demo"), { files, remove: [], ours: [] }, keepIn);
    if (command === "delete") removeSourceFolder(this.path("one/demo"), keepIn);
  }

  /** Lets `event` happen before the writer's nth call, and says whether it got that far. After a kill, no call reaches the disk. */
  disturb({ command, version, force, step, event }) {
    let calls = 0;
    const before = (name, [target, data]) => {
      const isNow = calls++ === step;
      if (isNow && event === "kill" && name === "writeFileSync") writeFileSync(target, data.slice(0, data.length / 2));
      if (calls > step && event === "kill") throw new Error("killed");
      if (isNow && event === "fail") throw systemError("EIO");
      if (isNow && USER_PATHS.includes(event)) this.edit(event);
    };
    try {
      watchWrites(before, () => this.perform(command, version, force));
    } catch (error) {
      if (error.message !== "killed" && !/^(?:destination_|E[A-Z]+$|io_error)/.test(error.code)) throw error;
    }
    return calls > step;
  }

  /** The user's texts that are in none of these files. */
  lost(paths = this.list()) {
    const found = new Set(paths.map((path) => this.read(path)));
    return [...this.texts].filter((text) => !found.has(text));
  }

  hidden = () => this.list().filter((path) => /skillz-tmp|pending/.test(path));
  contentOf = (folder) => Object.fromEntries(this.list(folder).map((path) => [path, this.read(`${folder}/${path}`)]));

  expectRecovery() {
    expect(this.lost()).toEqual([]);
    this.perform("build", 0, true);
    this.perform("install", 2, true);
    expect(this.hidden()).toEqual([]);
    expect(this.lost()).toEqual([]);
    expect(this.contentOf("one/demo")).toEqual(VERSIONS[2]);
  }
}

function atEveryStep(command, event, check, force = false) {
  for (let step = 0; ; step++) {
    const world = new World();
    world.perform(command === "build" ? "build" : "install", 0, false);
    if (force) world.edit("one/demo/SKILL.md");
    if (!world.disturb({ command, version: 1, force, step, event })) return step;
    check(world);
  }
}

describe.each(["build", "install", "uninstall"])("at every step of %s", (command) => {
  test.each(["kill", "fail"])("after a %s, running it again is enough", (event) => {
    const steps = atEveryStep(command, event, (world) => {
      world.perform(command, 2, false);
      expect(world.hidden()).toEqual([]);
      if (command === "uninstall") expect(world.list()).toEqual([]);
      else expect(world.contentOf("one/demo")).toEqual(VERSIONS[2]);
    });
    expect(steps).toBeGreaterThan(20);
  });

  test.each([false, true])("an edit is kept or copied (force: %p)", (force) => {
    const steps = atEveryStep(command, "one/demo/SKILL.md", (world) => expect(world.lost()).toEqual([]), force);
    expect(steps).toBeGreaterThan(20);
  });
});

test("what a killed run had set aside comes back, even if it was edited a moment before", () => {
  const world = new World();
  world.perform("install", 0, false);
  let isKilled = false;
  const editThenDie = (name, [from]) => {
    if (isKilled) throw new Error("killed");
    isKilled = name === "renameSync" && from === world.path("one/demo");
    if (isKilled) world.edit("one/demo/SKILL.md");
  };
  expect(() => watchWrites(editThenDie, () => world.perform("install", 1, false))).toThrow("killed");
  expect(world.exists("one/demo")).toBe(false);
  expect(() => world.perform("install", 1, false)).toThrow("SKILL.md (edited)");
  expect(world.read("one/demo/SKILL.md")).toStartWith("the user's text");
});

test("any mix of commands, edits, failures and kills loses nothing", () => {
  const run = fc.record({
    command: fc.constantFrom("build", "build", "install", "install", "uninstall", "change", "delete"),
    version: fc.nat(2),
    force: fc.boolean(),
    step: fc.noBias(fc.nat(50)),
    event: fc.oneof(fc.constantFrom("kill", "kill", "fail"), fc.constantFrom(...USER_PATHS)),
  });
  const history = fc.array(fc.oneof(run, run, fc.constantFrom(...USER_PATHS)), { minLength: 4, maxLength: 10 });
  const losesNothing = (actions) => {
    const world = new World();
    for (const action of actions) {
      if (typeof action === "string") world.edit(action);
      else world.disturb(action);
      expect(world.lost()).toEqual([]);
    }
    world.expectRecovery();
  };
  fc.assert(fc.property(history, losesNothing), { numRuns: 100, seed: 1 });
});

test("real processes that write at once and are killed lose no edit", async () => {
  const world = new World({ "../home/editor": "" });
  const paths = Array.from({ length: 12 }, (_, index) => `${index}.md`);
  const script = `import { installSkill } from ${JSON.stringify(join(import.meta.dir, "../install/install.ts"))};
import { writeOutput } from ${JSON.stringify(join(import.meta.dir, "output.ts"))};
await Bun.write(${JSON.stringify(world.home)} + "/" + process.pid, "");
for (let turn = 0; ; turn++) {
  const bytes = Buffer.from(process.pid + " " + turn);
  const files = new Map(${JSON.stringify(paths)}.map((path) => [path, { size: bytes.length, executable: false, read: () => bytes }]));
  try {
    if (turn % 2) writeOutput({ name: "demo", files }, ${JSON.stringify(world.path("one"))}, ${JSON.stringify(world.path("kept"))});
    else installSkill({ name: "demo", files }, ${JSON.stringify(world.destinations)}, { force: { keepIn: ${JSON.stringify(world.path("kept"))} } });
  } catch (error) {
    if (!error.code?.startsWith("destination_")) console.error(error);
  }
}`;
  const start = () => Bun.spawn([process.execPath, "-e", script], { env: world.env, stderr: "pipe" });
  const all = [start(), start(), start()];
  try {
    await waitFor("the first install", () => world.exists("two/demo"));
    for (const [index, path] of paths.entries()) {
      await waitFor("three writers", () => all.slice(-3).every(({ pid }) => world.exists(`../home/${pid}`)));
      const [text, saved] = [`the user's text ${path}`, join(world.home, "editor")];
      writeFileSync(saved, text);
      await waitFor("the skill's folder", () => {
        try {
          renameSync(saved, world.path("one/demo", path));
          return world.texts.add(text);
        } catch {
          return undefined;
        }
      });
      await Bun.sleep(20 + 7 * index);
      if (index % 3 !== 2) continue;
      all.at(-3).kill("SIGKILL");
      all.push(start());
    }
  } finally {
    for (const child of all) child.kill("SIGKILL");
    await Promise.all(all.map(({ exited }) => exited));
  }
  for (const child of all) expect(await child.stderr.text()).toBe("");
  world.expectRecovery();
});
