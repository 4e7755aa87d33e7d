// biome-ignore-all lint/suspicious/noTemplateCurlyInString: a shell's syntax.
import type { Range } from "../../core/diagnostic.ts";
import type { Message } from "../../core/locale.ts";
import { itemAt, lastItemFrom } from "../../skill/markdown.ts";
import { withCount } from "../commands/counted.ts";
import { entryOf, type TextDocument } from "../content/documents.ts";
import { withBody } from "../content/example.ts";
import { lineAfter, lineBefore, sentenceAround } from "../content/surroundings.ts";
import { isExample } from "../content/wording.ts";
import type { Rule } from "../rule.ts";

// Claude Code takes any number, but leaves one alone that is past the last argument, as $20 nearly always is.
const PLACEHOLDER = /(?<!(?<!\\)\\)\$\d(?!\w)/g;
const AMOUNT = /^\$\d(?:[.,]\d|\/[a-z]|[-–]\$?\d|\+| (?:per|each|a month|[mb]illion)\b)/;
const SHELL_BLOCK = /^(?:ba|z)?sh|^shell/;
const PROGRAM_BLOCK = /^(?:\w*sql|py|js|javascript|ts|typescript|go|rust|ruby|perl|php|java|nginx)/i;
const DEFINES_ARGUMENTS = /#!|\(\) *\{|\bfunction \w/;
const IS_LIMIT = /(?:[≥≤<>]=?|\b(?:at (?:least|most)|m(?:in|ax)imum|above|below|under|over|exceeds?|costs?))[:* ]*$/i;
const IS_RATE = /^\$[\d.,]+(?:\/[a-z]| per\b)/;
const SAMPLE_HEADING = /example|sample|output|示例/i;

/** An `amount` or a `word` may be a sample, or an argument that is meant. The others are what the agent acts on. */
type Meaning = "awk" | "shell" | "program" | "figure" | "amount" | "word";

const AS_WORDS: Message = { en: "Name the currency in its place: USD 1.50.", zh: "请改写货币名称，如 USD 1.50。" };
/** A backslash would stop Claude Code too, but every other host shows it to the model. */
const HINTS: Readonly<Record<Meaning, Message>> = {
  awk: { en: "Write $(1) for $1, which means the same to awk.", zh: "请把 $1 写成 $(1)，对 awk 来说含义相同。" },
  shell: {
    en: "Write ${1} for $1, which means the same to a shell.",
    zh: "请把 $1 写成 ${1}，对 shell 来说含义相同。",
  },
  program: {
    en: "Move the code to a script or a reference, where nothing is replaced.",
    zh: "请把代码移到脚本或参考文件中，那里的内容不会被替换。",
  },
  figure: AS_WORDS,
  amount: AS_WORDS,
  word: {
    en: "If you mean an argument, add argument-hint. If not, reword it or move it to a reference.",
    zh: "如果确实指参数，请添加 argument-hint；否则请换个写法，或把它移到参考文件中。",
  },
};

export const claudeArguments: Rule = {
  id: "claude-arguments",
  scope: "content",
  severity: "warn",
  onlyFor: "claude-code",
  summary: { en: "No $1 is replaced by accident in Claude Code", zh: "避免 $1 在 Claude Code 中被意外替换" },
  explanation: {
    en: "When a skill is invoked with enough arguments, Claude Code puts them in place of `$0`, `$1` and so on, in code blocks too: prices, SQL and awk programs change silently. A skill gets one finding. Under `recommended` it is a warning only for code, a limit or a price, and not for sample output. There is no fix, since other hosts would show the backslash that stops Claude Code. A skill that has `arguments` or `argument-hint` is not checked.",
    zh: "调用技能时如果参数足够多，Claude Code 会用参数替换 `$0`、`$1` 等，代码块中也不例外：价格、SQL 和 awk 程序会被悄悄改写。每个技能只报告一次。在 `recommended` 预设下，只有代码、阈值或价格才给出警告，示例输出不算。本规则不提供自动修复，因为能阻止 Claude Code 的反斜杠会被其他宿主原样显示。声明了 `arguments` 或 `argument-hint` 的技能不作检查。",
  },
  examples: { bad: withBody("A loaf costs $1.50."), good: withBody("A loaf costs USD 1.50."), hosts: ["claude-code"] },
  *check(context) {
    const { data, body, bodyStart } = context.manifest;
    if ("arguments" in data || "argument-hint" in data) return;
    const ranges = Array.from(
      body.matchAll(PLACEHOLDER),
      ({ index }): Range => [bodyStart + index, bodyStart + index + 2],
    );
    if (!ranges[0]) return;
    const entry = entryOf(context);
    const harmful = ranges.find((range) => !/^(?:amount|word)$/.test(meaningOf(entry, range)));
    const range = harmful ?? ranges[0];
    const found = entry.text.slice(...range);
    const position = Number(found[1]) + 1;
    const message = {
      en: `Claude Code replaces ${found} with word ${position} of the skill's arguments, when there is one.`,
      zh: `如果技能的参数中有第 ${position} 个词，Claude Code 会用它替换 ${found}。`,
    };
    yield {
      range,
      severity: harmful || context.settings.preset === "authoring" ? "warn" : "info",
      message: withCount(message, ranges.length),
      hint: HINTS[meaningOf(entry, range)],
    };
  },
};

function meaningOf({ text, markdown }: TextDocument, range: Range): Meaning {
  const [at] = range;
  const [before, rest] = [lineBefore(text, at), lineAfter(text, at)];
  const block = itemAt(markdown.codeBlocks, at);
  const code = block ?? markdown.codeSpanAt(at);
  if (code) {
    const above = text.slice(Math.max(code.content[0], at - 1000), at);
    if (/\b[gm]?awk\b[^']*'[^']*$/.test(above)) return "awk";
    // `VALUES ($1,$2)` has no digit after its comma.
    if (AMOUNT.test(rest)) return "amount";
    if (PROGRAM_BLOCK.test(block?.info ?? "")) return "program";
    return SHELL_BLOCK.test(block?.info ?? "") && DEFINES_ARGUMENTS.test(above) ? "shell" : "word";
  }
  if (!IS_LIMIT.test(before) && !IS_RATE.test(rest)) return AMOUNT.test(rest) ? "amount" : "word";
  const heading = lastItemFrom(markdown.headings, at)?.text ?? "";
  // Few invocations have five words.
  const isUnlikely = Number(rest[1]) > 3 || SAMPLE_HEADING.test(heading) || isExample(sentenceAround(text, range));
  return isUnlikely ? "amount" : "figure";
}
