import type { Locale, Message } from "../../core/locale.ts";
import { VERSION } from "../../core/version.ts";
import { hasFailedLayer, type LayersReport, layerEntries, type TestedSkill } from "../../eval/layers.ts";
import { LAYER_TITLES, layerCell, layerColumns, skillLabeller } from "../check/table.ts";
import { costWording, skippedLayerWordings, verdictWording } from "../check/wording.ts";
import type { View } from "../reporter.ts";
import { comparisonPanel } from "./comparison.ts";
import { findingRow } from "./finding.ts";
import { hostsSection } from "./hosts.ts";
import { badge, type Content, html, Markup, section, table } from "./markup.ts";
import { STYLE } from "./style.ts";
import { preformatted, tasksPanel } from "./tasks.ts";
import { rivalrySection, triggerChart } from "./trigger.ts";

function panelsOf(skill: TestedSkill, view: View): Markup[] {
  const [trigger, run] = [skill.layers.trigger?.result, skill.layers.run?.result];
  return layerEntries(skill).flatMap(([id, { diagnostics, output }]) => {
    const detail =
      id === "trigger"
        ? trigger && triggerChart(trigger)
        : id === "run" && !!run?.tasks.length && tasksPanel(run, view);
    const since = (id === "trigger" ? trigger : id === "run" ? run : undefined)?.since;
    // The chart and the transcripts show their own failures.
    const findings = diagnostics.filter(
      ({ rule }) => !/^(?:trigger|task)-(?:missed|misfired|failed|error)$/.test(rule),
    );
    if (!detail && findings.length === 0) return [];
    return html`<div class="panel"><h3>${LAYER_TITLES[id]}</h3><ul class="checks">${findings.map(findingRow)}</ul>${output && preformatted(output, "result failed")}${since && comparisonPanel(since)}${detail}</div>`;
  });
}

function body(report: LayersReport, view: View): Content {
  const { skills } = report;
  const all = layerColumns(skills);
  const ran = all.filter((id) => skills.some(({ layers }) => layers[id] && layers[id].outcome !== "skip"));
  const columns = ran.length > 0 ? ran : all;
  const details = skills.map((skill) => panelsOf(skill, view));
  const labels = skills.map(skillLabeller(skills, view));
  const rows = skills.map((skill, index) => [
    details[index]?.length ? html`<a href="#skill-${index}">${labels[index]}</a>` : labels[index],
    ...columns.map((id) => layerCell(skill, id)).map((cell) => cell && badge(cell.tone, cell.summary)),
  ]);
  return [
    section("summary", { en: "Summary", zh: "概览" }, [
      table("summary", [{ en: "Skill", zh: "技能" }, ...columns.map((id) => LAYER_TITLES[id])], rows),
      html`<ul class="notes">${skippedLayerWordings(skills, view).map((skip) => html`<li>${skip}</li>`)}</ul>`,
    ]),
    hostsSection(skills, view),
    rivalrySection(skills),
    skills.map(
      ({ name, path }, index) =>
        !!details[index]?.length &&
        section(
          `skill-${index}`,
          html`${name}${view.showPath(path) !== name && html`<small>${view.showPath(path)}</small>`}`,
          details[index],
        ),
    ),
  ];
}

/** What a command has to say besides its skills' layers. */
export interface PageExtras {
  readonly verdict: Message;
  readonly fails: boolean;
  readonly sections: Content;
}

/** One file that loads nothing and runs nothing. It opens in the reader's language, and a switch shows the other. */
export function htmlPage(report: LayersReport, command: string, view: View, extras?: PageExtras): string {
  const { locale } = view;
  const choice = (id: Locale, label: string): Markup =>
    html`<label><input type="radio" name="language" id="${id}" ${id === locale && "checked"}>${label}</label>`;
  const page = html`<!doctype html><html lang="${locale}"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>skillz ${command}</title><style>${new Markup(STYLE)}</style></head>
    <body><header>
      <div><p class="brand">skillz ${command}<small>${VERSION}</small></p>
        <h1>${badge(report.skills.some(hasFailedLayer) || extras?.fails ? "fail" : "pass", extras?.verdict ?? verdictWording(report.skills))}</h1>
        ${report.cost && html`<p class="aside">${costWording(report.cost)}</p>`}</div>
      <div class="languages">${choice("en", "English")}${choice("zh-CN", "中文")}</div>
    </header><main>${extras?.sections}${body(report, view)}</main></body></html>`;
  return `${page.source}\n`;
}
