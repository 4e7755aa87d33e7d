import { type Message, plural, verbatim } from "../../core/locale.ts";
import type { RunFigures, SuiteResult, TaskResult, TaskRun } from "../../eval/run/result.ts";
import { percent } from "../trigger/wording.ts";

export const FIGURE_TITLES: Readonly<Record<keyof RunFigures, Message>> = {
  passRate: { en: "Runs passed", zh: "运行通过率" },
  checkRate: { en: "Checks passed", zh: "检查通过率" },
  tokens: { en: "Tokens per run", zh: "每次 token 数" },
  seconds: { en: "Seconds per run", zh: "每次耗时（秒）" },
};

function figure(key: keyof RunFigures, value: number | null, signed: boolean): string {
  if (value === null) return "–";
  if (key.endsWith("Rate") && !signed) return percent(value);
  const style = key.endsWith("Rate") ? "percent" : "decimal";
  const digits = key === "seconds" ? 1 : 0;
  const signDisplay = signed ? "exceptZero" : "auto";
  return value.toLocaleString("en", {
    style,
    signDisplay,
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
}

/** A row for the skill, and with a baseline two more. The cells follow FIGURE_TITLES. */
export function figureRows(result: SuiteResult): { label: Message; cells: string[] }[] {
  const row = (label: Message, figures: RunFigures | undefined, signed = false) => {
    const keys = Object.keys(FIGURE_TITLES) as (keyof RunFigures)[];
    return figures ? [{ label, cells: keys.map((key) => figure(key, figures[key], signed)) }] : [];
  };
  return [
    ...row({ en: "With the skill", zh: "使用技能" }, result),
    ...row({ en: "Without it", zh: "不使用技能" }, result.baseline),
    ...row({ en: "Difference", zh: "差值" }, result.difference, true),
  ];
}

/** `2/3`, of the runs or tasks that were judged, and then the number of errors. */
export function outcomeTally(results: readonly Pick<TaskRun, "outcome">[], errors?: number): Message {
  const count = (wanted: TaskRun["outcome"]): number => results.filter(({ outcome }) => outcome === wanted).length;
  const judged = count("pass") + count("fail");
  return withErrorCount(judged === 0 ? "" : `${count("pass")}/${judged}`, errors ?? count("error"));
}

export function taskTally({ runs, baseline }: Pick<TaskResult, "runs" | "baseline">): Message {
  const [own, base] = [outcomeTally(runs), outcomeTally(baseline)];
  if (baseline.length === 0) return own;
  return { en: `${own.en} with the skill, ${base.en} without`, zh: `使用技能 ${own.zh}，不使用 ${base.zh}` };
}

export function withErrorCount(figures: string, errors: number): Message {
  if (errors === 0) return verbatim(figures);
  const before = figures && `${figures} · `;
  return { en: before + plural(errors, "error"), zh: `${before}${errors} 个出错` };
}
