import { oneLine, shorten } from "../core/escape.ts";

/** Lines up rows of cells by their width on screen, so that Chinese and coloured text align too. */
export function columns(rows: readonly (readonly string[])[], indent = ""): string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, Bun.stringWidth(cell));
  }
  const pad = (cell: string, index: number): string => cell + " ".repeat((widths[index] ?? 0) - Bun.stringWidth(cell));
  return rows.map((row) => (indent + row.map(pad).join("  ")).trimEnd()).join("\n");
}

const SUMMARY_LENGTH = 100;

/** The start of a description, for one row of a table. */
export function descriptionCell(description: string): string {
  return shorten(oneLine(description), SUMMARY_LENGTH);
}
