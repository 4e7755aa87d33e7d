import type { Diagnostic } from "../core/diagnostic.ts";
import { escapeTerminal } from "../core/escape.ts";
import type { Files } from "../core/files.ts";
import { LIMITS } from "../core/limits.ts";

/** The line that a diagnostic points at, safe to print, and the columns on screen to underline. */
export interface Excerpt {
  readonly text: string;
  readonly indent: number;
  readonly width: number;
}

const [BEFORE, SHOWN] = [50, 100];
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6]/g;

const PLAIN = /^[ -~]*$/;

/** A character beyond the basic plane is two units long, and as a rule two columns wide. */
const widthOf = (text: string): number =>
  (PLAIN.test(text) ? text : text.replace(WIDE, "  ").replace(/\p{Mn}/gu, "")).length;

function visible(text: string): string {
  if (PLAIN.test(text)) return text;
  const printable = escapeTerminal(text.replaceAll("\t", "  ").replace(/\p{Cs}/gu, ""));
  return printable.replace(/\p{Cf}/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);
}

/** Reads each file once. A long line is cut down to the part around the finding. */
export function excerpter(files: Files | undefined): (diagnostic: Diagnostic) => Excerpt | undefined {
  const readers = new Map<string, (line: number) => string>();
  return ({ file, start, end = start }) => {
    if (!start || !end) return undefined;
    const lineAt = readers.get(file) ?? lineReader(bytesAt(files, file));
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

function bytesAt(files: Files | undefined, path: string): Uint8Array {
  const file = files?.get(path);
  try {
    return file && file.size <= LIMITS.entryBytes ? file.read() : new Uint8Array();
  } catch {
    // The finding stands without its frame.
    return new Uint8Array();
  }
}

const decoder = new TextDecoder();

/** Decodes only the lines that are asked for, each once in a row. A line that is not text reads as empty. */
function lineReader(bytes: Uint8Array): (line: number) => string {
  const starts = [0];
  let last = { line: 0, text: "" };
  return (line) => {
    if (line === last.line) return last.text;
    while (starts.length <= line) starts.push(bytes.indexOf(0x0a, starts.at(-1)) + 1 || bytes.length + 1);
    const text = decoder.decode(bytes.subarray(starts[line - 1], (starts[line] ?? 0) - 1));
    last = { line, text: text.includes("\0") ? "" : text.replace(/\r$/, "") };
    return last.text;
  };
}
