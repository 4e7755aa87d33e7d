import { layersJson } from "../lib/eval/check/formats.ts";
import { findingsOf, hasFailed, type Report, type SkillCheck, toneOf } from "../lib/eval/check/result.ts";
import type { RunResult } from "../lib/eval/run/result.ts";
import { FIGURES, figureRows, taskTally } from "../lib/eval/run/wording.ts";
import { columns } from "../lib/report/columns.ts";
import { findingsText } from "../lib/report/text.ts";
import { costJson, marked, shown, totalsText } from "./check-report.ts";
import type { Context } from "./cli/command.ts";
import type { Terminal } from "./cli/terminal.ts";

export function printRun(context: Context, report: Report): void {
  const { terminal, locale, json, quiet } = context;
  const listed = quiet ? report.skills.filter(hasFailed) : report.skills;
  if (json) {
    const skills = report.skills.map((skill) => ({ path: skill.path, name: skill.name, ...layersJson(skill, locale) }));
    terminal.json({ skills, ...costJson(report) });
  } else if (listed.length > 0) {
    terminal.print(
      [...listed.flatMap((skill) => skillBlocks(skill, context)), totalsText(report, terminal)]
        .filter(Boolean)
        .join("\n\n"),
    );
  }
}

function skillBlocks(skill: SkillCheck, { terminal, quiet }: Context): string[] {
  const { paint, say } = terminal;
  const { run, layers } = skill;
  if (!layers.run) return [];
  const { summary, reason } = layers.run;
  const state = reason ? { en: `${summary.en}: ${reason.en}`, zh: `${summary.zh}：${reason.zh}` } : summary;
  const title = `${marked(terminal, toneOf(layers.run))} ${paint.bold(shown(skill.name))}  ${say(state)}`;
  const tasks = (run?.tasks ?? [])
    .filter(({ outcome }) => !quiet || outcome !== "pass")
    .map((task) => [`${marked(terminal, task.outcome)} ${shown(task.name)}`, say(taskTally(task))]);
  const kept = run?.folder && { en: `Transcripts and outputs: ${run.folder}`, zh: `对话记录和产出文件：${run.folder}` };
  return [
    [title, columns(tasks, "  ")].filter(Boolean).join("\n"),
    findingsText(findingsOf(skill), terminal),
    run && kept ? [...(quiet ? [] : [figuresText(run, terminal)]), `  ${paint.dim(say(kept))}`].join("\n") : "",
  ];
}

function figuresText(result: RunResult, { paint, say }: Terminal): string {
  const head = ["", ...Object.values(FIGURES).map((title) => paint.dim(say(title)))];
  return columns([head, ...figureRows(result).map(({ label, cells }) => [say(label), ...cells])], "  ");
}
