import { describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import fc from "fast-check";
import { Scratch } from "../../cmd/specs/harness.ts";
import { fileOf, filesOf } from "../core/files.ts";
import { ignoringCase } from "./fixtures/disk-seam.ts";
import { removeOutput, writeOutput } from "./output.ts";
import { readReceipt } from "./receipt.ts";

const path = fc.array(fc.constantFrom("a", "b", "c"), { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));
const tree = fc
  .dictionary(path, fc.record({ text: fc.constantFrom("1", "2"), executable: fc.boolean() }), {
    minKeys: 1,
    maxKeys: 5,
  })
  .map((files) =>
    Object.entries(files).filter(([file]) => !Object.keys(files).some((other) => other.startsWith(`${file}/`))),
  );
const outputOf = (files) => ({
  name: "demo",
  files: filesOf(files.map(([file, { text, executable }]) => [file, fileOf(text, executable)])),
});

test("after any series of builds, the folder holds exactly the last", () => {
  fc.assert(
    fc.property(fc.array(tree, { minLength: 2, maxLength: 4 }), (builds) => {
      const s = new Scratch();
      for (const files of builds) writeOutput(outputOf(files), s.dir);
      const found = s
        .list("demo")
        .map((file) => [file, { text: s.read(`demo/${file}`), executable: s.isExecutable(`demo/${file}`) }]);
      expect(Object.fromEntries(found)).toEqual(Object.fromEntries(builds.at(-1)));
      expect(writeOutput(outputOf(builds.at(-1)), s.dir).changed).toEqual([]);
    }),
    { numRuns: 60 },
  );
});

test("a user's file, new or edited, is never lost: it stays, or is saved", () => {
  fc.assert(
    fc.property(tree, path, tree, fc.boolean(), (first, mine, second, force) => {
      const s = new Scratch();
      writeOutput(outputOf(first), s.dir);
      fc.pre(!first.some(([file]) => file.startsWith(`${mine}/`) || mine.startsWith(`${file}/`)));
      s.write({ [`demo/${mine}`]: "mine" });
      const contents = () => s.list().map((file) => s.read(file));
      const before = contents();
      try {
        writeOutput(outputOf(second), s.dir, force ? s.path("kept") : undefined);
        for (const [file, { text }] of second) expect(s.read(`demo/${file}`)).toBe(text);
      } catch (error) {
        expect(force).toBe(false);
        expect(error.code).toBe(first.some(([file]) => file === mine) ? "destination_edited" : "destination_foreign");
        expect(contents()).toEqual(before);
      }
      expect(contents()).toContain("mine");
    }),
    { numRuns: 100 },
  );
});

test("nothing is written or removed through a link in the output", () => {
  const s = new Scratch({ "mine/a": "1" });
  writeOutput(outputOf([["b/a", { text: "1" }]]), s.dir);
  s.remove("demo/b");
  s.write({ "demo/b": { link: "../mine" } });
  expect(() => writeOutput(outputOf([["b/a", { text: "2" }]]), s.dir)).toThrow("not written by skillz");
  writeOutput(outputOf([["c", { text: "1" }]]), s.dir);
  expect(s.read("mine/a")).toBe("1");
});

test("a file that cannot be read leaves the last output whole", () => {
  const s = new Scratch();
  writeOutput(outputOf([["a", { text: "1" }]]), s.dir);
  const failing = { size: 1, executable: false, read: () => s.bytes("gone") };
  expect(() =>
    writeOutput(
      {
        name: "demo",
        files: filesOf([
          ["a", fileOf("2")],
          ["b", failing],
        ]),
      },
      s.dir,
    ),
  ).toThrow();
  expect([s.list(), s.read("demo/a")]).toEqual([[".demo.skillz.json", "demo/a"], "1"]);
});

describe.each([
  ["refs/API.md", "refs/api.md"],
  ["Refs/api.md", "refs/api.md"],
])("where letter case is ignored, renaming %s to %s", (from, to) => {
  const build = (s, path, text, keepIn?) =>
    ignoringCase(() => writeOutput(outputOf([[path, { text }]]), s.dir, keepIn));

  test.each(["1", "2"])("gives the file its new name, with the text %s", (text) => {
    const s = new Scratch();
    build(s, from, "1");
    build(s, to, text);
    expect(s.list("demo")).toEqual([to]);
    expect(s.read(`demo/${to}`)).toBe(text);
  });

  test("does not cost an edit of the output", () => {
    const s = new Scratch();
    build(s, from, "1");
    s.write({ [`demo/${from}`]: "mine" });
    expect(() => build(s, to, "1")).toThrow("has changed since");
    const { saved } = build(s, to, "1", s.path("kept"));
    expect(s.read(`${saved[0]}/${from}`)).toBe("mine");
  });
});

test("the receipt keeps how the script was built until the folder is written again", () => {
  const s = new Scratch();
  writeOutput({ ...outputOf([["a", { text: "1" }]]), minified: true }, s.dir);
  writeOutput({ name: "demo", archive: () => [Buffer.from("z"), Buffer.from("ip")] }, s.dir);
  expect(readReceipt(s.path("demo")).minified).toBe(true);
  removeOutput(s.path("demo"));
  expect(readdirSync(s.dir).sort()).toEqual([".demo.skillz.json", "demo.zip"]);
  expect(s.read("demo.zip")).toBe("zip");
});

test("a journal that came with somebody's repository moves nothing out of the skill", () => {
  const journal = (path) => JSON.stringify([{ id: 0, path, ours: [], drafted: [] }]);
  const work = "out/.demo.lock.skillz-tmp";
  const s = new Scratch({
    [`${work}/a.work-journal.json`]: journal("../../planted"),
    [`${work}/a.work-old-0`]: "x",
    [`${work}/b.work-journal.json`]: journal("up/planted"),
    [`${work}/b.work-old-0`]: "x",
    "out/demo/up": { link: "../.." },
  });
  writeOutput(outputOf([["a", { text: "1" }]]), s.path("out"), s.path("kept"));
  expect(s.exists("planted")).toBe(false);
});
