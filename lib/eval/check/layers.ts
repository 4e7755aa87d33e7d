import { type Diagnostic, hasErrors, type Severity } from "../../core/diagnostic.ts";
import { oneLine } from "../../core/escape.ts";
import { type Message, plural } from "../../core/locale.ts";
import type { Attempt, RunResult, TaskResult } from "../run/result.ts";
import { nameFrom } from "../run/task.ts";
import { tally, withErrors } from "../run/wording.ts";
import { NO_PROMPTS, type TriggerPlan } from "../trigger/plan.ts";
import type { TriggerResult } from "../trigger/trigger.ts";
import { caseWording, percent } from "../trigger/wording.ts";
import { type Layer, skipped } from "./result.ts";

/** A layer that is nothing but its findings. */
export function findingsLayer(diagnostics: readonly Diagnostic[]): Layer {
  const count = (wanted: Severity): number => diagnostics.filter(({ severity }) => severity === wanted).length;
  const [errors, warnings] = [count("error"), count("warn")];
  const parts = [
    ...(errors > 0 ? [{ en: plural(errors, "error"), zh: `${errors} 个错误` }] : []),
    ...(warnings > 0 ? [{ en: plural(warnings, "warning"), zh: `${warnings} 个警告` }] : []),
  ];
  const summary = { en: parts.map(({ en }) => en).join(", "), zh: parts.map(({ zh }) => zh).join("，") };
  return { outcome: errors > 0 ? "fail" : "pass", summary, diagnostics };
}

/** For --strict. A skip stays a skip, unless it has something to warn of. */
export function strictly(layer: Layer): Layer {
  if (layer.outcome === "fail" || !layer.diagnostics.some(({ severity }) => severity === "warn")) return layer;
  return { ...(layer.outcome === "skip" ? findingsLayer(layer.diagnostics) : layer), outcome: "fail" };
}

function finding(rule: string, file: string, line: number, message: Message, hint?: Message): Diagnostic {
  return { rule, severity: "error", file, start: { line, column: 1 }, message, hint };
}

/** For a skill whose prompts were not put to a model. */
export function planLayer({ status, problems }: TriggerPlan): Layer {
  if (status === "invalid") return findingsLayer(problems);
  return skipped(status === "empty" ? NO_PROMPTS : { en: "no model was asked", zh: "没有询问模型" }, problems);
}

export function triggerLayer({ plan, cases, precision, recall, failed, errors }: TriggerResult): Layer {
  const wrong = cases
    .filter(({ outcome }) => outcome !== "pass")
    .map((found) => {
      const [prompt, { en, zh }] = [nameFrom(found.prompt), caseWording(found)];
      const rule = found.outcome === "error" ? "trigger-error" : found.expected ? "trigger-missed" : "trigger-misfired";
      return finding(rule, found.file, found.line, { en: `"${prompt}": ${en}`, zh: `“${prompt}”：${zh}` }, plan.notice);
    });
  return {
    outcome: failed > 0 ? "fail" : errors > 0 ? "error" : "pass",
    summary: withErrors(errors === cases.length ? "" : `P ${percent(precision)} · R ${percent(recall)}`, errors),
    diagnostics: [...plan.problems, ...wrong],
  };
}

export function runLayer({ outcome, diagnostics, tasks, errors }: RunResult): Layer {
  if (hasErrors(diagnostics)) return findingsLayer(diagnostics);
  const judged = tasks.filter((task) => task.outcome !== "error");
  const summary = withErrors(tally(judged).en, errors);
  return { outcome, summary, diagnostics: [...diagnostics, ...tasks.flatMap(taskFindings)] };
}

/** Each cause once, with the number of runs that it struck. A baseline that fails is no finding; one that errs is. */
export function taskFindings({ name, file, line, runs, baseline }: TaskResult): Diagnostic[] {
  const title = oneLine(name);
  const times = ({ length }: readonly unknown[], all: readonly Attempt[]): Message =>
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
  return [...reasons, ...checks];
}
