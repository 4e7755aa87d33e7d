import { expect, test } from "bun:test";
import fc from "fast-check";
import { parseManifest } from "./manifest.ts";

const read = (text) => parseManifest(Buffer.from(text));
const piece = fc.constantFrom(
  ..."ab é料:#\"'\\-[]{},&*!|>%@`?~1\t\u00a0\u0085",
  "true",
  "null",
  ": ",
  " #",
  "\n",
  "\r\n",
);
const value = fc.array(piece, { maxLength: 6 }).map((parts) => parts.join(""));

test("parsing never throws", () => {
  const fenced = fc.array(value).map((lines) => Buffer.from(`---\nname: ${lines.join("\n")}\n---\n`));
  fc.assert(
    fc.property(fc.oneof(fc.uint8Array(), fenced), (bytes) => Array.isArray(parseManifest(bytes).problems)),
    { numRuns: 1000 },
  );
});

test("CRLF and a byte order mark change neither the fields nor their lines", () => {
  const clean = "---\nname: demo\ndescription: >-\n  Scales a recipe\n  for more guests.\nlicense: MIT\n---\nBody\n";
  for (const manifest of [read(clean), read(`\ufeff${clean.replaceAll("\n", "\r\n")}`)]) {
    expect(manifest.data).toEqual({ name: "demo", description: "Scales a recipe for more guests.", license: "MIT" });
    expect(manifest.frontmatter.fields.map((field) => manifest.locate(field.keyRange[0]).line)).toEqual([2, 3, 6]);
  }
});

test("only a line of its own closes the frontmatter", () => {
  expect(read('---\ndescription: "a --- b"\nlicense: MIT\n---\n').data).toEqual({
    description: "a --- b",
    license: "MIT",
  });
});

test("a broken value is recovered whole, and costs no other", () => {
  const manifest = read("---\nname: 007\ndescription: Recipe helper: converts\n  units.\nmetadata:\n  a: b\n---\n");
  expect(manifest).toMatchObject({ name: "007", description: "Recipe helper: converts units." });
  expect(manifest.data.metadata).toEqual({ a: "b" });
  expect(manifest.problems).toMatchObject([{ rule: "frontmatter-yaml", start: { line: 3 } }]);
});
