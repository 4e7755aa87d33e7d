import type { Diagnostic } from "../core/diagnostic.ts";
import { escapeTerminal } from "../core/escape.ts";

/** The line that a diagnostic points at, safe to print, and the columns on screen to underline. */
export interface Excerpt {
  readonly text: string;
  readonly indent: number;
  readonly width: number;
}

const [BEFORE, SHOWN] = [50, 100];
const PLAIN = /^[ -~]*$/;

function visible(text: string): string {
  if (PLAIN.test(text)) return text;
  const printable = escapeTerminal(text.replaceAll("\t", "  ").replace(/\p{Cs}/gu, ""));
  return printable.replace(/\p{Cf}/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);
}

/** A long line is cut down to the part around the finding. */
export function excerptOf(line: string | undefined, { start, end = start }: Diagnostic): Excerpt | undefined {
  if (!line || !start || !end) return undefined;
  const at = start.column - 1;
  const from = at > SHOWN - 20 ? at - BEFORE : 0;
  const to = Math.min(line.length, from + SHOWN);
  const markEnd = end.line === start.line ? Math.min(end.column - 1, to) : to;
  const before = (from > 0 ? "…" : "") + visible(line.slice(from, at));
  const marked = visible(line.slice(at, markEnd));
  const after = visible(line.slice(Math.max(at, markEnd), to)) + (to < line.length ? "…" : "");
  return {
    text: before + marked + after,
    indent: Bun.stringWidth(before),
    width: Math.max(1, Bun.stringWidth(marked)),
  };
}
