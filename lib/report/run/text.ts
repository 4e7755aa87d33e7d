import { joinMessages } from "../../core/locale.ts";
import { EXCUSES, NOW_PASSES } from "../../eval/excuse.ts";
import { hasFailedLayer, type TestedSkill } from "../../eval/layers.ts";
import type { SuiteResult } from "../../eval/run/result.ts";
import type { RunReport } from "../../eval/run/run.ts";
import { layerCell, layerFindings } from "../check/table.ts";
import { nameText, toneText, verdictText } from "../check/text.ts";
import { columns } from "../columns.ts";
import { comparisonText } from "../comparison.ts";
import type { View } from "../reporter.ts";
import { findingsText } from "../text.ts";
import { FIGURE_TITLES, figureRows, taskTally } from "./wording.ts";

/** Empty under --quiet where nothing failed. */
export function runText(report: RunReport, view: View): string {
  const skills = view.quiet ? report.skills.filter(hasFailedLayer) : report.skills;
  if (skills.length === 0) return "";
  return [...skills.flatMap((skill) => skillBlocks(skill, view)), verdictText(report, view)]
    .filter(Boolean)
    .join("\n\n");
}

function skillBlocks(skill: TestedSkill, view: View): string[] {
  const { paint, say, quiet } = view;
  const cell = layerCell(skill, "run");
  if (!cell) return [];
  const { reason, result } = skill.layers.run ?? {};
  const state = reason ? joinMessages([cell.summary, reason], { en: ": ", zh: "：" }) : cell.summary;
  const title = `${toneText(view, cell.tone)} ${paint.bold(nameText(skill.name))}  ${say(state)}`;
  const tasks = (result?.tasks ?? [])
    .filter(({ outcome, excuse }) => !quiet || (outcome !== "pass" && !excuse))
    .map((task) => [
      `${toneText(view, task.excuse ? "warn" : task.outcome)} ${nameText(task.name)}`,
      say(taskTally(task)),
      ...(task.excuse
        ? [say(EXCUSES[task.excuse])]
        : task.knownFailure && task.outcome === "pass"
          ? [say(NOW_PASSES)]
          : []),
    ]);
  return [
    [title, columns(tasks, "  ")].filter(Boolean).join("\n"),
    findingsText(layerFindings(skill, view), view),
    result?.since ? comparisonText(result.since, view) : "",
    result ? figuresText(result, view) : "",
  ];
}

/** The figures, and where the runs are kept. Empty where no task was run. */
function figuresText(result: SuiteResult, { paint, say, quiet, showPath }: View): string {
  if (result.folder === undefined) return "";
  const folder = showPath(result.folder);
  const kept = `  ${paint.dim(say({ en: `Transcripts and outputs: ${folder}`, zh: `对话记录和产出文件：${folder}` }))}`;
  if (quiet) return kept;
  const head = ["", ...Object.values(FIGURE_TITLES).map((title) => paint.dim(say(title)))];
  const rows = figureRows(result).map(({ label, cells }) => [say(label), ...cells]);
  return `${columns([head, ...rows], "  ")}\n${kept}`;
}
