import { type Diagnostic, diagnosticMessage } from "../../core/diagnostic.ts";
import { badge, html, type Markup } from "./markup.ts";

export function findingRow(diagnostic: Diagnostic): Markup {
  const { rule, severity, hint, file, start } = diagnostic;
  const tone = ({ error: "fail", warn: "warn", info: "skip" } as const)[severity];
  return html`<li>${badge(tone)}<div>${diagnosticMessage(diagnostic)}${hint && html`<small>${hint}</small>`}<small><code>${file}${start && `:${start.line}`}</code> · ${rule}</small></div></li>`;
}
