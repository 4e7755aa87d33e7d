import type { Fix, Range } from "../core/diagnostic.ts";

/** The line end that a text uses. */
export const lineEndOf = (text: string): string => (text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n");

export const replacing = (range: Range, text: string): Fix => ({ edits: [{ range, text }] });

/** Keys whose value is always text, whatever it looks like. */
export const TEXT_KEY = /^(?:name|description|license|compatibility|argument-hint|when_to_use|short-description)$/;

/** A YAML scalar that reads as `text`, in the quotes that need the fewest escapes. Lines fold as they did unquoted. */
export function quoted(text: string): string {
  if (!/["\\]/.test(text)) return `"${text}"`;
  return text.includes("'") ? `"${text.replace(/["\\]/g, "\\$&")}"` : `'${text}'`;
}

/**
 * Where a comment that the author meant starts in an unquoted value, or -1. `#kitchen` and `issue # 5` are words;
 * a `# ` after a sentence's end or a wide gap is a remark.
 */
export function remarkAt(value: string): number {
  const lastLine = value.lastIndexOf("\n") + 1;
  const at = value.slice(lastLine).search(/(?:[.!?。！？\]"'][ \t]|[ \t]{2})#[ \t]/);
  return at < 0 ? -1 : value.slice(0, lastLine + at + 1).trimEnd().length;
}
