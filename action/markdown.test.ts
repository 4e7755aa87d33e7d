import { expect, test } from "bun:test";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { codeBlock, codeSpan, SUMMARY_LIMIT, shortReport } from "./markdown.mjs";

const markdown = new MarkdownIt({ html: true, linkify: true });
const countRows = (text) => markdown.parse(text, {}).filter(({ type }) => type === "list_item_open").length;
const finding = (severity, message) => ({ rule: "a-rule", severity, message, file: "SKILL.md", line: 1 });
const shorten = (skills, most) =>
  shortReport({ skills, summary: { passed: 1, failed: 1 } }, { ...SUMMARY_LIMIT, most });

test("a short report fits, and counts each row that it leaves out", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "面", "😀", "`", "\n- "), minLength: 1, maxLength: 40 });
  const property = fc.property(
    fc.array(text, { maxLength: 12 }),
    fc.integer({ min: 150, max: 1500 }),
    (texts, most) => {
      const skills = texts.map((text, at) => ({
        path: `s${at}`,
        outcome: "fail",
        diagnostics: [finding("error", text)],
      }));
      const short = shorten(skills, most);
      expect(Buffer.byteLength(short)).toBeLessThanOrEqual(most);
      const leftOut = Number(/size limit: (\d+)/.exec(short)?.[1] ?? 0);
      expect(countRows(short) + leftOut).toBe(2 * skills.length);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("skills that passed go first, then warnings, then errors of any layer, then skills that failed", () => {
  const long = (word) => word.padEnd(200, ".");
  const skills = [
    { path: long("fine"), outcome: "pass", diagnostics: [] },
    {
      path: "broken",
      outcome: "fail",
      diagnostics: [finding("warn", long("doubtful"))],
      trigger: { diagnostics: [finding("error", long("missed"))] },
    },
  ];
  const keptAt = (most) => shorten(skills, most).match(/broken `|missed|doubtful|fine/g);
  expect(keptAt(2000)).toEqual(["broken `", "missed", "doubtful", "fine"]);
  expect(keptAt(800)).toEqual(["broken `", "missed", "doubtful"]);
  expect(keptAt(550)).toEqual(["broken `", "missed"]);
  expect(keptAt(300)).toEqual(["broken `"]);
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
