import { type Diagnostic, diagnosticMessage } from "../core/diagnostic.ts";
import { escapeTerminal, oneLine } from "../core/escape.ts";
import { type SkillFile, textOf } from "../core/files.ts";
import { LIMITS } from "../core/limits.ts";
import { translate } from "../core/locale.ts";
import { sourceLineKey, sourceLinesOf } from "../core/source-lines.ts";
import { type Excerpt, excerptOf } from "./excerpt.ts";
import { placeOf, SEVERITY_LABELS, type SkillFindings } from "./findings.ts";
import type { Style } from "./style.ts";

const COLORS = { error: "red", warn: "yellow", info: "cyan" } as const;

/**
 * One skill's diagnostics for a terminal, with no final line end. Empty where there are none.
 * Where they are only some of its diagnostics, `all` has the others too.
 */
export function findingsText(skill: SkillFindings, style: Style, all = skill.diagnostics): string {
  const lines = skill.sourceLines ?? sourceLinesOf(skill.diagnostics, (file) => readFrameText(skill.files?.get(file)));
  // A frame would copy the secret into the log of CI.
  const secretLines = new Set(all.filter(({ rule }) => rule === "risk-credential").map(sourceLineKey));
  return skill.diagnostics
    .map((diagnostic) => {
      const key = sourceLineKey(diagnostic);
      const isFramed = diagnostic.severity !== "info" && !secretLines.has(key);
      const excerpt = isFramed ? excerptOf(lines[key], diagnostic) : undefined;
      return diagnosticText(placeOf(skill, diagnostic), diagnostic, excerpt, style);
    })
    .join("\n");
}

function readFrameText(file: SkillFile | undefined): string {
  try {
    return file && file.size <= LIMITS.entryBytes ? textOf(file) : "";
  } catch {
    // The finding stands without its frame.
    return "";
  }
}

function diagnosticText(place: string, diagnostic: Diagnostic, excerpt: Excerpt | undefined, style: Style): string {
  const { rule, severity, hint, start } = diagnostic;
  const message = diagnosticMessage(diagnostic);
  const { locale, paint } = style;
  const color = paint[COLORS[severity]];
  // A line break from a skill's text would let it start a line, which CI may read as a command.
  const safe = (text: string): string => escapeTerminal(text.includes("\n") ? oneLine(text) : text);
  const label = color(translate(SEVERITY_LABELS[severity], locale));
  const lines = [`${paint.bold(safe(place))} ${label} ${safe(translate(message, locale))} ${paint.dim(`[${rule}]`)}`];
  if (excerpt && start) {
    const number = String(start.line).padStart(5);
    lines.push(
      `${paint.dim(`${number} │`)} ${excerpt.text}`,
      `${paint.dim(`${" ".repeat(number.length)} │`)} ${" ".repeat(excerpt.indent)}${color("^".repeat(excerpt.width))}`,
    );
  }
  if (hint) lines.push(`  ${paint.cyan("→")} ${safe(translate(hint, locale))}`);
  return lines.join("\n");
}
