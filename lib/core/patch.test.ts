import { expect, test } from "bun:test";
import { applyPatch } from "diff";
import fc from "fast-check";
import { gitPatch } from "./patch.ts";

const side = (text, path = "a.md", executable = false) => ({ path, bytes: Buffer.from(text), executable });

test("a patch turns the old text into the new", () => {
  const text = fc.array(fc.constantFrom("a", "料", "\n", "\n", "-")).map((parts) => parts.join(""));
  fc.assert(
    fc.property(text, text, (from, to) => from === to || applyPatch(from, gitPatch(side(from), side(to))) === to),
    { seed: 2 },
  );
});

test("a file with too many edits to search is replaced whole", () => {
  const [from, to] = ["a", "b"].map((word) => Array(1100).fill(word).join("\n"));
  expect(applyPatch(from, gitPatch(side(from), side(to)))).toBe(to);
});

test.each([
  ["a rename", side("x"), side("x", "b.md"), "diff --git a/a.md b/b.md\nrename from a.md\nrename to b.md\n"],
  ["a mode", side("x"), side("x", "a.md", true), "diff --git a/a.md b/a.md\nold mode 100644\nnew mode 100755\n"],
  [
    "a binary file",
    undefined,
    side("\0"),
    "diff --git a/a.md b/a.md\nnew file mode 100644\nBinary files /dev/null and b/a.md differ\n",
  ],
])("%s is written as Git writes it", (_, before, after, expected) => expect(gitPatch(before, after)).toBe(expected));
