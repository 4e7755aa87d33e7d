import type { Comparison } from "../../eval/compare/changes.ts";
import { CHANGES, changedCases, comparisonWording, gainWording } from "../comparison.ts";
import { badge, html, type Markup } from "./markup.ts";

const TONES = { red: "fail", green: "pass", yellow: "warn", dim: "skip" } as const;

export function comparisonPanel(comparison: Comparison): Markup {
  const rows = changedCases(comparison).map(({ change, runs, title }) => {
    const { color, en, zh } = CHANGES[change];
    return html`<li>${badge(TONES[color], { en, zh })}<div>${title}<small>${runs}</small></div></li>`;
  });
  const { overall } = comparison;
  return html`<h4>${comparisonWording(comparison)}</h4><ul class="checks">${rows}</ul>
    ${overall && html`<p class="aside">${gainWording(overall)}</p>`}`;
}
