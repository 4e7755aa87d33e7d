// The promise of a sync: whatever people and agents edit or delete, and whenever it is killed, no line is lost.
import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import fc from "fast-check";
import { Scratch } from "../../../cmd/specs/harness.ts";
import { fileOf, filesOf, textOf } from "../../core/files.ts";
import { watchWrites } from "../../place/fixtures/disk-seam.ts";
import { storeAt } from "../store.ts";
import { syncFolder } from "./sync.ts";

/** Raise it for a longer search. */
const RUNS = Number(process.env.SKILLZ_TEST_RUNS ?? 30);
const PATHS = ["SKILL.md", "references/a.md", "b.md"];
const STEPS = "One.\nTwo.\nThree.\nFour.\nFive.\nSix.\n";
const entryOf = (id) => `---\nname: ${id}\ndescription: Cooks.\n---\n${STEPS}`;
const marksIn = (texts) => new Set(texts.join("\n").match(/mark \d+\./g));

class World extends Scratch {
  store = storeAt(this.path("store.db"));
  /** The lines that somebody wrote, and that nobody has since deleted while seeing them. */
  alive = new Set();
  marks = 0;
  wasKilled = false;
  ids = ["tea", "rye"];

  filesOn = {
    folder: (id) =>
      Object.fromEntries(
        PATHS.flatMap((path) =>
          this.exists(`skills/${id}/${path}`) ? [[path, this.read(`skills/${id}/${path}`)]] : [],
        ),
      ),
    store: (id) =>
      Object.fromEntries([...(this.store.open(id)?.files ?? [])].map(([path, file]) => [path, textOf(file)])),
  };

  change(side, id, edit) {
    const before = this.filesOn[side](id);
    const after = edit({ ...before });
    const kept = marksIn(Object.values(after));
    for (const mark of marksIn(Object.values(before))) if (!kept.has(mark)) this.alive.delete(mark);
    if (side === "store") {
      const files = filesOf(PATHS.flatMap((path) => (after[path] ? [[path, fileOf(after[path])]] : [])));
      this.store.update(id, () => (files.size > 0 ? { name: id, description: "Cooks.", files } : undefined));
      return;
    }
    for (const path of PATHS) {
      if (after[path] === undefined) rmSync(this.path("skills", id, path), { force: true });
      else if (after[path] !== before[path]) this.write({ [`skills/${id}/${path}`]: after[path] });
    }
  }

  edit({ action, side, skill, path, line }) {
    const id = this.ids[skill];
    this.change(side, id, (files) => {
      if (action === "delete skill") return {};
      if (action === "delete file") return path === "SKILL.md" ? files : { ...files, [path]: undefined };
      if (action === "delete line")
        return files[path] ? { ...files, [path]: files[path].replace(/mark.*\n/, "") } : files;
      files["SKILL.md"] ??= entryOf(id);
      const lines = (files[path] ?? STEPS).split("\n");
      const mark = `mark ${this.marks++}.`;
      lines.splice(-1 - line, 0, mark);
      this.alive.add(mark);
      return { ...files, [path]: lines.join("\n") };
    });
  }

  /** After a kill no call reaches the disk, and the store's transaction is never committed. */
  async sync({ killAt = Number.POSITIVE_INFINITY, prefer }) {
    let calls = 0;
    const step = () => {
      if (calls++ >= killAt) throw new Error("killed");
    };
    const together = (work) => this.store.together(() => [work(), step()][0]);
    const options = { folder: this.path("skills"), dryRun: false, prefer, keepIn: this.path("kept") };
    try {
      return (await watchWrites(step, () => syncFolder({ ...this.store, together }, options))).skills;
    } catch (error) {
      if (error.message !== "killed") throw error;
    } finally {
      this.wasKilled ||= calls > killAt;
    }
  }

  marksBelow = (folder) =>
    marksIn(this.exists(folder) ? this.list(folder).map((path) => this.read(`${folder}/${path}`)) : []);
  marksOn = (side) => marksIn(this.ids.flatMap((id) => Object.values(this.filesOn[side](id))));
  sides = (id) => [this.filesOn.folder(id), this.filesOn.store(id)];

  expectNoneLost() {
    const found = new Set([...this.marksBelow("skills"), ...this.marksOn("store")]);
    expect([...this.alive].filter((mark) => !found.has(mark))).toEqual([]);
  }

