import type { Range } from "../core/diagnostic.ts";

/** A `key: value` or `- item` of block YAML, found by its indentation alone, so also where the YAML is invalid. */
export interface YamlEntry {
  /** Empty for an item of a list, and for lines that come before any key. */
  readonly key: string;
  readonly indent: number;
  /** From the start of its first line to the end of its last, without the blank lines and comments below. */
  readonly range: Range;
  readonly keyRange: Range;
  /** From the value's first character, which may stand on a later line. */
  readonly valueRange: Range;
}

const KEY =
  /^(?:(["'])(.{0,200}?)\1 *:(?=\s|$)|([^\s#"'[{-][^:]{0,200}?) {0,20}:(?=\s|$)|([a-z][a-z_-]*)(?::(?!\/\/)|：))/;
const ITEM = /^-(?=\s|$)/;

/** The entries of the block of lines in `range`. */
export function entriesIn(text: string, [from, to]: Range): YamlEntry[] {
  const found: { key: string; indent: number; start: number; headEnd: number; end: number }[] = [];
  let isList = false;
  for (const { 0: line, 1: blanks = "", index } of text.slice(from, to).matchAll(/^([ \t]*)[^ \t\r\n].*/gm)) {
    const [start, indent, content] = [from + index, blanks.length, line.slice(blanks.length).trimEnd()];
    const last = found.at(-1);
    const isDeeper = last !== undefined && indent > last.indent;
    // To YAML `#kitchen` on a line of its own is a comment too, but its author may think it a part of the value.
    if (content.startsWith("#") && !(isDeeper && /^#[^\s#]/.test(content))) continue;
    if (!last) isList = ITEM.test(content);
    const head = isDeeper ? null : (isList ? ITEM : KEY).exec(content);
    const end = start + indent + content.length;
    if (last && !head) last.end = end;
    else {
      const key = head?.[2] ?? head?.[3] ?? head?.[4] ?? "";
      found.push({ key, indent, start, headEnd: start + indent + (head?.[0].length ?? 0), end });
    }
  }
  return found.map(({ key, indent, start, headEnd, end }) => ({
    key,
    indent,
    range: [start, end],
    keyRange: [start + indent, Math.max(start + indent, headEnd - 1)],
    valueRange: [end - text.slice(headEnd, end).trimStart().length, end],
  }));
}
