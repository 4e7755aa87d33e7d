import { expect, test } from "bun:test";
import fc from "fast-check";
import { Scratch } from "../../cmd/specs/harness.ts";
import { fileOf, filesOf } from "../core/files.ts";
import { writeOutput } from "./output.ts";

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
