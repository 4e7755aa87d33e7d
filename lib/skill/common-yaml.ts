import type { Field } from "./frontmatter.ts";

/** A value, and where the next line starts. */
interface Read {
  readonly value: unknown;
  readonly start: number;
  readonly end: number;
  readonly next: number;
}

/** Tabs, control characters and Unicode's line breaks are left to the library. */
const UNUSUAL = /[^\n\r -~\u00a0-\u2027\u202a-\ufefe\uff00-\ufffd]|\r(?!\n)/;
const KEY = /( *)([A-Za-z][\w.-]{0,63}):(?: +|(?=\r?\n))/y;
const ITEM = /( *)- +/y;
const FILLER = /(?: *(?:#.*)?\r?\n)*/y;
const BLOCK_HEADER = /^([|>])(-?)$/;
const FLOW_ITEM = / *("[^"\\]*"|'[^']*'|[^\s,[\]{}"'#:][^,[\]{}#:]*?) *(?:,|$)/y;
const KEYWORD = /^(?:true|false|null)$/i;
const DEEPEST = 4;

function matchAt(pattern: RegExp, source: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(source);
}

const pastFiller = (source: string, at: number): number => at + (matchAt(FILLER, source, at)?.[0].length ?? 0);

/**
 * Reads the YAML that nearly all skills have, as the library would and at a tenth of its cost: maps, lists,
 * one-line values and blocks of text. Anything else, and anything invalid, gives undefined.
 */
export function readCommonYaml(source: string, offset: number): Field[] | undefined {
  if (UNUSUAL.test(source) || !source.endsWith("\n")) return undefined;
  const map = readMap(source, pastFiller(source, 0), 0, 0);
  if (!map || pastFiller(source, map.next) < source.length) return undefined;
  return map.entries.map(({ key, at, read: { value, start, end } }) => ({
    key,
    value,
    keyRange: [offset + at, offset + at + key.length],
    valueRange: [offset + start, offset + end],
  }));
}

/** `lead` is the column of `from`, which is above 0 for a map that starts behind the dash of a list. */
function readMap(source: string, from: number, indent: number, depth: number, lead = 0) {
  const entries = new Map<string, { key: string; at: number; read: Read }>();
  let next = from;
  for (let at = from; ; at = pastFiller(source, next)) {
    const [head, blanks = "", key = ""] = matchAt(KEY, source, at) ?? [];
    if (!head || blanks.length + (at === from ? lead : 0) !== indent)
      return entries.size > 0 ? { entries: [...entries.values()], next } : undefined;
    const read = KEYWORD.test(key) || entries.has(key) ? undefined : readValue(source, at + head.length, indent, depth);
    if (!read) return undefined;
    entries.set(key, { key, at, read });
    next = read.next;
  }
}

function readValue(source: string, start: number, indent: number, depth: number): Read | undefined {
  const line = readLine(source, start);
  if (line.written !== "") {
    const [, style, strip] = BLOCK_HEADER.exec(line.written) ?? [];
    if (style) return readText(source, start, line.next, indent, style === ">", strip === "-");
    const value = line.written.startsWith("[") ? flowList(line.written) : scalar(line.written);
    return value === undefined ? undefined : { value, start, end: start + line.written.length, next: line.next };
  }
  const [, dashIndent] = matchAt(ITEM, source, line.next) ?? [];
  if (depth >= DEEPEST) return undefined;
  if (dashIndent !== undefined && dashIndent.length >= indent)
    return readList(source, line.next, dashIndent.length, depth);
  const inner = matchAt(KEY, source, line.next)?.[1]?.length ?? 0;
  const map = inner > indent ? readMap(source, line.next, inner, depth + 1) : undefined;
  return map && { value: objectOf(map.entries), start: line.next + inner, end: map.next, next: map.next };
}

function objectOf(entries: readonly { key: string; read: Read }[]): unknown {
  return Object.fromEntries(entries.map(({ key, read }) => [key, read.value]));
}

function readLine(source: string, start: number): { written: string; next: number } {
  const next = source.indexOf("\n", start) + 1;
  let end = next - 1;
  while (end > start && (source[end - 1] === " " || source[end - 1] === "\r")) end--;
  return { written: source.slice(start, end), next };
}

function readList(source: string, from: number, indent: number, depth: number): Read | undefined {
  const value: unknown[] = [];
  let next = from;
  for (let item = matchAt(ITEM, source, next); item?.[1]?.length === indent; item = matchAt(ITEM, source, next)) {
    const column = item[0].length;
    const line = readLine(source, next + column);
    const map = readMap(source, next + column, column, depth + 1, column);
    value.push(map ? objectOf(map.entries) : scalar(line.written));
    next = (map ?? line).next;
  }
  return value.includes(undefined) ? undefined : { value, start: from + indent, end: next, next };
}

/** Lines of one indentation, with no blank one among them. */
function readText(source: string, start: number, from: number, outer: number, folds: boolean, strips: boolean) {
  const indent = matchAt(/ */y, source, from)?.[0] ?? "";
  const lines: string[] = [];
  let next = from;
  while (indent.length > outer && source.startsWith(indent, next)) {
    const end = source.indexOf("\n", next);
    const line = source.slice(next + indent.length, source[end - 1] === "\r" ? end - 1 : end);
    if (line === "" || line.startsWith(" ")) return undefined;
    lines.push(line);
    next = end + 1;
  }
  if (lines.length === 0 || pastFiller(source, next) > next) return undefined;
  return { value: lines.join(folds ? " " : "\n") + (strips ? "" : "\n"), start, end: next, next };
}

function scalar(written: string): unknown {
  if (written.startsWith('"')) {
    const isWhole = /^"[^"\\]*(?:\\["\\][^"\\]*)*"$/.test(written);
    return isWhole ? written.slice(1, -1).replace(/\\(.)/g, "$1") : undefined;
  }
  if (written.startsWith("'")) {
    return /^'[^']*(?:''[^']*)*'$/.test(written) ? written.slice(1, -1).replaceAll("''", "'") : undefined;
  }
  if (written === "true" || written === "false") return written === "true";
  if (/^\d{1,9}(?:\.\d{1,9})?$/.test(written)) return Number(written);
  const isText = /^(?:[A-Za-z/<($\u00c0-\ufffd]|\d+\.\d+\.\d|\d+-\d)/.test(written) && !KEYWORD.test(written);
  return isText && !written.includes(": ") && !written.includes(" #") && !written.endsWith(":") ? written : undefined;
}

function flowList(written: string): unknown[] | undefined {
  if (!written.endsWith("]") || written.length > 2000) return undefined;
  const inner = written.slice(1, -1);
  const items: unknown[] = [];
  for (let at = 0; at < inner.length; ) {
    const [whole, item] = matchAt(FLOW_ITEM, inner, at) ?? [];
    if (!whole || !item) return undefined;
    items.push(scalar(item));
    at += whole.length;
  }
  return items.includes(undefined) ? undefined : items;
}
