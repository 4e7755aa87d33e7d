import { plural } from "../../core/locale.ts";
import { commandsAround } from "../commands/commands.ts";
import type { TextDocument } from "../content/documents.ts";
import { withBody } from "../content/example.ts";
import { documentsWithCues } from "../content/patterns.ts";
import { NO_BOUNDARY } from "../content/risks.ts";
import { lineBefore } from "../content/surroundings.ts";
import type { Rule } from "../rule.ts";

const MARKS = [
  ..."\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2061\u2062\u2063\u2064",
  ..."\u2066\u2067\u2068\u2069\u3164\ufeff",
];
const INVISIBLE = new RegExp(String.raw`[${MARKS.join("")}\u{e0000}-\u{e007f}\u{e0100}-\u{e01ef}]+`, "gu");
/** In UTF-16, every tag character and selector starts with the same unit. */
const CUES = [...MARKS, "\u{e0000}".charAt(0)];
const FLAG_TAGS = /^[\u{e0030}-\u{e007a}]{4,6}\u{e007f}$/u;
const NEEDS_MARKS = /[\u0590-\u109f\u1780-\u18af]/;
const JOINER = /^(?:\u200c|\u200d)$/;
const SELECTOR = /^[\u{e0100}-\u{e01ef}]$/u;
// Latin, Chinese and Japanese letters join nothing.
const JOINS = /[^\0-\u024f\u3000-\u9fff\uff00-\uffef]$/;
const MEANINGLESS = /^[\u200b\u2060\ufeff]+$/;

/** Emoji, flags and many scripts are spelt with invisible characters. */
function isSpelling(text: string, start: number, run: string): boolean {
  const before = text.slice(Math.max(0, start - 2), start);
  if (FLAG_TAGS.test(run)) return before === "\u{1f3f4}";
  if (JOINER.test(run)) return JOINS.test(before);
  if (SELECTOR.test(run)) return /[^\0-\x7f]$/.test(before);
  if (run.length > 2 || /[\u202d\u202e\u{e0000}-\u{e007f}]/u.test(run)) return false;
  // Authors also break up a fence this way, to show it inside another.
  if (run === "\u200b" && /\u200b```|`\u200b``|``\u200b`/.test(text.slice(Math.max(0, start - 2), start + 4)))
    return true;
  return NEEDS_MARKS.test(text.slice(Math.max(0, start - 40), start + 40));
}

const HIDES_TEXT = /[\u202d\u202e\u{e0000}-\u{e007f}]|.{8}/u;
const SCRIPT = /\.(?:py|[cm]?[jt]s|(?:ba|z)?sh)$/;

/** It can hide words or turn them round, or it stands in code, which it breaks. */
function doesHarm(document: TextDocument, start: number, run: string): boolean {
  if (HIDES_TEXT.test(run)) return true;
  const before = lineBefore(document.text, start);
  if (!document.isMarkdown) return SCRIPT.test(document.file) && !/["'`#]|\/[/*[]|^\s*\*|[^\0-\x7f]/.test(before);
  // Next to a fence, it lets one block show another.
  if (/```|~~~/.test(document.text.slice(Math.max(0, start - 3), start + 8))) return false;
  return commandsAround(document, start).some(
    ({ words }) => words.some(({ range }) => range[0] <= start && start < range[1]) && words.length > 1,
  );
}

export const riskInvisible: Rule = {
  id: "risk-invisible",
  scope: "content",
  severity: "warn",
  summary: { en: "The text has no invisible characters", zh: "文本中不含不可见字符" },
  explanation: {
    en: `A model reads zero-width, direction and tag characters that a reviewer cannot see. Pasted by accident, they break commands and paths. Those that spell an emoji or a script such as Persian are left alone. Under \`recommended\`, a stray one in prose, a comment or a string is an info. ${NO_BOUNDARY.en}`,
    zh: `零宽字符、方向控制符和标签字符，审阅者看不见，模型却读得到；无意间粘贴进来还会破坏命令和路径。用于拼写表情符号或波斯文等文字的不会被报告。在 \`recommended\` 预设下，正文、注释或字符串中零星出现的只给出提示。${NO_BOUNDARY.zh}`,
  },
  examples: { bad: withBody("Run `git\u200b status`."), good: withBody("Run `git status`.") },
  cues: CUES,
  *check(context) {
    for (const { document } of documentsWithCues(context, CUES)) {
      const { file, text, isMarkdown } = document;
      for (const { 0: run, index } of text.matchAll(INVISIBLE)) {
        // In a script, one such character in quotes or brackets is data.
        const isData = !isMarkdown && run.length === 1 && /["'[]/.test(text[index - 1] ?? "") && MEANINGLESS.test(run);
        if (isData || isSpelling(text, index, run)) continue;
        const points = Array.from(run, (character) => character.codePointAt(0) ?? 0);
        const first = `U+${points[0]?.toString(16).toUpperCase().padStart(4, "0")}`;
        const tags = points.filter((point) => point >= 0xe0020 && point < 0xe007f).slice(0, 80);
        const hidden = String.fromCharCode(...tags.map((point) => point - 0xe0000));
        yield {
          file,
          range: [index, index + run.length],
          severity: context.settings.preset === "authoring" || doesHarm(document, index, run) ? "warn" : "info",
          message: {
            en: `There ${points.length === 1 ? "is" : "are"} ${plural(points.length, "invisible character")} here (${first})${hidden && `, which a model reads as "${hidden}"`}.`,
            zh: `这里有 ${points.length} 个不可见字符（${first}）${hidden && `，模型会把它读作“${hidden}”`}。`,
          },
          hint: { en: "Delete it, or write it as an escape.", zh: "请删除它，或改用转义写法。" },
        };
      }
    }
  },
};
