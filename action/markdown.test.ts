import { expect, test } from "bun:test";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { markdownTable } from "../lib/report/markdown.ts";
import { codeBlock, codeSpan, fit, SUMMARY_LIMIT } from "./markdown.mjs";

const markdown = new MarkdownIt({ html: true, linkify: true });
const rowsOf = (text) => markdown.parse(text, {}).filter(({ type }) => type === "td_open").length;

test("what is cut fits, keeps whole rows in order under their heads, and counts the rest", () => {
  const cell = fc.string({ unit: fc.constantFrom("a", "面", "😀", "❌"), minLength: 1, maxLength: 40 });
  const tables = fc.array(fc.array(cell, { minLength: 1, maxLength: 12 }), { minLength: 1, maxLength: 6 });
  const property = fc.property(tables, fc.integer({ min: 30, max: 1500 }), (tables, most) => {
    const sections = tables.map(
      (cells, at) =>
        `### s${at}\n\n${markdownTable(
          [`h${at}`],
          cells.map((text) => [text]),
        )}`,
    );
    const whole = `## title\n\n${sections.join("\n\n")}\n`;
    const cut = fit(whole, { ...SUMMARY_LIMIT, most }, (rows) => `Cut ${rows}.`);
    if (Buffer.byteLength(whole) <= most) return void expect(cut).toBe(whole);
    expect(Buffer.byteLength(cut)).toBeLessThanOrEqual(most);
    expect(cut).toStartWith("## title\n\n");
    expect(cut).toEndWith(`\n\nCut ${rowsOf(whole) - rowsOf(cut)}.\n`);
    expect(cut.match(/^### /gm)?.length).toBe(cut.match(/^### s(\d)\n\n\| h\1 \|\n\| --- \|\n\| /gm)?.length);
    const rest = whole.split("\n").values();
    for (const line of cut.split("\n").filter(Boolean).slice(0, -1))
      expect(rest.some((old) => old === line)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("skills that passed go first, then warnings, then errors", () => {
  const skills = markdownTable(
    ["Skill", "Lint"],
    [
      ["passed", "✅ and a long summary"],
      ["failed", "❌ 1 error"],
    ],
  );
  const findings = markdownTable(
    ["Level", "Rule"],
    [
      ["warning", "`bom`", "a long message"],
      ["error", "`ref-missing`", "short"],
    ],
  );
  let text = `${skills}\n\n### failed\n\n${findings}\n`;
  for (const gone of ["passed", "warning", "ref-missing", "failed"]) {
    expect(text).toContain(gone);
    text = `${fit(text, { ...SUMMARY_LIMIT, most: Buffer.byteLength(text) - 1 }, () => "").trim()}\n`;
    expect(text).not.toContain(gone);
  }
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
