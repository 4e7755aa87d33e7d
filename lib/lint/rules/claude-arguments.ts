import { itemAt } from "../../skill/markdown.ts";
import { entryOf } from "../content/documents.ts";
import { withBody } from "../content/example.ts";
import type { Rule } from "../rule.ts";

// Claude Code takes any number, but leaves one alone that is past the last argument, as $20 nearly always is.
const PLACEHOLDER = /\$\d(?!\w)/g;
const AMOUNT = /^\$\d(?:[.,]\d|\/[a-z]|[-–]\$?\d|\+| (?:per|each|a month|[mb]illion)\b)/;

export const claudeArguments: Rule = {
  id: "claude-arguments",
  scope: "content",
  severity: "warn",
  onlyFor: "claude-code",
  summary: { en: "No $1 is replaced by accident in Claude Code", zh: "避免 $1 在 Claude Code 中被意外替换" },
  explanation: {
    en: "When a skill is invoked with arguments, Claude Code puts them in place of `$0`, `$1` and so on, in code blocks too: prices and awk programs change silently. A backslash prevents it, but other hosts show the backslash, so `--fix` adds one only to an amount in prose, where it is also Markdown's escape. A skill that has `arguments` or `argument-hint` is not checked.",
    zh: "带参数调用技能时，Claude Code 会用参数替换 `$0`、`$1` 等，代码块中也不例外：价格和 awk 程序会被悄悄改写。加反斜杠可以避免，但其他宿主会原样显示反斜杠，所以 `--fix` 只处理正文中的金额（在那里它同时也是 Markdown 的转义符）。声明了 `arguments` 或 `argument-hint` 的技能不作检查。",
  },
  examples: { bad: withBody("A loaf costs $1.50."), good: withBody("A loaf costs \\$1.50."), hosts: ["claude-code"] },
  *check(context) {
    const { data, text, body, bodyStart } = context.manifest;
    if ("arguments" in data || "argument-hint" in data) return;
    for (const { 0: found, index } of body.matchAll(PLACEHOLDER)) {
      const at = bodyStart + index;
      const escapes = text[at - 1] !== "\\" ? 0 : text[at - 2] !== "\\" ? 1 : 2;
      if (escapes === 1) continue;
      const { codeBlocks, codeSpanAt, links } = entryOf(context).markdown;
      const inCode = itemAt(codeBlocks, at) ?? codeSpanAt(at) ?? itemAt(links, at);
      // With a closing dollar sign, it is a formula.
      const rest = text.slice(at, at + 40);
      const isAmount = !inCode && escapes === 0 && AMOUNT.test(rest) && !/^\$[^$\n]*\S\$(?!\d)/.test(rest);
      const position = Number(found[1]) + 1;
      yield {
        range: [at, at + found.length],
        message: {
          en: `Claude Code replaces ${found} with word ${position} of the skill's arguments.`,
          zh: `Claude Code 会把 ${found} 替换为技能参数中的第 ${position} 个词。`,
        },
        hint: {
          en: `Write \\${found}, or move the code into a script. If you mean an argument, add argument-hint.`,
          zh: `请写成 \\${found}，或把代码移到脚本中。如果确实指参数，请添加 argument-hint。`,
        },
        fix: isAmount ? { edits: [{ range: [at, at], text: "\\" }] } : undefined,
      };
    }
  },
};
