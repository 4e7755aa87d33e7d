import type { Diagnostic } from "../../core/diagnostic.ts";
import type { Locale } from "../../core/locale.ts";
import { VERSION } from "../../core/version.ts";
import {
  columnsOf,
  hasFailed,
  LAYERS,
  labeller,
  layersOf,
  type Report,
  type SkillCheck,
  skipsOf,
  toneOf,
} from "../../eval/check/result.ts";
import { costWording, skipWording, verdictWording } from "../../eval/check/wording.ts";
import { hostsSection } from "./hosts.ts";
import { badge, type Content, html, Markup, section, table } from "./markup.ts";
import { STYLE } from "./style.ts";
import { block, tasksPanel } from "./tasks.ts";
import { rivalrySection, triggerChart } from "./trigger.ts";

function findingRow({ rule, severity, message, hint, file, start }: Diagnostic): Markup {
  const tone = ({ error: "fail", warn: "warn", info: "skip" } as const)[severity];
  return html`<li>${badge(tone)}<div>${message}${hint && html`<small>${hint}</small>`}<small><code>${file}${start && `:${start.line}`}</code> · ${rule}</small></div></li>`;
}

function panelsOf(skill: SkillCheck): Markup[] {
  return layersOf(skill).flatMap(([id, { diagnostics, output }]) => {
    const detail =
      id === "trigger"
        ? skill.trigger && triggerChart(skill.trigger)
        : id === "run" && !!skill.run?.tasks.length && tasksPanel(skill.run);
    // The chart and the transcripts show their own failures.
    const findings = diagnostics.filter(
      ({ rule }) => !/^(?:trigger|task)-(?:missed|misfired|failed|error)$/.test(rule),
    );
    if (!detail && findings.length === 0) return [];
    return html`<div class="panel"><h3>${LAYERS[id]}</h3><ul class="checks">${findings.map(findingRow)}</ul>${output && block(output, "result failed")}${detail}</div>`;
  });
}

function body(report: Report): Content {
  const { skills } = report;
  const columns = columnsOf(skills);
  const details = skills.map(panelsOf);
  const labels = skills.map(labeller(skills));
  const rows = skills.map(({ layers }, index) => [
    details[index]?.length ? html`<a href="#skill-${index}">${labels[index]}</a>` : labels[index],
    ...columns.map((id) => layers[id] && badge(toneOf(layers[id]), layers[id].summary)),
  ]);
  return [
    section("summary", { en: "Summary", zh: "概览" }, [
      table("summary", [{ en: "Skill", zh: "技能" }, ...columns.map((id) => LAYERS[id])], rows),
      html`<ul class="notes">${skipsOf(skills).map((skip) => html`<li>${skipWording(skip)}</li>`)}</ul>`,
    ]),
    hostsSection(skills),
    rivalrySection(skills),
    skills.map(
      ({ name, path }, index) =>
        !!details[index]?.length &&
        section(`skill-${index}`, html`${name}${path !== name && html`<small>${path}</small>`}`, details[index]),
    ),
  ];
}

/** One file that loads nothing and runs nothing. It opens in `locale`, and a switch shows the other language. */
export function htmlPage(report: Report, command: string, locale: Locale): string {
  const choice = (id: Locale, label: string): Markup =>
    html`<label><input type="radio" name="language" id="${id}" ${id === locale && "checked"}>${label}</label>`;
  const page = html`<!doctype html><html lang="${locale}"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>skillz ${command}</title><style>${new Markup(STYLE)}</style></head>
    <body><header>
      <div><p class="brand">skillz ${command}<small>${VERSION}</small></p>
        <h1>${badge(report.skills.some(hasFailed) ? "fail" : "pass", verdictWording(report.skills))}</h1>
        ${report.cost && html`<p class="aside">${costWording(report.cost)}</p>`}</div>
      <div class="languages">${choice("en", "English")}${choice("zh-CN", "中文")}</div>
    </header><main>${body(report)}</main></body></html>`;
  return `${page.source}\n`;
}
