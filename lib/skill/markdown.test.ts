import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { codeSpansOf, oracleOutline, scannerOutline } from "./fixtures/markdown-oracle.ts";
import { itemAt, scanMarkdown } from "./markdown.ts";

const addresses = (text) => scanMarkdown(text).links.map(({ destination }) => text.slice(...destination));

describe("links", () => {
  test.each([
    ['[a](x.md "title") ![b](<y z.png>) [c]( w(1).md )', ["x.md", "y z.png", "w(1).md"]],
    ["[![badge](b.svg)](x.md)", ["x.md", "b.svg"]],
    ["[a][One] and [two]\n\n[one]: x.md\n[two]:\n  <y.md> 'title'\n[unused]: z.md", ["x.md", "y.md", "z.md"]],
    [`<a title="href=no" href='x.md'>a</a> <img\n src=y.png>`, ["x.md", "y.png"]],
    ["<important>\nRead [a](x.md).\n</important>", ["x.md"]],
    ["[a](references/API guide.md) but [b](see the notes)", ["references/API guide.md"]],
    ["| a ` | b |\n|---|---|\n| [a](x.md) | ` |", ["x.md"]],
    ["1. Step\n\n    [a](x.md)", ["x.md"]],
    ["- ```\n  open\n- [a](x.md)", ["x.md"]],
    ["<!-- note --> [a](x.md)", ["x.md"]],
    ["<!-- note\n\n[a](x.md)", ["x.md"]],
  ])("finds those of %j", (text, expected) => {
    expect(addresses(text)).toEqual(expected);
    expect(addresses(text.replaceAll("\n", "\r\n"))).toEqual(expected);
  });

  test.each([
    "```\n[a](x.md)\n```",
    "~~~md\n```\n[a](x.md)\n~~~",
    "````\n```\n[a](x.md)\n```\n````",
    "> 1. ```\n>    [a](x.md)\n>    ```",
    "<example>\n```\n\n[a](x.md)\n```\n</example>",
    "    [a](x.md)",
    "`[a](x.md)` and ``a ` [b](y.md)``",
    "<!--\n\n[a](x.md)\n\n-->\ntext <!-- [b](y.md) -->",
    "\\[a](x.md) [b]\\(y.md)",
    "[^1]: footnote",
  ])("finds none in %j", (text) => {
    expect(addresses(text)).toEqual([]);
  });
});

test("headings are those outside code, with their ranges", () => {
  const text = "---\na: b\n---\n# One #\n```sh\n# comment\n```\nTwo\n---\n#tag\n> ### C#\n";
  const { headings } = scanMarkdown(text, text.indexOf("# One"));
  expect(headings.map((heading) => [heading.level, heading.text, text.slice(...heading.range)])).toEqual([
    [1, "One", "# One #"],
    [2, "Two", "Two\n---"],
    [3, "C#", "### C#"],
  ]);
});

test("a code block has its info and content, and is found by offset", () => {
  const text = "a\r\n``` sh x\r\nls\r\n```\r\nb";
  const { codeBlocks } = scanMarkdown(text);
  expect(codeBlocks.map(({ info, content }) => [info, text.slice(...content)])).toEqual([["sh x", "ls\r\n"]]);
  expect(["a", "ls", "b"].map((word) => itemAt(codeBlocks, text.indexOf(word)))).toEqual([
    undefined,
    codeBlocks[0],
    undefined,
  ]);
});

const joined = (parts, maxLength) => fc.array(fc.constantFrom(...parts), { maxLength }).map((all) => all.join(""));

test("agrees with markdown-it on generated blocks", () => {
  const prefix = joined(["> ", "- ", "1. ", "  ", " "], 2);
  const content = fc.constantFrom("", "word", "[a](x.md)", "`c`", "```", "````", "~~~", "# h", "===", "---", "* * *");
  // Left out: empty items, and a marker four columns in, which markdown-it lets end a lazy paragraph.
  const line = fc
    .tuple(prefix, content)
    .filter(([start, rest]) => (rest !== "" || !/[-.]/.test(start)) && (start !== "    " || /^[w[]/.test(rest)));
  const document = fc.array(line, { maxLength: 10 }).map((lines) => lines.map((parts) => parts.join("")).join("\n"));
  fc.assert(
    fc.property(document, (text) => void expect(scannerOutline(text)).toEqual(oracleOutline(text))),
    { seed: 1, numRuns: 1500 },
  );
});

test("agrees with markdown-it on generated inline text", () => {
  const parts = ["[", "]", "(", ")", "](x)", "![i](y)", "`", "``", "\\[", "\\`", " ", "a", ' "t"', "<b>", "[r]"];
  // Left out: brackets inside a reference's label, which markdown-it allows and CommonMark does not.
  const document = joined(parts, 12)
    .filter((line) => !/\]\[[^\]]*\[/.test(line))
    .map((line) => `a ${line} b c\n\n[r]: z`);
  fc.assert(
    fc.property(document, (text) => void expect(scannerOutline(text)).toEqual(oracleOutline(text))),
    { seed: 1, numRuns: 1500 },
  );
});

test("ranges stay inside any text", () => {
  const parts = [..."[]()<>`~#-!\\\"'|: \t\r\na", "```", "<!--", "-->", "<a href="];
  fc.assert(
    fc.property(joined(parts, 40), (text) => {
      const { links, codeBlocks, headings, comments } = scanMarkdown(text);
      const codeSpans = codeSpansOf(text);
      const ranges = [...links, ...codeSpans, ...codeBlocks, ...headings].flatMap(Object.values).filter(Array.isArray);
      return [...ranges, ...comments].every(([start, end]) => start >= 0 && start <= end && end <= text.length);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
