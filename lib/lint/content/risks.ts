import { oneLine } from "../../core/escape.ts";
import type { Message } from "../../core/locale.ts";
import { itemAt } from "../../skill/markdown.ts";
import type { RuleContext } from "../context.ts";
import { isCautionary } from "./cautions.ts";
import type { TextDocument } from "./documents.ts";
import { type CuedPattern, matchesOf, type PatternMatch } from "./patterns.ts";
import { lineBefore } from "./surroundings.ts";

export const NO_BOUNDARY: Message = {
  en: "This is a check for mistakes, not a security boundary.",
  zh: "这只是对失误的检查，不是安全边界。",
};

/** Ends the explanation of a rule that uses `risksOf`. */
export const RISK_NOTE: Message = {
  en: `Text that warns against it, or teaches how to detect it, is left alone. ${NO_BOUNDARY.en}`,
  zh: `告诫不要这样做或讲解如何识别的文字不会被报告。${NO_BOUNDARY.zh}`,
};

export const FETCHERS = ["curl ", "wget "] as const;

/** Up to 200 characters of one command, which may be continued with backslashes. */
export const ARGUMENTS = String.raw`(?:[^\n|;\`\\]|\\\r?\n|\\[^|\r\n]){0,200}?`;

const SHELL_SCRIPT = /\.(?:(?:ba|z)?sh|ps1|bat|cmd)$/i;
// In a script, what is printed or commented on is not run.
const INERT = /^\s*#|\b(?:echo|printf|Write-\w+|log\w*|info|warn|error|die)\s+(?:-e )?["'][^"']*$/i;

const PRINTED_OR_COMPARED = /\becho "[^"$`]*$|[=!][=~] *\*?["']$/;
const PROGRAM = /^(?:[jt]sx?|javascript|typescript|py|python|go|rust|java|ruby)$/i;
const STARTS_A_STRING = /[:[,] *["']$/;

/** Whether it is printed or compared with, or is an item of a program's data, such as a test's input or a list of what to refuse. */
function isOnlyText({ text, markdown }: TextDocument, offset: number): boolean {
  const before = lineBefore(text, offset);
  if (PRINTED_OR_COMPARED.test(before)) return true;
  const isItem = STARTS_A_STRING.test(before) && !/\b(?:exec|run|spawn|system|call|popen)\w*\(/i.test(before);
  return isItem && PROGRAM.test(itemAt(markdown.codeBlocks, offset)?.info ?? "");
}

/** The matches in the skill's Markdown and shell scripts that are meant to be done. */
export function* risksOf(context: RuleContext, pattern: CuedPattern): Generator<PatternMatch> {
  for (const { document, range, found } of matchesOf(context, pattern)) {
    const { file, text, isMarkdown } = document;
    const isScript = SHELL_SCRIPT.test(file) || /^#!.*sh\b/.test(text.slice(0, 40));
    if (!isMarkdown && (!isScript || INERT.test(lineBefore(text, range[0])))) continue;
    if (isMarkdown && isOnlyText(document, range[0])) continue;
    if (!isCautionary(document, range)) yield { document, range, found: oneLine(found) };
  }
}
