import { type Diagnostic, locator, type Position } from "../core/diagnostic.ts";
import { itemAt, scanMarkdown } from "../skill/markdown.ts";

/** A comment that disables rules. */
export interface Suppression {
  /** Empty for all rules. */
  readonly rules: readonly string[];
  /** The first and last line that it covers. Undefined for the whole file. */
  readonly lines: readonly [first: number, last: number] | undefined;
  readonly start: Position;
}

const COMMENT =
  /^[ \t>]{0,80}(?:<!--|#|\/\/|\/\*|--|;|::|REM\b)[ \t]*skillz-disable(-next-line|-file)?(?![\w-])(.*)/gim;

export function suppressionsIn(file: string, text: string): Suppression[] {
  if (!text.includes("skillz-disable")) return [];
  const locate = locator(text);
  const codeBlocks = /\.(?:md|markdown)$/i.test(file) ? scanMarkdown(text).codeBlocks : [];
  const found: Suppression[] = [];
  let below = { from: Number.POSITIVE_INFINITY, lines: [0, 0] as readonly [number, number] };
  // From the end, so that comments in a row all reach the line below the last.
  for (const { 0: line, 1: scope, 2: rest = "", index } of [...text.matchAll(COMMENT)].reverse()) {
    const rules = (rest.split(/(?:^|\s)--(?:\s|$)|-->|\*\//, 1)[0] ?? "").match(/[^\s,:]+/g) ?? [];
    const block = itemAt(codeBlocks, index + line.length - 1);
    if (scope?.toLowerCase() !== "-next-line") {
      // In a code block, it is an example.
      if (!block) found.push({ rules, lines: undefined, start: locate(index) });
      continue;
    }
    const blanks = /\s*/y;
    blanks.lastIndex = index + line.length;
    blanks.test(text);
    const next = blanks.lastIndex;
    // A comment cannot go into a code block without changing it, so one above a block covers it all.
    const last = block ? next : (itemAt(codeBlocks, next)?.range[1] ?? next + 1) - 1;
    below = { from: index, lines: next >= below.from ? below.lines : [locate(next).line, locate(last).line] };
    found.push({ rules, lines: below.lines, start: locate(index) });
  }
  return found.reverse();
}

export function suppresses({ rules, lines }: Suppression, { rule, start }: Diagnostic): boolean {
  if (rules.length > 0 && !rules.includes(rule)) return false;
  return !lines || (start !== undefined && start.line >= lines[0] && start.line <= lines[1]);
}
