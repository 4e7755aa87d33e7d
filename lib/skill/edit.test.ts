import { expect, test } from "bun:test";
import fc from "fast-check";
import { parse } from "yaml";
import { rewritten } from "./edit.ts";
import { parseManifest } from "./manifest.ts";

const edit = (text, changes) => Buffer.from(rewritten(parseManifest(Buffer.from(text)), changes).bytes).toString();
const around = (field) =>
  `---\n# above\nname: soup # beside\n${field}\n# below\nlicense:   'MIT'\nmetadata: {author: me}\n---\nBody`;

const FORMS = [
  ["description: Old", "description: New"],
  ["description: Old # why", 'description: "New" # why'],
  ['description: "Old\n  and older"', "description: New"],
  ["description: >- # why\n  Old\n\n  # text\n", 'description: "New" # why\n'],
  ["description:\n  Old\n  and older", "description:\n  New"],
  ["description:", "description: New"],
  ["description: # why", 'description: "New" # why'],
  ["description: Use when: cold", "description: New"],
  ["description: [a, b]", "description: New"],
];

test.each(FORMS)("only the value changes in %j", (old, expected) => {
  expect(edit(around(old), { description: "New" })).toBe(around(expected));
  const saved = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  expect(edit(saved(around(old)), { description: "New" })).toBe(saved(around(expected)));
});

test("any text reads back, in either YAML version, with the other keys as they were", () => {
  const texts = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.string(),
    fc.constantFrom("no", "a\n---\nb", "1e3", "\x85"),
  );
  const forms = fc.constantFrom(
    ...FORMS.map(([old]) => around(old)),
    "---\n{ name: soup, description: Old, license: MIT }\n---\n",
  );
  const property = fc.property(forms, texts, (text, description) => {
    const yaml = edit(text, { description }).split(/^---$/m)[1] ?? "";
    for (const version of ["1.1", "1.2"] as const) {
      expect(parse(yaml, { version })).toMatchObject({ name: "soup", description, license: "MIT" });
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a missing key, or missing frontmatter, is added", () => {
  expect(edit("---\nlicense: MIT\n---\nBody", { name: "a" })).toBe("---\nname: a\nlicense: MIT\n---\nBody");
  expect(edit("Body", { name: "a", description: "B" })).toBe("---\nname: a\ndescription: B\n---\nBody");
});

test("an edit that would change more is refused", () => {
  expect(() => edit("---\ndescription: &d Old\nsummary: *d\n---\n", { description: "New" })).toThrow("stays as it is");
  expect(() => edit(Buffer.from("---\nauthor: Ren\xe9\n---\n", "latin1"), { body: "New" })).toThrow("stays as it is");
});
