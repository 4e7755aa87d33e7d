// How a skill did against an earlier version of itself, in `trigger`, `run` and `optimize`.
import { escapeTerminal, oneLine, shorten } from "../core/escape.ts";
import { joinMessages, type Locale, type Message, translate } from "../core/locale.ts";
import type { Change, Comparison } from "../eval/compare/changes.ts";
import type { Gain } from "../eval/compare/statistics.ts";
import { columns } from "./columns.ts";
import type { View } from "./reporter.ts";
import { percent } from "./trigger/wording.ts";

export const CHANGES = {
  broke: { color: "red", en: "broke", zh: "新失败" },
  worse: { color: "red", en: "worse", zh: "变差" },
  fixed: { color: "green", en: "fixed", zh: "已修复" },
  better: { color: "green", en: "better", zh: "变好" },
  noise: { color: "yellow", en: "within noise", zh: "噪声范围内" },
  error: { color: "yellow", en: "not compared", zh: "无法比较" },
  same: { color: "dim", en: "the same", zh: "无变化" },
} as const satisfies Record<Change, object>;

const CHANGE_ORDER = Object.keys(CHANGES) as Change[];

const points = (share: number): string =>
  (100 * share).toLocaleString("en", { maximumFractionDigits: 0, signDisplay: "exceptZero" });

export const shiftText = ({ before, after }: Gain): string => `${percent(before)} → ${percent(after)}`;

export function gainWording(found: Gain): Message {
  const [gain, low, high] = [found.gain, found.low, found.high].map(points);
  return {
    en: `${shiftText(found)} of runs right: ${gain} points (95% interval ${low} to ${high})`,
    zh: `正确运行占比 ${shiftText(found)}：${gain} 个百分点（95% 区间 ${low} 至 ${high}）`,
  };
}

export function comparisonWording({ revision, reason, cases }: Comparison): Message {
  const counts = CHANGE_ORDER.flatMap((change) => {
    const { length } = cases.filter((found) => found.change === change);
    const { en, zh } = CHANGES[change];
    return length > 0 ? [{ en: `${length} ${en}`, zh: `${zh} ${length}` }] : [];
  });
  const { en, zh } = reason ?? joinMessages(counts, { en: ", ", zh: "，" });
  return { en: `Since ${revision}: ${en}`, zh: `与 ${revision} 相比：${zh}` };
}

/** The cases that differ, the worst first, each with its right runs then and now. */
export function changedCases({ cases }: Comparison): { change: Change; runs: string; title: string }[] {
  return CHANGE_ORDER.filter((change) => change !== "same").flatMap((change) =>
    cases
      .filter((found) => found.change === change)
      .map(({ before, after, title }) => ({
        change,
        runs: `${before.right}/${before.runs} → ${after.right}/${after.runs}`,
        title: shorten(oneLine(title), 80),
      })),
  );
}

export function comparisonText(comparison: Comparison, { paint, say }: View): string {
  const rows = changedCases(comparison).map(({ change, runs, title }) => [
    paint[CHANGES[change].color](say(CHANGES[change])),
    runs,
    `"${escapeTerminal(title)}"`,
  ]);
  const overall = comparison.overall && `    ${say(gainWording(comparison.overall))}`;
  return [`  ${paint.bold(say(comparisonWording(comparison)))}`, columns(rows, "    "), overall]
    .filter(Boolean)
    .join("\n");
}

export function comparisonJson({ reason, ...comparison }: Comparison, locale: Locale): object {
  return { ...comparison, reason: reason && translate(reason, locale) };
}