  async syncAndCheck() {
    const before = Object.fromEntries(this.ids.map((id) => [id, this.sides(id)]));
    const skills = await this.sync({});
    for (const id of this.ids) {
      const error = skills.find((skill) => skill.id === id)?.error;
      const [folder, store] = this.sides(id);
      if (!error) expect(folder).toEqual(store);
      else if (!this.wasKilled) expect([error.code, folder, store]).toEqual(["merge_conflict", ...before[id]]);
    }
    if (!this.wasKilled && skills.every(({ error }) => !error)) expect(this.marksOn("folder")).toEqual(this.alive);
    return skills;
  }

  /** What loses a conflict is in the store's history or in a saved copy. */
  async settle(prefer) {
    await this.sync({ prefer });
    const history = this.ids.flatMap((id) => this.store.history.versions(id).map(({ file }) => textOf(file)));
    const [saved, current] = [new Set([...marksIn(history), ...this.marksBelow("kept")]), this.marksOn("store")];
    for (const mark of this.alive) if (!current.has(mark) && saved.has(mark)) this.alive.delete(mark);
    // The side that won may have had a line that the other had deleted.
    for (const mark of current) this.alive.add(mark);
  }
}

const side = fc.constantFrom("folder", "store");
const edit = fc.record({
  action: fc.constantFrom(...Array(6).fill("add line"), "delete line", "delete file", "delete skill"),
  side,
  skill: fc.nat(1),
  path: fc.constantFrom(...PATHS),
  line: fc.nat(5),
});
const step = fc.oneof(
  { arbitrary: edit, weight: 12 },
  { arbitrary: fc.constant({ action: "sync" }), weight: 4 },
  { arbitrary: fc.record({ action: fc.constant("kill"), killAt: fc.integer({ min: 0, max: 40 }) }), weight: 2 },
  { arbitrary: fc.record({ action: fc.constant("settle"), side }), weight: 1 },
);

test("edits in the folder and the store, syncs and kills lose no line, and leave the tests alone", async () => {
  const seen = { merges: 0, conflicts: 0, kills: 0 };
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 8, maxLength: 24, size: "max" }),
    side,
    async (steps, winner) => {
      const world = new World({ "skills/tea/SKILL.md": entryOf("tea"), "skills/tea/tests/run.sh": "Mine." });
      await world.syncAndCheck();
      for (const next of steps) {
        if (next.action === "sync") {
          const skills = await world.syncAndCheck();
          seen.merges += skills.filter(({ toStore, toFolder }) => toStore.length > 0 && toFolder.length > 0).length;
          seen.conflicts += skills.filter(({ error }) => error).length;
        } else if (next.action === "kill") await world.sync(next);
        else if (next.action === "settle") await world.settle(next.side);
        else world.edit(next);
        world.expectNoneLost();
      }
      await world.settle(winner);
      world.expectNoneLost();
      const last = await world.syncAndCheck();
      expect(last.filter(({ error, toStore, toFolder }) => !error && toStore.length + toFolder.length > 0)).toEqual([]);
      expect(world.read("skills/tea/tests/run.sh")).toBe("Mine.");
      seen.kills += Number(world.wasKilled);
      world.store.close();
    },
  );
  await fc.assert(property, { seed: 14, numRuns: RUNS });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(2);
});

test("after a kill at any step of a merge, a deletion and a creation, the next sync finishes them", async () => {
  for (let killAt = 0; ; killAt++) {
    const world = new World({
      "skills/tea/SKILL.md": entryOf("tea"),
      "skills/tea/b.md": STEPS,
      "skills/rye/SKILL.md": entryOf("rye"),
      "skills/rye/b.md": STEPS,
    });
    world.ids.push("oat");
    await world.sync({});
    const add = { action: "add line", skill: 0, path: "SKILL.md" };
    world.edit({ ...add, side: "folder", line: 0 });
    world.edit({ ...add, side: "store", line: 5 });
    world.edit({ ...add, side: "store", line: 0, path: "references/a.md" });
    world.edit({ ...add, side: "store", action: "delete file", path: "b.md" });
    world.edit({ ...add, side: "store", line: 0, skill: 2 });
    world.edit({ side: "store", action: "delete skill", skill: 1 });
    await world.sync({ killAt });
    expect((await world.syncAndCheck()).filter(({ error }) => error)).toEqual([]);
    expect(world.marksOn("folder")).toEqual(world.alive);
    expect(world.list("skills")).toEqual(["oat/SKILL.md", "tea/SKILL.md", "tea/references/a.md"]);
    world.store.close();
    if (!world.wasKilled) return expect(killAt).toBeGreaterThan(20);
  }
});
