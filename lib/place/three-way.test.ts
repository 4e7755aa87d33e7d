import { expect, test } from "bun:test";
import { fileOf, filesOf } from "../core/files.ts";
import { mergeThreeWays } from "./three-way.ts";

const one = (content) =>
  filesOf(
    content === undefined
      ? []
      : [["a", typeof content === "string" ? fileOf(Buffer.from(content, "latin1")) : content]],
  );
const merge = (...sides) => mergeThreeWays(...sides.map(one));

test.each([
  ["different lines", "1\n2\n3\n", "one\n2\n3\n", "1\n2\nthree", "one\n2\nthree"],
  ["the same change", "1\n", "2\n", "2\n", "2\n"],
  ["a CRLF checkout", "1\n2\n3\n", "one\r\n2\r\n3\r\n", "1\n2\nthree\n", "one\n2\nthree\n"],
  ["new line ends upstream", "1\n2\n", "one\n2\n", "1\r\n2\r\n", "one\r\n2\r\n"],
  ["text that is not UTF-8", "\xe9\n2\n3\n", "\xe8\n2\n3\n", "\xe9\n2\n4\n", "\xe8\n2\n4\n"],
  ["lines that objects have as keys", "constructor\n2\n__proto__", "a\n2\n__proto__", "constructor\n2\nb", "a\n2\nb"],
  ["a binary file that one side changed", "\0a", "\0b", "\0a", "\0b"],
  ["a removal of a CRLF checkout", "1\n", "1\r\n", undefined, undefined],
  ["a removal by me", "1\n", undefined, "1\n", undefined],
  ["an addition", undefined, "1\n", undefined, "1\n"],
])("%s merges", (_, base, mine, theirs, expected) => {
  const { files, conflicts } = merge(base, mine, theirs);
  expect(conflicts).toEqual([]);
  expect(files.has("a") ? Buffer.from(files.get("a").read()).toString("latin1") : undefined).toBe(expected);
});

test.each([
  ["lines", "1\n", "2\n", "3\n"],
  ["lines", undefined, "2\n", "3\n"],
  ["whole", "\0a", "\0b", "\0c"],
  ["whole", "\n".repeat(5000), `a${"\n".repeat(5000)}`, `${"\n".repeat(5000)}b`],
  ["removed-by-me", "1\n", undefined, "2\n"],
  ["removed-by-them", "1\n", fileOf("1\n", true), undefined],
])("a conflict of the kind %s is found", (kind, base, mine, theirs) => {
  expect(merge(base, mine, theirs).conflicts).toMatchObject([{ path: "a", kind }]);
});

test("one side's mode joins the other's text", () => {
  expect(merge("1\n", fileOf("1\n", true), "2\n").files.get("a")).toMatchObject({ executable: true });
  expect(merge("1\n", "2\n", fileOf("1\n", true)).files.get("a")).toMatchObject({ executable: true });
});

test("a file cannot stand where the other side has a folder", () => {
  const { conflicts } = mergeThreeWays(filesOf([]), one("1"), filesOf([["a/b", fileOf("")]]));
  expect(conflicts).toMatchObject([{ path: "a", kind: "kind" }]);
});
