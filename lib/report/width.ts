import { PAINT_SEQUENCE } from "./style.ts";

/** ASCII, accented Latin letters, and the signs that reports use. Each takes one column. */
const NARROW = /^[ -~\u00a1-\u00ac\u00b0-\u017f–—‘’“”…→│✓✗]*$/;

/** The columns that a text takes on screen. string-width loads Unicode's tables, which takes longer than a lint. */
export function widthOf(text: string): number {
  const bare = text.includes("\x1b")
    ? text
        .split(PAINT_SEQUENCE)
        .filter((_, index) => index % 2 === 0)
        .join("")
    : text;
  return NARROW.test(bare) ? bare.length : (require("string-width") as typeof import("string-width")).default(text);
}
