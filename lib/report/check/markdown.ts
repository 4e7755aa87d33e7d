import { escapeMarkdown } from "../../core/escape.ts";
import { type Message, plural, translate } from "../../core/locale.ts";
import type { CheckReport } from "../../eval/check/check.ts";
import { layerEntries, type TestedSkill } from "../../eval/layers.ts";
import { markdownTable, reportMarkdown } from "../markdown.ts";
import { closingLine, findingsForPeople } from "../overview.ts";
import type { View } from "../reporter.ts";
import { checkFindings, checkVerdict } from "./findings.ts";
import {
  isTelling,
  LAYER_TITLES,
  type LayerCell,
  layerCell,
  skillLabeller,
  tableLegend,
  tellingTable,
} from "./table.ts";
import { skippedLayerWordings } from "./wording.ts";

const EMOJI = { pass: "✅", warn: "⚠️", fail: "❌", error: "❗", skip: "⏭️" } as const;
const MAX_SKILL_ROWS = 10;

const markdownOf = (message: Message, { locale }: View): string => escapeMarkdown(translate(message, locale));

export function checkMarkdown(report: CheckReport, view: View): string {
  const all = checkFindings(report, view);
  const skips = skippedLayerWordings(report.skills, view, report.verbose).map((skip) => `- ${markdownOf(skip, view)}`);
  const parts = {
    command: "check",
    verdict: closingLine(checkVerdict(report), all, report),
    shown: findingsForPeople(all, report, view),
    blocks: [...tableBlocks(report, view), skips.join("\n")],
  };
  return reportMarkdown(parts, report, view);
}

/** A skill with nothing but lint's findings needs no row: the table of findings has said it. */
function tableBlocks({ skills, verbose }: CheckReport, view: View): string[] {
  const say = (message: Message): string => markdownOf(message, view);
  const cellText = (cell: LayerCell | undefined): string =>
    cell ? `${EMOJI[cell.tone]} ${say(cell.summary)}`.trim() : "";
  const saysMore = (skill: TestedSkill): boolean =>
    layerEntries(skill).some(([id]) => id !== "lint" && isTelling(layerCell(skill, id)));
  const table = tellingTable(verbose ? skills : skills.filter(saysMore), verbose);
  if (table.skills.length === 0) return [];
  const labelOf = skillLabeller(skills, view);
  const head = [{ en: "Skill", zh: "技能" }, ...table.ids.map((id) => LAYER_TITLES[id])].map(say);
  const rows = (verbose ? table.skills : table.skills.slice(0, MAX_SKILL_ROWS)).map((skill) => [
    escapeMarkdown(labelOf(skill)),
    ...table.ids.map((id) => cellText(layerCell(skill, id))),
  ]);
  const left = table.skills.length - rows.length;
  const more = left > 0 ? { en: `And ${plural(left, "more skill")}.`, zh: `另有 ${left} 个技能。` } : undefined;
  return [markdownTable(head, rows), ...[more, tableLegend(table)].flatMap((note) => (note ? say(note) : []))];
}
