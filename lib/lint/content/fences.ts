// Finds code fences whose closing line is lost.
import type { Range } from "../../core/diagnostic.ts";
import type { CodeBlock } from "../../skill/markdown.ts";

export interface UnclosedFence {
  /** Of the opening line. */
  readonly range: Range;
  /** What the block takes in. */
  readonly swallowed: string;
  /** Where the next block opens, if this one runs into it. Otherwise it runs to the end of the file. */
  readonly runsInto: number | undefined;
  /** Where an earlier block starts that holds a fence of its own length, and so ended before its author meant it to. */
  readonly endedEarly: number | undefined;
}

/** Whether the fences fail to alternate between an opening and a bare closing one. Spares most texts the scan. */
export function hasDoubtfulFence(text: string): boolean {
  if (text.includes("~~~")) return true;
  let open = 0;
  for (let at = text.indexOf("```"); at !== -1; at = text.indexOf("```", at)) {
    const start = at;
    while (text[at] === "`") at++;
    if (open === 0) open = at - start;
    else if (at - start !== open || !"\r\n".includes(text.charAt(at))) return true;
    else if (!startsLine(text, start)) return true;
    else open = 0;
  }
  return open > 0;
}

function startsLine(text: string, offset: number): boolean {
  let at = offset;
  while (text[at - 1] === " ") at--;
  return text[at - 1] === "\n";
}

const FENCE_LINE = /^[ \t]*(`{3,}|~{3,})([^`\r\n]*)\r?$/gm;
/** A block in one of these may well show Markdown, fences included. */
const SHOWS_MARKDOWN = /^(?:$|(?:markdown|mdx?|te?xt|plain(?:text)?)\b)/i;

/**
 * A lost closing line shows in one of two ways. The block runs to the end of the file, or it runs into the next block
 * and ends with that one. The second looks like a block that quotes another, but there the fence lines add up to an
 * even number.
 */
export function unclosedFencesIn(text: string, codeBlocks: readonly CodeBlock[]): UnclosedFence[] {
  const found: UnclosedFence[] = [];
  const isOdd = (text.match(FENCE_LINE)?.length ?? 0) % 2 === 1;
  let endedEarly: number | undefined;
  for (const { range, content, info } of codeBlocks) {
    if (info === undefined) continue;
    const body = text.slice(content[0], content[1]);
    const opening = text.slice(range[0], content[0]).trimEnd();
    const place = { range: [range[0], range[0] + opening.length] as const, endedEarly };
    const inner = innerOpening(body, opening);
    if (content[1] === range[1] && text.slice(range[1]).trim() === "") {
      found.push({ ...place, swallowed: body, runsInto: undefined });
    } else if (inner === undefined) continue;
    else if (isOdd && endedEarly === undefined && !SHOWS_MARKDOWN.test(info) && endsInProse(body.slice(0, inner))) {
      found.push({ ...place, swallowed: body.slice(0, inner), runsInto: content[0] + inner });
    } else endedEarly ??= range[0];
  }
  return found;
}

/** The offset of a line that would open a block with the same fence. */
function innerOpening(body: string, opening: string): number | undefined {
  const fence = /^(?:`+|~+)/.exec(opening)?.[0] ?? opening;
  if (!body.includes(fence)) return undefined;
  for (const { 1: marks, 2: info, index } of body.matchAll(FENCE_LINE))
    if (marks === fence && info?.trim()) return index;
  return undefined;
}

/** Prose follows the code after an empty line, and not inside a string that the code has opened. */
const endsInProse = (code: string): boolean =>
  /\n\r?\n\S/.test(code) && code.split(/"""|'''|<<-?['"]?[A-Z]/).length % 2 === 1;
