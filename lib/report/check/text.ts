import { escapeTerminal, oneLine } from "../../core/escape.ts";
import type { CheckReport } from "../../eval/check/check.ts";
import { hasFailedLayer, type LayersReport, layerEntries, type TestedSkill } from "../../eval/layers.ts";
import { columns } from "../columns.ts";
import { fails, type SkillFindings } from "../findings.ts";
import type { View } from "../reporter.ts";
import { findingsText } from "../text.ts";
import { LAYER_TITLES, layerCell, layerColumns, layerFindings, skillLabeller, TONE_SIGNS, type Tone } from "./table.ts";
import { costWording, skippedLayerWordings, verdictWording } from "./wording.ts";

const COLORS = { pass: "green", warn: "yellow", fail: "red", error: "red", skip: "dim" } as const;

/** The text after its tone's sign, in the tone's colour. */
export function toneText({ paint }: View, tone: Tone, text = ""): string {
  return paint[COLORS[tone]](`${TONE_SIGNS[tone]} ${text}`.trim());
}

/** A name that a user wrote, made safe for one line of a terminal. */
export const nameText = (name: string): string => escapeTerminal(oneLine(name));

/** Under --quiet, only the findings that fail the check. */
export function shownFindings(skill: TestedSkill, strict: boolean, view: View): SkillFindings {
  const all = layerFindings(skill, view);
  return view.quiet ? { ...all, diagnostics: all.diagnostics.filter((found) => fails(found, strict)) } : all;
}

/** Empty under --quiet where nothing failed. */
export function checkText(report: CheckReport, view: View): string {
  const { quiet, paint, say } = view;
  const skills = quiet ? report.skills.filter(hasFailedLayer) : report.skills;
  if (skills.length === 0) return "";
  const labelOf = skillLabeller(report.skills, view);
  const details = skills.flatMap((skill) => [
    findingsText(shownFindings(skill, report.strict, view), view),
    ...programOutputs(skill, labelOf(skill), view),
  ]);
  const skips = quiet ? [] : skippedLayerWordings(skills, view).map((skip) => paint.dim(say(skip)));
  const blocks = [...details, tableText(skills, labelOf, view), skips.join("\n"), verdictText(report, view)];
  return blocks.filter(Boolean).join("\n\n");
}

export function verdictText({ skills, cost }: LayersReport, { say, paint }: View): string {
  return say(verdictWording(skills)) + (cost ? `\n${paint.dim(say(costWording(cost)))}` : "");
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

function tableText(skills: readonly TestedSkill[], labelOf: (skill: TestedSkill) => string, view: View): string {
  const { paint, say } = view;
  const ids = layerColumns(skills);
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
