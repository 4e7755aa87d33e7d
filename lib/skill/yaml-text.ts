import { stringify } from "yaml";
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

/** One line that YAML 1.1 and 1.2 read alike. A JSON string is a YAML string, once these few are escaped too. */
export function scalar(value: string, inQuotes = false): string {
  const plain = /^\p{L}[^\p{C}\u2028\u2029]*$/u.test(value) && stringify(value, PLAIN) === `${value}\n`;
  if (plain && !inQuotes) return value;
  return JSON.stringify(value).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

const PLAIN = { version: "1.1", lineWidth: 0 } as const;
