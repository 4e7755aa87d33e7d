import type { Diagnostic } from "../core/diagnostic.ts";
import { type Locale, translate } from "../core/locale.ts";
import { VERSION } from "../core/version.ts";
import type { ListedRule } from "../lint/rule.ts";
import { fullMessage, pathOf, type SkillFindings } from "./findings.ts";
import { printableJson } from "./json.ts";

const LEVELS = { error: "error", warn: "warning", info: "note" } as const;

/** GitHub rejects the whole of a log that has more. */
const MAX_RESULTS = 25_000;

function locationOf(skill: SkillFindings, diagnostic: Diagnostic): object {
  const path = skill.isArchive ? skill.path : pathOf(skill, diagnostic);
  const { start = { line: 1, column: 1 }, end } = skill.isArchive ? { start: undefined, end: undefined } : diagnostic;
  const uri = Buffer.from(path).toString().split("/").map(encodeURIComponent).join("/");
  const region = { startLine: start.line, startColumn: start.column, endLine: end?.line, endColumn: end?.column };
  return { physicalLocation: { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region } };
}

/** A SARIF 2.1.0 log. Of `rules` it describes those that have a result. */
export function sarifLog(skills: readonly SkillFindings[], rules: readonly ListedRule[], locale: Locale): string {
  const ids = new Set(skills.flatMap(({ diagnostics }) => diagnostics.map(({ rule }) => rule)));
  const used = rules.filter(({ id }) => ids.has(id));
  const descriptors = used.map(({ id, severity, summary, explanation }) => ({
    id,
    shortDescription: { text: translate(summary, locale) },
    fullDescription: { text: translate(explanation, locale) },
    help: { text: translate(explanation, locale), markdown: translate(explanation, locale) },
    defaultConfiguration: { level: LEVELS[severity] },
  }));
  const results = skills.flatMap((skill) =>
    skill.diagnostics.map((diagnostic) => ({
      ruleId: diagnostic.rule,
      ruleIndex: used.findIndex(({ id }) => id === diagnostic.rule),
      level: LEVELS[diagnostic.severity],
      // In SARIF a single brace starts a placeholder.
      message: { text: fullMessage(diagnostic, locale).replace(/[{}]/g, "$&$&") },
      locations: [locationOf(skill, diagnostic)],
    })),
  );
  const bySeverity = Object.values(LEVELS).flatMap((level) => results.filter((result) => result.level === level));
  const run = {
    tool: { driver: { name: "skillz", version: VERSION, rules: descriptors } },
    columnKind: "utf16CodeUnits",
    results: results.length > MAX_RESULTS ? bySeverity.slice(0, MAX_RESULTS) : results,
  };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return printableJson(log);
}
