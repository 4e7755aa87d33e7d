import type { Diagnostic } from "../core/diagnostic.ts";
import { escapeMarkdown } from "../core/escape.ts";
import { joinMessages, type Message, plural, translate } from "../core/locale.ts";
import type { FindingsReport } from "../lint/run.ts";
import { fails, fullMessage, placeOf, SEVERITY_LABELS, type SkillFindings } from "./findings.ts";
import { ruleCounts, staleWording } from "./overview.ts";
import type { View } from "./reporter.ts";

/** A table of GitHub's Markdown. The cells are Markdown already: pass a user's text through `escapeMarkdown`. */
export function markdownTable(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

const HEAD: readonly Message[] = [
  { en: "Level", zh: "级别" },
  { en: "Where", zh: "位置" },
  { en: "Rule", zh: "规则" },
  { en: "Finding", zh: "问题" },
];

/** With the lines around them, this many fit on a screen. */
const MAX_FINDING_ROWS = 15;

/** Errors before warnings, and each skill's first before any skill's second, so that no skill crowds out the others. */
function mostTelling(shown: readonly SkillFindings[]): Set<Diagnostic> {
  const ranked = shown.flatMap(({ diagnostics }) =>
    diagnostics.map((found, index) => ({ found, index, isError: fails(found, false) })),
  );
  ranked.sort((a, b) => Number(b.isError) - Number(a.isError) || a.index - b.index);
  return new Set(ranked.slice(0, MAX_FINDING_ROWS).map(({ found }) => found));
}

/** One table. Empty where there are no findings. */
export function findingsMarkdown(
  shown: readonly SkillFindings[],
  verbose: boolean,
  { locale }: Pick<View, "locale">,
): string {
  const chosen = verbose ? undefined : mostTelling(shown);
  const rows = shown.flatMap((skill) =>
    skill.diagnostics
      .filter((found) => chosen?.has(found) ?? true)
      .map((found) => [
        translate(SEVERITY_LABELS[found.severity], locale),
        escapeMarkdown(placeOf(skill, found)),
        `\`${found.rule}\``,
        escapeMarkdown(fullMessage(found, locale)),
      ]),
  );
  if (rows.length === 0) return "";
  const left = shown.reduce((sum, { diagnostics }) => sum + diagnostics.length, 0) - rows.length;
  const table = markdownTable(
    HEAD.map((title) => translate(title, locale)),
    rows,
  );
  const more = {
    en: `And ${plural(left, "more finding")}, which the text report and \`--verbose\` list.`,
    zh: `另有 ${left} 个问题，可在文本报告中或用 \`--verbose\` 查看。`,
  };
  return left > 0 ? `${table}\n\n${translate(more, locale)}` : table;
}

/** A whole report: the verdict, the findings, the command's own blocks, and a count for each rule. */
export function reportMarkdown(
  parts: { command: string; verdict: Message; shown: readonly SkillFindings[]; blocks?: readonly string[] },
  report: FindingsReport,
  view: View,
): string {
  const { command, verdict, shown, blocks = [] } = parts;
  const { locale } = view;
  const stale = staleWording(report, view);
  const counts = joinMessages(
    ruleCounts(shown).map(({ rule, severity, count }) => ({
      en: `\`${rule}\` ${plural(count, SEVERITY_LABELS[severity].en)}`,
      zh: `\`${rule}\` ${count} 个${SEVERITY_LABELS[severity].zh}`,
    })),
  );
  const all = [
    `## skillz ${command}`,
    escapeMarkdown(translate(verdict, locale)),
    findingsMarkdown(shown, report.verbose, view),
    ...blocks,
    stale && escapeMarkdown(translate(stale, locale)),
    shown.length > 0 && translate({ en: `By rule: ${counts.en}`, zh: `按规则统计：${counts.zh}` }, locale),
  ];
  return `${all.filter(Boolean).join("\n\n")}\n`;
}
