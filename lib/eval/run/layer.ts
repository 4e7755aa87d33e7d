import type { Diagnostic } from "../../core/diagnostic.ts";
import { oneLine } from "../../core/escape.ts";
import { joinSentences, type Message } from "../../core/locale.ts";
import { EXCUSES } from "../excuse.ts";
import type { Layer } from "../layers.ts";
import type { SuiteResult, TaskResult, TaskRun } from "./result.ts";

export function runLayer(result: SuiteResult): Layer<SuiteResult> {
  const { outcome, diagnostics, tasks } = result;
  return { outcome, diagnostics: [...diagnostics, ...tasks.flatMap(taskFindings)], result };
}

function finding(
  rule: "task-error" | "task-failed",
  file: string,
  line: number,
  message: Message,
  hint?: Message,
): Diagnostic {
  return { rule, severity: "error", file, start: { line, column: 1 }, message, hint };
}

/** One finding for each cause, with the number of runs that had it. Of the baseline's runs, only errors are findings. */
export function taskFindings({ name, file, line, runs, baseline, excuse }: TaskResult): Diagnostic[] {
  const title = oneLine(name);
  const times = ({ length }: readonly unknown[], all: readonly TaskRun[]): Message =>
    all.length > 1
      ? { en: ` in ${length} of ${all.length} runs`, zh: `在 ${all.length} 次运行中有 ${length} 次` }
      : { en: "", zh: "" };

  const all = [...runs, ...baseline];
  const stopped = [...runs, ...baseline.filter(({ outcome }) => outcome === "error")];
  const reasons = [...Map.groupBy(stopped, ({ reason }) => reason?.en).values()].flatMap((group) => {
    const [{ reason, outcome } = {}] = group;
    if (!reason) return [];
    const { en, zh } = times(group, outcome === "error" ? all : runs);
    return outcome === "error"
      ? finding("task-error", file, line, {
          en: `"${title}" could not be judged${en}. ${reason.en}`,
          zh: `“${title}”${zh}无法判定。${reason.zh}`,
        })
      : finding("task-failed", file, line, {
          en: `"${title}" failed${en}. ${reason.en}`,
          zh: `“${title}”${zh}失败。${reason.zh}`,
        });
  });

  const failures = runs.flatMap(({ checks }) => checks.filter(({ passed }) => !passed));
  const checks = [...Map.groupBy(failures, ({ line, label }) => `${line} ${label}`).values()].flatMap((group) => {
    const [check] = group;
    if (!check) return [];
    const { en, zh } = times(group, runs);
    const message = {
      en: `"${title}" failed the check [${check.label}]${en}.`,
      zh: `“${title}”${zh}未通过检查 [${check.label}]。`,
    };
    return finding("task-failed", file, check.line, message, {
      en: oneLine(check.evidence.en),
      zh: oneLine(check.evidence.zh),
    });
  });
  return [...reasons, ...checks].map((found) =>
    excuse && found.rule === "task-failed"
      ? { ...found, severity: "info", message: joinSentences(found.message, EXCUSES[excuse]) }
      : found,
  );
}
