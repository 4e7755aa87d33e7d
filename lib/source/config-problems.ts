// Says in plain words what is wrong with a value of .skillkitrc.json.
import { createScanner } from "jsonc-parser";
import type * as v from "valibot";
import { shorten } from "../core/escape.ts";
import type { Message } from "../core/locale.ts";

/** The parser calls itself for each level, so nesting is measured first. A real file has four levels. */
const MAX_NESTING = 50;
const MAX_PATTERN_LENGTH = 4096;

export const TOO_DEEP: Message = {
  en: `This is nested more than ${MAX_NESTING} levels deep.`,
  zh: `此处的嵌套超过了 ${MAX_NESTING} 层。`,
};

/** The offset of the first bracket that opens a level too many. */
export function findTooDeep(text: string): number | undefined {
  const scanner = createScanner(text, true);
  const open: string[] = [];
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const mark = text[scanner.getTokenOffset()];
    if (mark === "{" || mark === "[") open.push(mark === "{" ? "}" : "]");
    else if (mark === open.at(-1)) open.pop();
    if (open.length > MAX_NESTING) return scanner.getTokenOffset();
  }
  return undefined;
}

/** A pattern of nothing but slashes and dots, such as "/", names no file of a skill. */
export const namesSomething = (pattern: string): boolean =>
  /[^./\\\s]/.test(pattern) && pattern.length <= MAX_PATTERN_LENGTH;

function requirement({ type, expected, requirement: bound }: v.BaseIssue<unknown>): Message {
  if (type === "integer") return { en: "must be a whole number", zh: "应为整数" };
  if (type === "min_value") return { en: `must be at least ${bound}`, zh: `不能小于 ${bound}` };
  if (type === "max_value") return { en: `must be at most ${bound}`, zh: `不能大于 ${bound}` };
  if (type === "gt_value") return { en: `must be more than ${bound}`, zh: `应大于 ${bound}` };
  if (bound === namesSomething) {
    return {
      en: 'must be a path in the skill or a pattern, such as "drafts" or "**/*.psd"',
      zh: '应为技能内的路径或模式，例如 "drafts" 或 "**/*.psd"',
    };
  }
  return expected ? { en: `must be ${expected}`, zh: `应为 ${expected}` } : { en: "cannot be used", zh: "无法使用" };
}

export function valueProblem(key: string, issue: v.BaseIssue<unknown>): Message {
  if (issue.type === "non_empty" || (issue.type === "min_length" && issue.requirement === 1)) {
    return { en: `"${key}" must not be empty.`, zh: `“${key}”不能为空。` };
  }
  const { en, zh } = requirement(issue);
  const received = shorten(issue.received, 80);
  return { en: `"${key}" ${en}, but is ${received}.`, zh: `“${key}”${zh}，实际是 ${received}。` };
}
