import type { Diagnostic } from "./diagnostic.ts";

/** The lines that code frames show, by `sourceLineKey`. A report keeps these in place of the files. */
export type SourceLines = Readonly<Record<string, string>>;

type LinePlace = Pick<Diagnostic, "file" | "start"> & Partial<Pick<Diagnostic, "severity">>;

export const sourceLineKey = ({ file, start }: LinePlace): string => `${file}:${start?.line}`;

/** An info gets no frame, so that the faults stand out. Neither does a line that is not text. */
export function sourceLinesOf(places: readonly LinePlace[], textAt: (file: string) => string): SourceLines {
  const lines: Record<string, string> = {};
  const readers = new Map<string, (line: number) => string>();
  for (const place of places) {
    const { file, start, severity } = place;
    if (!start || severity === "info" || sourceLineKey(place) in lines) continue;
    const lineAt = readers.get(file) ?? lineReader(textAt(file));
    readers.set(file, lineAt);
    const text = lineAt(start.line);
    lines[sourceLineKey(place)] = text.includes("\0") ? "" : text;
  }
  return lines;
}

/** Lines are indexed only as far as they are asked for. */
function lineReader(text: string): (line: number) => string {
  const starts = [0];
  return (line) => {
    while (starts.length <= line) starts.push(text.indexOf("\n", starts.at(-1)) + 1 || text.length + 1);
    const end = (starts[line] ?? 0) - 1;
    return text.slice(starts[line - 1], text[end - 1] === "\r" ? end - 1 : end);
  };
}
