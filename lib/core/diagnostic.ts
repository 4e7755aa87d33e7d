import type { Message } from "./locale.ts";

export const SEVERITIES = ["error", "warn", "info"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Offsets into a text, in UTF-16 units; the end is exclusive. */
export type Range = readonly [start: number, end: number];

/** Both count from 1; a column is a UTF-16 unit, as in editors and SARIF. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export interface TextEdit {
  readonly range: Range;
  readonly text: string;
}

/** A repair with one meaning: edits to the text of the diagnostic's file. */
export interface Fix {
  readonly edits: readonly TextEdit[];
  /** The file's new path in the skill. */
  readonly renameTo?: string;
  /** Saves the file, which is in this encoding, as UTF-8 with no byte order mark. */
  readonly recodeFrom?: "utf-8" | "utf-16le" | "utf-16be";
}

export interface Diagnostic {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: Message;
  /** The way out. */
  readonly hint?: Message | undefined;
  /** Relative to the skill. */
  readonly file: string;
  /** Absent where the finding is about the whole file. */
  readonly start?: Position | undefined;
  readonly end?: Position | undefined;
  readonly fix?: Fix | undefined;
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some((diagnostic) => diagnostic.severity === "error");
}

/** Turns offsets into positions. Lines are indexed only as far as they are asked for. */
export function locator(text: string): (offset: number) => Position {
  const starts = [0];
  let lineEnd = text.indexOf("\n");
  return (offset) => {
    for (; lineEnd !== -1 && lineEnd < offset; lineEnd = text.indexOf("\n", lineEnd + 1)) starts.push(lineEnd + 1);
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
  };
}
