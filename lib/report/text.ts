import { posix } from "node:path";
import type { Diagnostic } from "../core/diagnostic.ts";
import { escapeTerminal } from "../core/escape.ts";
import { translate } from "../core/locale.ts";
import type { SkillFindings } from "./findings.ts";
import type { Style } from "./style.ts";

const LEVELS = {
  error: { color: "red", label: { en: "error", zh: "错误" } },
  warn: { color: "yellow", label: { en: "warning", zh: "警告" } },
  info: { color: "cyan", label: { en: "info", zh: "提示" } },
} as const;

/** One skill's diagnostics for a terminal, with no final line end. Empty where there are none. */
export function findingsText(skill: SkillFindings, style: Style): string {
  return skill.diagnostics.map((diagnostic) => diagnosticText(skill.path, diagnostic, style)).join("\n");
}

function diagnosticText(skillPath: string, diagnostic: Diagnostic, { locale, paint }: Style): string {
  const { rule, severity, message, hint, file, start } = diagnostic;
  const { color, label } = LEVELS[severity];
  const place = escapeTerminal(posix.join(skillPath, file)) + (start ? `:${start.line}:${start.column}` : "");
  const said = escapeTerminal(translate(message, locale));
  const head = `${paint.bold(place)} ${paint[color](translate(label, locale))} ${said} ${paint.dim(`[${rule}]`)}`;
  return hint ? `${head}\n  ${paint.cyan("→")} ${escapeTerminal(translate(hint, locale))}` : head;
}
