import { escapeTerminal } from "../core/escape.ts";
import type { Paint } from "./style.ts";

/** A line end that changed has to be seen, so a carriage return shows as ^M, as it does in git. */
export function paintedPatch(patch: string, paint: Paint): string {
  const lines = patch.slice(0, -1).split("\n");
  const firstHunk = lines.findIndex((row) => row.startsWith("@@"));
  const brushes: Readonly<Record<string, Paint["red"]>> = { "+": paint.green, "-": paint.red, "@": paint.cyan };
  return lines
    .map((row, index) => {
      const brush = firstHunk === -1 || index < firstHunk ? paint.bold : brushes[row.charAt(0)];
      const text = escapeTerminal(row.replace(/\r$/, brush ? "^M" : ""));
      return brush ? brush(text) : text;
    })
    .join("\n");
}
