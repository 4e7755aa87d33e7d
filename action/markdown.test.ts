import { expect, test } from "bun:test";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { codeBlock, codeSpan, fitted, SUMMARY_LIMIT } from "./markdown.mjs";

const markdown = new MarkdownIt({ html: true, linkify: true });

test("a report is made to fit, keeps its verdict, and counts each row that it leaves out", () => {
  const row = fc.string({ unit: fc.constantFrom("a", "面", "😀"), minLength: 20, maxLength: 200, size: "max" });
  const property = fc.property(fc.array(row, { maxLength: 12 }), fc.integer({ min: 150, max: 3000 }), (rows, most) => {
    const report = `## skillz check\n\n1 failed\n\n${rows.map((text) => `- ${text}\n`).join("")}`;
    const short = fitted(report, { ...SUMMARY_LIMIT, most });
    expect(Buffer.byteLength(short)).toBeLessThanOrEqual(most);
    expect(short).toContain("1 failed");
    const leftOut = Number(/size limit: (\d+)/.exec(short)?.[1] ?? 0);
    expect((short.match(/^- /gm)?.length ?? 0) + leftOut).toBe(rows.length);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("any text stays code", () => {
  const text = fc.string({
    unit: fc.constantFrom("`", "```", "\n", "\r", " ", "<b>", "[a](b)", "\\", "a"),
    minLength: 1,
  });
  const property = fc.property(text, (text) => {
    const typesOf = (tokens) => tokens.map(({ type }) => type);
    expect(typesOf(markdown.parse(`${codeBlock(text)}\n`, {}))).toEqual(["fence"]);
    const [, line, ...rest] = markdown.parse(`a ${codeSpan(text)}`, {});
    expect(typesOf([...line.children, ...rest])).toEqual(["text", "code_inline", "paragraph_close"]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
