import { hasErrors } from "../../core/diagnostic.ts";
import { escapeTerminal, oneLine } from "../../core/escape.ts";
import type { CheckReport } from "../../eval/check/check.ts";
import { hasFailedLayer, type LayersReport, layerEntries, type TestedSkill } from "../../eval/layers.ts";
import { columns } from "../columns.ts";
import {
  closingLine,
  failedFiles,
  findingBlocks,
  findingsForPeople,
  ruleCountsText,
  staleWording,
} from "../overview.ts";
import type { View } from "../reporter.ts";
import { checkFindings, checkVerdict } from "./findings.ts";
import {
  LAYER_TITLES,
  type LayerTable,
  layerCell,
  skillLabeller,
  TONE_SIGNS,
  type Tone,
  tableLegend,
  tellingTable,
} from "./table.ts";
import { costWording, skippedLayerWordings, verdictWording } from "./wording.ts";

const COLORS = { pass: "green", warn: "yellow", fail: "red", error: "red", skip: "dim" } as const;

/** The text after its tone's sign, in the tone's colour. */
export function toneText({ paint }: View, tone: Tone, text = ""): string {
  return paint[COLORS[tone]](`${TONE_SIGNS[tone]} ${text}`.trim());
}

/** A name that a user wrote, made safe for one line of a terminal. */
export const nameText = (name: string): string => escapeTerminal(oneLine(name));

/** Empty under --quiet where nothing failed. */
export function checkText(report: CheckReport, view: View): string {
  const { quiet, paint, say } = view;
  const skills = quiet ? report.skills.filter(hasFailedLayer) : report.skills;
  if (skills.length === 0 && failedFiles(report).length === 0) return "";
  const labelOf = skillLabeller(report.skills, view);
  const all = checkFindings(report, view);
  const shown = findingsForPeople(all, report, view);
  const failing = shown.filter(({ diagnostics }) => hasErrors(diagnostics));
  const table = tellingTable(skills, report.verbose);
  const notes = quiet ? [] : [tableLegend(table), ...skippedLayerWordings(skills, view, report.verbose)];
  const stale = quiet ? undefined : staleWording(report, view);
  const blocks = [
    ...findingBlocks(failing, all, view),
    ...skills.flatMap((skill) => programOutputs(skill, labelOf(skill), view)),
    ...findingBlocks(shown.slice(failing.length), all, view),
    tableText(table, labelOf, view),
    notes.flatMap((note) => (note ? paint.dim(say(note)) : [])).join("\n"),
    stale && say(stale),
    ruleCountsText(shown, view),
    verdictText(report, view, closingLine(checkVerdict(report), all, report)),
  ];
  return blocks.filter(Boolean).join("\n\n");
}

export function verdictText(
  { skills, cost }: LayersReport,
  { say, paint }: View,
  verdict = verdictWording(skills),
): string {
  return say(verdict) + (cost ? `\n${paint.dim(say(costWording(cost)))}` : "");
}

/** Each line starts with a bar, so that CI cannot read a program's output as a command. */
function programOutputs(skill: TestedSkill, label: string, { paint, say }: View): string[] {
  return layerEntries(skill).flatMap(([id, { output }]) => {
    if (!output?.trim()) return [];
    const lines = escapeTerminal(output.trimEnd()).split("\n");
    const title = paint.bold(`${nameText(label)} · ${say(LAYER_TITLES[id])}`);
    return [title, ...lines.map((line) => `  ${paint.dim("│")} ${line}`)].join("\n");
  });
}

function tableText({ skills, ids }: LayerTable, labelOf: (skill: TestedSkill) => string, view: View): string {
  const { paint, say } = view;
  if (skills.length === 0) return "";
  const head = [{ en: "Skill", zh: "技能" }, ...ids.map((id) => LAYER_TITLES[id])].map((title) =>
    paint.bold(say(title)),
  );
  const rows = skills.map((skill) => {
    const cells = ids.map((id) => layerCell(skill, id));
    return [
      nameText(labelOf(skill)),
      ...cells.map((cell) => (cell ? toneText(view, cell.tone, say(cell.summary)) : "")),
    ];
  });
  return columns([head, ...rows]);
}
