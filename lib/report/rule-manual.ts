import { shorten } from "../core/escape.ts";
import { type Locale, type Message, translate } from "../core/locale.ts";
import { CHECK_RULES } from "../eval/check/rules.ts";
import { ALL_RULES } from "../lint/all-rules.ts";
import { DISCOVERY_RULES } from "../lint/discovery-rules.ts";
import type { Example, ListedRule } from "../lint/rule.ts";
import { FIRM_RULES, firmRuleNote } from "../source/firm-rules.ts";
import { SEVERITY_LABELS } from "./findings.ts";

/** An entry for each id that a diagnostic can have. */
export const RULE_MANUAL: readonly ListedRule[] = [...ALL_RULES, ...CHECK_RULES, ...DISCOVERY_RULES];

const [MAX_FILES, MAX_LINES, MAX_COLUMNS] = [3, 16, 120];

/** An example that is long on purpose is shown by its start, and what cannot be seen is spelt out. */
function shown(text: string): string {
  const lines = text.replace(/\n$/, "").split("\n");
  const start = lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES / 2), `… (${lines.length})`] : lines;
  return start
    .map((line) => line.replace(/(?!\t)[\p{Cc}\p{Cf}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`))
    .map((line) => shorten(line, MAX_COLUMNS))
    .join("\n");
}

function exampleMarkdown(title: string, example: Example): string {
  const files = Object.entries(example);
  const blocks = files.slice(0, MAX_FILES).map(([path, text]) => {
    const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
    return `${fence}text\n# ${path}\n${shown(text)}\n${fence}`;
  });
  return [title, ...blocks, ...(files.length > MAX_FILES ? [`… (${files.length})`] : [])].join("\n\n");
}

function levelsOf({ severity, recommended = severity }: ListedRule): Message {
  const usual = SEVERITY_LABELS[severity];
  if (recommended === severity) return usual;
  const milder = recommended === "off" ? { en: "off", zh: "关闭" } : SEVERITY_LABELS[recommended];
  return {
    en: `${usual.en} under \`authoring\`, ${milder.en} under \`recommended\``,
    zh: `\`authoring\` 预设下为${usual.zh}，\`recommended\` 预设下为${milder.zh}`,
  };
}

/** One rule's section of the manual, which is also what `skillz rules <id>` prints. */
export function ruleMarkdown(rule: ListedRule, locale: Locale): string {
  const { id, summary, explanation, examples } = rule;
  const say = (message: Message): string => translate(message, locale);
  const level = say(levelsOf(rule));
  const parts = [
    `## ${id}`,
    say({ en: `${summary.en}. Level: ${level}.`, zh: `${summary.zh}。级别：${level}。` }),
    say(explanation),
    ...(FIRM_RULES.includes(id) ? [say(firmRuleNote(id))] : []),
  ];
  if (examples) {
    const flags = examples.hosts?.map((host) => `--host ${host}`).join(" ");
    const bad = flags
      ? { en: `Reported with \`${flags}\`:`, zh: `使用 \`${flags}\` 时会报告：` }
      : { en: "Reported:", zh: "会报告：" };
    parts.push(
      exampleMarkdown(say(bad), examples.bad),
      exampleMarkdown(say({ en: "Instead:", zh: "应改为：" }), examples.good),
    );
  }
  return parts.join("\n\n");
}

/** The text of docs/rules.md. */
export function manualMarkdown(rules: readonly ListedRule[]): string {
  const rows = rules.map(
    ({ id, severity, recommended = severity, summary }) =>
      `| [${id}](#${id}) | ${severity} | ${recommended} | ${summary.en.replaceAll("|", "\\|")} |`,
  );
  const sections = [
    "# Rules",
    "<!-- Generated from lib/lint by `npm run docs`. -->",
    "What [`skillz lint`](lint.md) checks, and then what building, [`check`](check.md) and the search for installed skills report. `skillz rules <id>` prints a section of this page, in English or Chinese. The level is a rule's usual one under each [preset](lint.md#presets): a finding is an error where a chosen host drops or cuts the skill, and milder where none minds. In the examples the skill's folder is `demo`, and the first line of a block names the file.",
    ["| Rule | `authoring` | `recommended` | Checks |", "| --- | --- | --- | --- |", ...rows].join("\n"),
    ...rules.map((rule) => ruleMarkdown(rule, "en")),
  ];
  return `${sections.join("\n\n")}\n`;
}
