import { escapeMarkdown } from "../../core/escape.ts";
import { type Message, translate } from "../../core/locale.ts";
import type { LayersReport } from "../../eval/layers.ts";
import { fails } from "../findings.ts";
import { findingsMarkdown, markdownTable } from "../markdown.ts";
import type { View } from "../reporter.ts";
import { LAYER_TITLES, type LayerCell, layerCell, layerColumns, layerFindings } from "./table.ts";
import { skippedLayerWordings, verdictWording } from "./wording.ts";

const EMOJI = { pass: "✅", warn: "⚠️", fail: "❌", error: "❗", skip: "⏭️" } as const;

export function checkMarkdown({ skills }: LayersReport, view: View): string {
  const { locale, showPath } = view;
  const say = (message: Message): string => escapeMarkdown(translate(message, locale));
  const cellText = (cell: LayerCell | undefined): string =>
    cell ? `${EMOJI[cell.tone]} ${say(cell.summary)}`.trim() : "";
  const ids = layerColumns(skills);
  const head = [{ en: "Skill", zh: "技能" }, ...ids.map((id) => LAYER_TITLES[id]), { en: "Path", zh: "路径" }].map(say);
  const rows = skills.map((skill) => [
    escapeMarkdown(skill.name),
    ...ids.map((id) => cellText(layerCell(skill, id))),
    escapeMarkdown(showPath(skill.path)),
  ]);
  const skips = skippedLayerWordings(skills, view).map((skip) => `- ${say(skip)}`);
  const findings = skills
    .map((skill) => layerFindings(skill, view))
    .map((skill) => ({ ...skill, diagnostics: skill.diagnostics.filter((found) => fails(found, true)) }));
  const blocks = [
    "## skillz check",
    say(verdictWording(skills)),
    markdownTable(head, rows),
    skips.join("\n"),
    findingsMarkdown(findings, locale).trimEnd(),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
