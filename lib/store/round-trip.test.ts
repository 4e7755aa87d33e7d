import { expect, test } from "bun:test";
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { Scratch } from "../../cmd/specs/harness.ts";
import { readFolder } from "../core/folder.ts";
import { stage, zipOf } from "../skill/stage.ts";
import { openTarget } from "../source/open.ts";
import { exportSkill } from "./export.ts";
import { freshPath, plain } from "./fixtures/stores.ts";
import { importSkills } from "./import.ts";
import { storeAt } from "./store.ts";

const part = fc.constantFrom("a", "b c", "数据", "🍞", "it's", "%20", "__proto__");
const path = fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => `${parts.join("/")}.dat`);
const content = fc.oneof(
  fc.uint8Array({ size: "medium" }),
  fc.string({ unit: "binary" }),
  fc.constantFrom("", "\ufeffa\r\n", "a\0b"),
);
const entry = fc.constantFrom(
  "---\nname: trip\ndescription: Travels.\n---\n",
  "\ufeff---\r\nname: trip\r\ndescription: a: b\r\n---\r\n",
  "---\ndescription: Has no name.\n---\n",
  Buffer.from("---\nname: trip\ndescription: Br\xf6t.\n---\n", "latin1"),
);

test("folder to zip to store to folder gives the same bytes and modes", async () => {
  const store = storeAt(freshPath());
  // One id and one place for all runs, so that each also replaces what the last one left.
  const out = new Scratch().path("out");
  const property = fc.asyncProperty(entry, fc.array(fc.tuple(path, content, fc.boolean())), async (text, others) => {
    const scratch = new Scratch({ "trip/SKILL.md": text });
    for (const [path, content, executable] of others) {
      scratch.write({ [`trip/${path}`]: content });
      chmodSync(scratch.path("trip", path), executable ? 0o755 : 0o644);
    }
    writeFileSync(
      join(scratch.dir, "trip.zip"),
      zipOf(stage(openTarget({ kind: "folder", path: scratch.path("trip") })).staged),
    );
    await importSkills(store, { words: ["trip.zip"], cwd: scratch.dir });
    exportSkill("trip", store.open("trip"), out);
    expect(plain(readFolder(out).files)).toEqual(plain(readFolder(scratch.path("trip")).files));
  });
  await fc.assert(property, { seed: 3, numRuns: 40 });
}, 60_000);

test("an opened skill reads as it was opened, whatever is saved meanwhile", async () => {
  const scratch = new Scratch({ "trip/SKILL.md": "first" });
  const store = storeAt(freshPath());
  const save = () => importSkills(store, { words: ["trip"], cwd: scratch.dir });
  await save();
  const { files } = store.open("trip");
  scratch.write({ "trip/SKILL.md": "second" });
  await save();
  expect(plain(files)).toEqual({ "SKILL.md": "644 first" });
});
