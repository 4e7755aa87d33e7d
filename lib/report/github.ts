import type { Diagnostic } from "../core/diagnostic.ts";
import { escapeTerminal } from "../core/escape.ts";
import type { Locale } from "../core/locale.ts";
import { fullMessage, pathOf, type SkillFindings } from "./findings.ts";

const COMMANDS = { error: "error", warn: "warning", info: "notice" } as const;

/** GitHub's runner obeys `::` at the start of a line of the log, and the older `##[` anywhere in one. */
export function escapeWorkflowCommands(text: string): string {
  return text.replaceAll("##[", "##\\u005b").replace(/^([^\S\n]*:):/gm, "$1\\u003a");
}

const escaped = (text: string, special: RegExp): string =>
  escapeWorkflowCommands(escapeTerminal(text).replace(special, encodeURIComponent));

function annotation(skill: SkillFindings, diagnostic: Diagnostic, locale: Locale): string {
  const { start, end } = skill.isArchive ? { start: undefined, end: undefined } : diagnostic;
  // GitHub takes columns only for a finding on one line.
  const isOneLine = end === undefined || end.line === start?.line;
  const properties = Object.entries({
    file: skill.isArchive ? skill.path : pathOf(skill, diagnostic),
    line: start?.line,
    endLine: end?.line,
    col: isOneLine ? start?.column : undefined,
    endColumn: isOneLine ? end?.column : undefined,
    title: diagnostic.rule,
  }).flatMap(([name, value]) => (value === undefined ? [] : [`${name}=${escaped(String(value), /[%\n:,]/g)}`]));
  return `::${COMMANDS[diagnostic.severity]} ${properties.join(",")}::${escaped(fullMessage(diagnostic, locale), /[%\n]/g)}\n`;
}

/** Workflow commands, one a line, that GitHub Actions shows beside the code. */
export function githubAnnotations(skills: readonly SkillFindings[], locale: Locale): string {
  return skills.flatMap((skill) => skill.diagnostics.map((found) => annotation(skill, found, locale))).join("");
}
