import { expect, test } from "bun:test";
import sarifSchema from "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json";
import { parseXml } from "@rgrove/parse-xml";
import Ajv from "ajv";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { fileOf, filesOf } from "../core/files.ts";
import { verbatim } from "../core/locale.ts";
import { ALL_RULES } from "../lint/all-rules.ts";
import { githubAnnotations } from "./github.ts";
import { junitXml, lintSuite } from "./junit.ts";
import { findingsMarkdown } from "./markdown.ts";
import { sarifLog } from "./sarif.ts";
import { paintOf } from "./style.ts";
import { findingsText } from "./text.ts";

const awkward = fc
  .array(
    fc.constantFrom(..."a 料🍲<>&\"'|`*_\\%,:#{}\n\r\0\x1b\ufffe", "\ud800", "]]>", "\n::error::", "[a](b)", "<b>"),
    { minLength: 1 },
  )
  .map((parts) => parts.join(""));
const at = (line, column) => ({ line, column });
const diagnostic = (text, more) => ({
  rule: "bom",
  severity: "error",
  file: "SKILL.md",
  message: verbatim(text),
  start: at(2, 3),
  end: at(2, 5),
  ...more,
});
const skillOf = (text) => ({
  path: `x${text}`,
  name: `x${text}`,
  diagnostics: [diagnostic(`x${text}`), diagnostic("b", { severity: "info", start: undefined, end: undefined })],
});
const always = (check) => fc.assert(fc.property(awkward, check), { seed: 1, numRuns: 200 });
const elements = (node) => node.children.filter((child) => child.type === "element");

test("JUnit is well-formed for any text, and counts each outcome", () => {
  always((text) => {
    const cases = ["pass", "fail", "error", "skip"].map((outcome) => ({
      name: text,
      outcome,
      message: text,
      details: text,
      seconds: 0.5,
    }));
    const { root } = parseXml(
      junitXml([{ name: text, cases }, lintSuite(skillOf(text), { strict: false, locale: "en" })]),
    );
    expect(root.attributes).toMatchObject({ tests: "5", failures: "2", errors: "1", skipped: "1", time: "2.000" });
    expect(elements(elements(root)[0]).map((one) => elements(one)[0].name)).toEqual([
      "system-out",
      "failure",
      "error",
      "skipped",
    ]);
  });
  const { root } = parseXml(junitXml([{ name: 'a "<b>"\n&', cases: [] }]));
  expect(elements(root)[0].attributes.name).toBe('a "<b>"\n&');
});

test("a warning fails a JUnit case only under --strict", () => {
  const skill = { path: "demo", name: "demo", diagnostics: [diagnostic("a", { severity: "warn" })] };
  expect([false, true].map((strict) => lintSuite(skill, { strict, locale: "en" }).cases[0].outcome)).toEqual([
    "pass",
    "fail",
  ]);
});

test("SARIF is valid by its schema", () => {
  // The schema says draft 4, and uses nothing that later drafts read otherwise.
  const { $schema: _draft, id: _id, ...schema } = sarifSchema;
  const isValid = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false }).compile(schema);
  always((text) => {
    const log = JSON.parse(sarifLog([skillOf(text)], ALL_RULES, "en"));
    expect(isValid(log) || isValid.errors).toBe(true);
    const [{ tool, results }] = log.runs;
    expect(tool.driver.rules[results[0].ruleIndex].id).toBe("bom");
    expect(decodeURIComponent(results[0].locations[0].physicalLocation.artifactLocation.uri)).toBe(
      `x${text}/SKILL.md`.toWellFormed(),
    );
  });
  expect(isValid({ version: "2.1.0", runs: [{}] })).toBe(false);
});

test("a GitHub annotation is one line, whatever its text", () => {
  always((text) => {
    expect(githubAnnotations([skillOf(text)], "en")).toMatch(
      /^::error file=[^:,\r\n]+,line=2,endLine=2,col=3,endColumn=5,title=bom::[^\r\n]+\n::notice file=[^:,\r\n]+,title=bom::b\n$/,
    );
  });
});

test("in Markdown a skill's text stays text, in its own cell", () => {
  always((text) => {
    const html = new MarkdownIt({ html: true, linkify: true }).render(
      findingsMarkdown([skillOf(text)], true, { locale: "en" }),
    );
    expect([...new Set(html.match(/(?<=<)\w+/g))]).toEqual(["table", "thead", "tr", "th", "tbody", "td", "code"]);
    expect(html).toMatch(/<td><code>bom<\/code><\/td>\n<td>x/);
  });
});

const frame = (line, more) => {
  const files = filesOf([["SKILL.md", fileOf(`---\r\n${line}\r\n`)]]);
  return findingsText(
    { path: "demo", name: "demo", files, diagnostics: [diagnostic("Wrong.", more)] },
    { locale: "en", paint: paintOf(false) },
  );
};

test("the frame marks the columns on screen", () => {
  expect(frame("料\tab\x1b", { hint: verbatim("Mend it.") })).toBe(
    ["demo/SKILL.md:2:3 error Wrong. [bom]", "    2 │ 料  ab\\u001b", "      │     ^^", "  → Mend it."].join("\n"),
  );
});

test("a long line is cut to the finding, and one with a secret is not shown", () => {
  const [, text, marks] = frame(`${"a".repeat(5000)}XY${"b".repeat(5000)}`, {
    start: at(2, 5001),
    end: at(2, 5003),
  }).split("\n");
  expect([text.length < 120, text.indexOf("XY")]).toEqual([true, marks.indexOf("^^")]);
  expect(frame("token", { rule: "risk-credential" })).not.toContain("token");
});

test("SARIF keeps the gravest findings where GitHub would reject them all", () => {
  const finding = (severity) => ({ rule: "ref-missing", severity, file: "a.md", message: { en: "m", zh: "m" } });
  const diagnostics = [...Array(25_000).fill(finding("info")), finding("error")];
  const { results } = JSON.parse(sarifLog([{ path: "s", name: "s", diagnostics }], ALL_RULES, "en")).runs[0];
  expect([results.length, results[0].level]).toEqual([25_000, "error"]);
});
