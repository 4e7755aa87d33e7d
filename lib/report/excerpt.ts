import type { Diagnostic } from "../core/diagnostic.ts";
import { escapeTerminal } from "../core/escape.ts";
import { type Files, textOf } from "../core/files.ts";
import { LIMITS } from "../core/limits.ts";

/** The line that a diagnostic points at, safe to print, and the columns on screen to underline. */
export interface Excerpt {
  readonly text: string;
  readonly indent: number;
  readonly width: number;
}

const [BEFORE, SHOWN] = [50, 100];
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6]/g;

/** A character beyond the basic plane is two units long, and as a rule two columns wide. */
const widthOf = (text: string): number => text.replace(WIDE, "  ").replace(/\p{Mn}/gu, "").length;

const visible = (text: string): string =>
  escapeTerminal(text.replaceAll("\t", "  ").replace(/\p{Cs}/gu, "")).replace(
    /\p{Cf}/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );

/** Reads each file once. A long line is cut down to the part around the finding. */
export function excerpter(files: Files | undefined): (diagnostic: Diagnostic) => Excerpt | undefined {
  const readers = new Map<string, (line: number) => string>();
  return ({ file, start, end = start }) => {
    if (!start || !end) return undefined;
    const lineAt = readers.get(file) ?? lineReader(textAt(files, file));
    readers.set(file, lineAt);
    const line = lineAt(start.line);
    if (!line) return undefined;
    const at = start.column - 1;
    const from = at > SHOWN - 20 ? at - BEFORE : 0;
    const to = Math.min(line.length, from + SHOWN);
    const markEnd = end.line === start.line ? Math.min(end.column - 1, to) : to;
    const before = (from > 0 ? "…" : "") + visible(line.slice(from, at));
    const marked = visible(line.slice(at, markEnd));
    const after = visible(line.slice(Math.max(at, markEnd), to)) + (to < line.length ? "…" : "");
    return { text: before + marked + after, indent: widthOf(before), width: Math.max(1, widthOf(marked)) };
  };
}

function textAt(files: Files | undefined, path: string): string {
  const file = files?.get(path);
  try {
    const text = file && file.size <= LIMITS.entryBytes ? textOf(file) : "";
    return text.includes("\0") ? "" : text;
  } catch {
    // The finding stands without its frame.
    return "";
  }
}

/** Looks for line ends only as far as it is asked to. */
function lineReader(text: string): (line: number) => string {
  const starts = [0];
  return (line) => {
    while (starts.length <= line) starts.push(text.indexOf("\n", starts.at(-1)) + 1 || text.length + 1);
    const end = (starts[line] ?? 0) - 1;
    return text.slice(starts[line - 1], text[end - 1] === "\r" ? end - 1 : end);
  };
}
