import { join } from "node:path";
import { toSkillzError } from "../lib/core/errors.ts";
import { escapeTerminal, oneLine } from "../lib/core/escape.ts";
import { layersJson, reportJunit, reportMarkdown } from "../lib/eval/check/formats.ts";
import {
  columnsOf,
  findingsOf,
  hasFailed,
  LAYERS,
  type Layer,
  labeller,
  layersOf,
  type Report,
  type SkillCheck,
  skipsOf,
  toneOf,
} from "../lib/eval/check/result.ts";
import { CHECK_RULES } from "../lib/eval/check/rules.ts";
import { costWording, skipWording, verdictWording } from "../lib/eval/check/wording.ts";
import { ALL_RULES } from "../lib/lint/all-rules.ts";
import { writeAtomic } from "../lib/place/file.ts";
import { columns } from "../lib/report/columns.ts";
import { fails, type SkillFindings, skillJson, summarize } from "../lib/report/findings.ts";
import { githubAnnotations } from "../lib/report/github.ts";
import { htmlPage } from "../lib/report/html/page.ts";
import { jsonText } from "../lib/report/json.ts";
import { sarifLog } from "../lib/report/sarif.ts";
import { findingsText } from "../lib/report/text.ts";
import type { Context } from "./cli/command.ts";
import type { Terminal } from "./cli/terminal.ts";
import { hostsJson } from "./hosts-report.ts";
import type { Format } from "./lint-report.ts";

const RULES = [...ALL_RULES, ...CHECK_RULES];

const MARKS = {
  pass: ["green", "✓"],
  warn: ["yellow", "!"],
  fail: ["red", "✗"],
  error: ["red", "?"],
  skip: ["dim", "–"],
} as const;

export function marked({ paint }: Terminal, tone: keyof typeof MARKS, text = ""): string {
  const [color, sign] = MARKS[tone];
  return paint[color](`${sign} ${text}`.trim());
}

export const shown = (text: string): string => escapeTerminal(oneLine(text));

/** Writes what --junit, --html and --reports ask for. Says whether it could: the results are printed already, and stand. */
export function writeReports(
  context: Context,
  report: Report,
  command: string,
  paths: { junit?: string | undefined; html?: string | undefined; reports?: string | undefined },
): boolean {
  const { locale, terminal, resolvePath } = context;
  const write = (path: string | undefined, render: () => string): boolean => {
    try {
      if (path !== undefined) writeAtomic(resolvePath(path), render());
      return true;
    } catch (error) {
      terminal.fail(toSkillzError(error));
      return false;
    }
  };
  const renderers = {
    "skillz.json": () => jsonText(checkJson(report, context)),
    "skillz.md": () => reportMarkdown(report, locale),
    "skillz.github.txt": () => githubAnnotations(report.skills.map(findingsOf), locale),
    "skillz.sarif": () => sarifLog(report.skills.map(findingsOf), RULES, locale),
    "skillz.junit.xml": () => reportJunit(report, locale),
    "skillz.html": () => htmlPage(report, command, locale),
  };
  const { junit, html, reports } = paths;
  return [
    write(junit, renderers["skillz.junit.xml"]),
    write(html, renderers["skillz.html"]),
    Object.entries(renderers).every(([name, render]) => write(reports && join(reports, name), render)),
  ].every(Boolean);
}

export function costJson({ cost }: Report): object {
  return cost ? { model: cost.model, usage: { tokens: cost.usage } } : {};
}

export function printCheck(context: Context, report: Report, format: Format, strict: boolean): void {
  const { terminal, locale, quiet } = context;
  const findings = (skill: SkillCheck): SkillFindings => {
    const all = findingsOf(skill);
    return quiet ? { ...all, diagnostics: all.diagnostics.filter((found) => fails(found, strict)) } : all;
  };
  if (format === "json") terminal.json(checkJson(report, context));
  else if (format === "markdown") terminal.raw(reportMarkdown(report, locale));
  else if (format === "sarif") terminal.raw(sarifLog(report.skills.map(findings), RULES, locale));
  else if (format === "github") terminal.raw(githubAnnotations(report.skills.map(findings), locale));
  else {
    const skills = quiet ? report.skills.filter(hasFailed) : report.skills;
    if (skills.length === 0) return;
    const labelOf = labeller(report.skills);
    const details = skills.flatMap((skill) => [
      findingsText(findings(skill), terminal),
      ...outputsOf(skill, labelOf(skill), terminal),
    ]);
    const skips = quiet ? [] : skipsOf(skills).map((skip) => terminal.paint.dim(terminal.say(skipWording(skip))));
    terminal.print(
      [...details, tableText(skills, labelOf, terminal), skips.join("\n"), totalsText(report, terminal)]
        .filter(Boolean)
        .join("\n\n"),
    );
  }
}

export function totalsText({ skills, cost }: Report, { say, paint }: Terminal): string {
  return say(verdictWording(skills)) + (cost ? `\n${paint.dim(say(costWording(cost)))}` : "");
}

function checkJson(report: Report, { locale }: Context): object {
  const linted = (skill: SkillCheck): SkillFindings => ({
    ...skill,
    diagnostics: skill.layers.lint?.diagnostics ?? [],
  });
  const skills = report.skills.map((skill) => ({
    ...skillJson(linted(skill), locale),
    archive: skill.isArchive || undefined,
    outcome: hasFailed(skill) ? "fail" : "pass",
    ...layersJson(skill, locale),
    ...hostsJson({ ...skill, outcomes: skill.hosts }, locale),
  }));
  const failed = report.skills.filter(hasFailed).length;
  return {
    skills,
    summary: { ...summarize(report.skills.map(linted)), passed: skills.length - failed, failed },
    ...costJson(report),
  };
}

/** The bar keeps a line of a program's output from being read as a command by CI. */
function outputsOf(skill: SkillCheck, label: string, { paint, say }: Terminal): string[] {
  return layersOf(skill).flatMap(([id, { output }]) => {
    if (!output?.trim()) return [];
    const lines = escapeTerminal(output.trimEnd()).split("\n");
    return [
      paint.bold(`${shown(label)} · ${say(LAYERS[id])}`),
      ...lines.map((line) => `  ${paint.dim("│")} ${line}`),
    ].join("\n");
  });
}

function tableText(skills: readonly SkillCheck[], labelOf: (skill: SkillCheck) => string, terminal: Terminal): string {
  const { paint, say } = terminal;
  const ids = columnsOf(skills);
  const cell = (layer: Layer | undefined): string => (layer ? marked(terminal, toneOf(layer), say(layer.summary)) : "");
  const head = [{ en: "Skill", zh: "技能" }, ...ids.map((id) => LAYERS[id])].map((title) => paint.bold(say(title)));
  return columns([head, ...skills.map((skill) => [shown(labelOf(skill)), ...ids.map((id) => cell(skill.layers[id]))])]);
}
