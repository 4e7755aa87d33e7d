import { expect, test } from "bun:test";
import fc from "fast-check";
import { LineSplitter } from "./lines.ts";

test("gives the same lines wherever the stream is cut, even inside a character", () => {
  const lines = fc.array(fc.stringMatching(/^[a-z{"袜😀]{1,12}$/u));
  const property = fc.property(
    lines,
    fc.constantFrom("\n", "\r\n", "\n\n"),
    fc.integer({ min: 1, max: 9 }),
    (given, end, size) => {
      const found = [];
      const splitter = new LineSplitter(100, (line) => found.push(line));
      const bytes = Buffer.from(given.join(end));
      for (let at = 0; at < bytes.length; at += size) splitter.add(bytes.subarray(at, at + size));
      splitter.flush();
      expect(found).toEqual(given);
    },
  );
  fc.assert(property, { seed: 13, numRuns: 200 });
});

test("passes on nothing from a line that is too long, or after it", () => {
  const found = [];
  const splitter = new LineSplitter(4, (line) => found.push(line));
  expect(["1234\n12", "345\nok\n", "ok\n"].map((text) => splitter.add(Buffer.from(text)))).toEqual([
    true,
    false,
    false,
  ]);
  splitter.flush();
  expect(found).toEqual(["1234"]);
});
