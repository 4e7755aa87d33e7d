import type { Range } from "../../core/diagnostic.ts";

/** `[label]: destination "title"` */
export interface Definition {
  readonly label: string;
  /** Through its line end. */
  readonly range: Range;
  readonly destination: Range;
}

const MAX_PARENTHESES = 32;
const BRACKETED = /<(?:[^<>\n\\]|\\.){0,2048}>/y;
const BLANKS = /[ \t]*(?:\r?\n[ \t>]*)?/y;
const TITLE = /"(?:[^"\\]|\\[\s\S]){0,999}"|'(?:[^'\\]|\\[\s\S]){0,999}'|\((?:[^()\\]|\\[\s\S]){0,999}\)/y;
const LINE_END = /[ \t]*\r?(?:\n|$)/y;
// A label that starts with ^ is a footnote's.
const DEFINITION_LABEL = /\[(?!\^)(?:[^[\]\\\n]|\\.){1,999}\]:/y;
const NAME_WITH_SPACES = /[\p{L}\p{N}._/-]{1,99}(?: [\p{L}\p{N}._/-]{1,99}){1,8}\.[a-z]{2,4}(?=\))/uy;

/** Where the match of a sticky pattern at `at` ends, or `at`. */
export function skip(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

/** Reads `destination "title")`, from just after the opening parenthesis. */
export function readInlineTarget(text: string, from: number): { destination: Range; end: number } | undefined {
  const start = skip(BLANKS, text, from);
  const read = readDestination(text, start);
  if (!read) return undefined;
  const close = skip(BLANKS, text, skipTitle(text, read.end));
  if (text[close] === ")") return { destination: read.destination, end: close + 1 };
  const loose = skip(NAME_WITH_SPACES, text, start);
  return loose > start ? { destination: [start, loose], end: loose + 1 } : undefined;
}

export function readDefinition(text: string, at: number): Definition | undefined {
  const colon = skip(DEFINITION_LABEL, text, at);
  if (colon === at) return undefined;
  const start = skip(BLANKS, text, colon);
  const read = readDestination(text, start);
  const label = foldLabel(text.slice(at + 1, colon - 2));
  if (!read || read.end === start || label === "") return undefined;
  for (const last of [skipTitle(text, read.end), read.end]) {
    LINE_END.lastIndex = last;
    if (LINE_END.test(text)) return { label, range: [at, LINE_END.lastIndex], destination: read.destination };
  }
  return undefined;
}

export function foldLabel(label: string): string {
  return label.trim().replace(/\s+/g, " ").toLowerCase();
}

function skipTitle(text: string, at: number): number {
  const start = skip(BLANKS, text, at);
  const end = start > at ? skip(TITLE, text, start) : start;
  return end > start ? end : at;
}

function readDestination(text: string, start: number): { destination: Range; end: number } | undefined {
  if (text[start] === "<") {
    const end = skip(BRACKETED, text, start);
    return end > start ? { destination: [start + 1, end - 1], end } : undefined;
  }
  let [end, depth] = [start, 0];
  for (; end < text.length && text.charCodeAt(end) > 32; end++) {
    const character = text[end];
    if (character === "\\" && text.charCodeAt(end + 1) > 32) end++;
    else if (character === "(" && ++depth > MAX_PARENTHESES) return undefined;
    else if (character === ")" && --depth < 0) break;
  }
  return depth > 0 ? undefined : { destination: [start, end], end };
}
