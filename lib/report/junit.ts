import { diagnosticMessage } from "../core/diagnostic.ts";
import { escapeXml } from "../core/escape.ts";
import { type Locale, translate } from "../core/locale.ts";
import { fails, fullMessage, placeOf, SEVERITY_LABELS, type SkillFindings } from "./findings.ts";

export interface TestCase {
  readonly name: string;
  /** `fail`: it ran, and the result is wrong. `error`: it could not run. */
  readonly outcome: "pass" | "fail" | "error" | "skip";
  /** One line, for any outcome but `pass`. */
  readonly message?: string | undefined;
  /** The body of a failure or an error; otherwise the case's output. */
  readonly details?: string | undefined;
  readonly seconds?: number | undefined;
}

export interface TestSuite {
  /** Also the `classname` of its cases, by which dashboards group them. */
  readonly name: string;
  readonly cases: readonly TestCase[];
}

const ELEMENTS = { fail: "failure", error: "error", skip: "skipped" } as const;

/** A parser would turn these into spaces. */
const attribute = (text: string): string =>
  escapeXml(text).replace(/[\t\n\r]/g, (blank) => `&#${blank.charCodeAt(0)};`);

function totals(cases: readonly TestCase[]): string {
  const count = (outcome: TestCase["outcome"]): number => cases.filter((one) => one.outcome === outcome).length;
  const seconds = cases.reduce((sum, one) => sum + (one.seconds ?? 0), 0);
  return `tests="${cases.length}" failures="${count("fail")}" errors="${count("error")}" skipped="${count("skip")}" time="${seconds.toFixed(3)}"`;
}

function caseXml(suite: string, { name, outcome, message = "", details = "", seconds = 0 }: TestCase): string {
  const head = `    <testcase classname="${attribute(suite)}" name="${attribute(name)}" time="${seconds.toFixed(3)}"`;
  const body = escapeXml(details);
  if (outcome === "pass") return body ? `${head}><system-out>${body}</system-out></testcase>` : `${head}/>`;
  const element = ELEMENTS[outcome];
  return `${head}><${element} message="${attribute(message)}">${body}</${element}></testcase>`;
}

/** A whole JUnit XML document. */
export function junitXml(suites: readonly TestSuite[]): string {
  const lines = suites.flatMap(({ name, cases }) => [
    `  <testsuite name="${attribute(name)}" ${totals(cases)}>`,
    ...cases.map((one) => caseXml(name, one)),
    "  </testsuite>",
  ]);
  const all = totals(suites.flatMap(({ cases }) => cases));
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="skillz" ${all}>\n${[...lines, "</testsuites>"].join("\n")}\n`;
}

/** A failed case for each rule that the skill fails, or else one case, `lint`, that passes. */
export function lintSuite(skill: SkillFindings, { strict, locale }: { strict: boolean; locale: Locale }): TestSuite {
  const detailsOf = (diagnostics: SkillFindings["diagnostics"]): string =>
    diagnostics
      .map((found) => {
        const label = translate(SEVERITY_LABELS[found.severity], locale);
        return `${placeOf(skill, found)} ${label} ${fullMessage(found, locale)} [${found.rule}]`;
      })
      .join("\n");
  const failed = skill.diagnostics.filter((found) => fails(found, strict));
  const cases = [...new Set(failed.map(({ rule }) => rule))].map((rule): TestCase => {
    const own = failed.filter((found) => found.rule === rule);
    const message = own[0] && translate(diagnosticMessage(own[0]), locale);
    return { name: `lint: ${rule}`, outcome: "fail", message, details: detailsOf(own) };
  });
  const passed: TestCase = { name: "lint", outcome: "pass", details: detailsOf(skill.diagnostics) };
  return { name: skill.path, cases: cases.length > 0 ? cases : [passed] };
}
