import { expect, test } from "bun:test";
import fc from "fast-check";
import { parse } from "yaml";
import { fileOf, filesOf } from "../core/files.ts";
import { completeSkill } from "./entry.ts";

const completed = (text, description = "Bakes bread.") =>
  completeSkill("bread", { name: "Daily Bread", description, files: filesOf([["SKILL.md", fileOf(text)]]) }).manifest;
const FIELDS = "name: bread\ndescription: Bakes bread.\n";

test.each([
  ["# Bread\n", `---\n${FIELDS}---\n# Bread\n`],
  ["", `---\n${FIELDS}---\n`],
  ["\ufeff# Bread\r\n", `\ufeff---\n${FIELDS}---\n# Bread\n`.replaceAll("\n", "\r\n")],
  ["---\nlicense: MIT # kept\n---\nx", `---\n${FIELDS}license: MIT # kept\n---\nx`],
  ['---\nname: own\ndescription: ""\n---\n', "---\nname: own\ndescription: Bakes bread.\n---\n"],
  ["---\nname:\ndescription:\n---\n", `---\n${FIELDS}---\n`],
])("%j gets what it lacks", (text, expected) => {
  expect(Buffer.from(completed(text).bytes).toString()).toBe(expected);
});

test.each([
  ["has a description", Buffer.from("\ufeff---\r\ndescription: Its own.\r\n---\r\n")],
  ["is one flow mapping", Buffer.from("---\n{license: MIT}\n---\n")],
  ["is never closed", Buffer.from("---\nname: own\ndescription: Its own.\n# Bread\n")],
  ["is not UTF-8", Buffer.from("# Br\xf6t", "latin1")],
])("a file that %s stays as it is", (_, bytes) => {
  expect(completed(bytes).bytes).toEqual(bytes);
});

test("any description reads back the same in YAML 1.1 and 1.2", () => {
  const tricky = fc.constantFrom("yes", "a: b", "a #b", "a\n---\nname: x", "null", "1e3", "a\u0085b", "- a");
  const property = fc.property(
    fc.oneof(tricky, fc.string({ minLength: 1 }), fc.string({ unit: "binary", minLength: 1 })),
    (description) => {
      const { text, frontmatter, body } = completed("body", description);
      for (const version of ["1.1", "1.2"] as const) {
        expect(parse(text.slice(...frontmatter.range), { version })).toEqual({ name: "bread", description });
      }
      expect(body).toBe("body");
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});
