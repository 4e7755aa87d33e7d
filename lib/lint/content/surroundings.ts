import type { Range } from "../../core/diagnostic.ts";

// Looking no further than this keeps the work linear, however long a line is.
const REACH = 240;

/** The line up to `offset`. */
export function lineBefore(text: string, offset: number): string {
  const near = text.slice(Math.max(0, offset - REACH), offset);
  return near.slice(near.lastIndexOf("\n") + 1);
}

/** The line from `offset` on. */
export function lineAfter(text: string, offset: number): string {
  const near = text.slice(offset, offset + REACH);
  const end = near.indexOf("\n");
  return (end === -1 ? near : near.slice(0, end)).trimEnd();
}

/** The lines above that of `offset`, nearest first. */
export function linesAbove(text: string, offset: number): string[] {
  const lines = text.slice(Math.max(0, offset - 4 * REACH), offset).split(/\r?\n/);
  return lines.slice(0, -1).reverse();
}

/** The line that introduces the list in which `offset` lies. */
export function leadInOf(text: string, offset: number): string {
  return linesAbove(text, offset).find((line) => /^(?![-*+]\s|\d+[.)]\s)\S/.test(line)) ?? "";
}

// A full stop, an empty line, the start of a block, or the end of a heading or a fence.
const SENTENCE_END =
  /(?<!\b(?:e\.g|i\.e|etc|vs|\d))[.!?][*_]*\s|[。！？]|\n(?=[ \t>]{0,16}(?:\r?\n|[-*+]\s|[#|]|\d{1,3}[.)]\s|```|~~~))|\n(?<=^(?:#|---|```).*\r?\n)/gm;

export interface Sentence {
  readonly before: string;
  readonly after: string;
}

/** The parts of a sentence on either side of a range. A wrapped line does not end one. */
export function sentenceAround(text: string, [start, end]: Range): Sentence {
  const before = text.slice(Math.max(0, start - REACH), start).split(SENTENCE_END);
  const after = text.slice(end, end + REACH).split(SENTENCE_END, 1);
  return { before: unwrapped(before.at(-1) ?? ""), after: unwrapped(after[0] ?? "") };
}

const unwrapped = (text: string): string => text.replace(/\r?\n/g, " ");

/** Whether quotation marks on the same line enclose the range. */
export function isQuoted(text: string, [start, end]: Range): boolean {
  const before = lineBefore(text, start);
  const opened = before.split('"').length % 2 === 0 || /[“「][^”」]*$/.test(before);
  return opened && /["”」]/.test(lineAfter(text, end));
}
