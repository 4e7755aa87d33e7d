import { escapeMarkdown } from "../core/escape.ts";
import { type Locale, type Message, translate } from "../core/locale.ts";
import { fullMessage, placeOf, SEVERITY_LABELS, type SkillFindings } from "./findings.ts";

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

/** A heading and a table for each skill that has findings. Empty where none has. */
export function findingsMarkdown(skills: readonly SkillFindings[], locale: Locale): string {
  const head = HEAD.map((title) => translate(title, locale));
  const sections = skills
    .filter(({ diagnostics }) => diagnostics.length > 0)
    .map((skill) => {
      const rows = skill.diagnostics.map((found) => [
        translate(SEVERITY_LABELS[found.severity], locale),
        escapeMarkdown(placeOf(skill, found)),
        `\`${found.rule}\``,
        escapeMarkdown(fullMessage(found, locale)),
      ]);
      return `### ${escapeMarkdown(skill.name)}\n\n${markdownTable(head, rows)}\n`;
    });
  return sections.join("\n");
}
