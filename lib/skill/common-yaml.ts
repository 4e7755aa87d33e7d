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
const BLOCK_HEADER = /^[|>]-?$/;
const MORE_WORDS = /( +)[^\s#]/y;
const FLOW_ITEM = / *("[^"\\]*"|'[^']*'|[^\s,[\]{}"'#:][^,[\]{}#:]*?) *(?:,|$)/y;
const KEYWORD = /^(?:true|false|null)$/i;
/** A start that rules out a number. */
const WORDS = /^(?:-?[A-Za-z]|[/<($\u00c0-\ufffd]|\d+(?:\.\d+\.\d|-\d|[a-df-np-wyz]))/;
const MAX_DEPTH = 4;
const MAX_BRACKETS = 16;

function matchAt(pattern: RegExp, source: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(source);
}

function pastFiller(source: string, at: number): number {
  FILLER.lastIndex = at;
  return FILLER.test(source) ? FILLER.lastIndex : at;
}

/**
 * Reads the YAML that nearly all skills have, as the library would and at a tenth of its cost: maps, lists,
 * text in its usual forms and one-line JSON. Anything else, and anything invalid, gives undefined.
 */
export function readCommonYaml(source: string, offset: number): Field[] | undefined {
  if (UNUSUAL.test(source) || !source.endsWith("\n")) return undefined;
  const map = readMap(source, pastFiller(source, 0), 0, 0);
  if (!map || pastFiller(source, map.next) < source.length) return undefined;
  return map.entries.map(({ key, at, read }) => ({
    key,
    value: read.value,
    keyRange: [offset + at, offset + at + key.length],
    valueRange: [offset + read.start, offset + read.end],
  }));
}

/** `lead` is the column of `from`, which is above 0 for a map that starts behind the dash of a list. */
function readMap(source: string, from: number, indent: number, depth: number, lead = 0) {
  const entries = new Map<string, { key: string; at: number; read: Read }>();
  let next = from;
  for (let at = from; ; at = pastFiller(source, next)) {
    const head = matchAt(KEY, source, at);
    const key = head?.[2];
    if (!key || head[1]?.length !== indent - (at === from ? lead : 0))
      return entries.size > 0 ? { entries: [...entries.values()], next } : undefined;
    const read =
      KEYWORD.test(key) || entries.has(key) ? undefined : readValue(source, at + head[0].length, indent, depth);
    if (!read) return undefined;
    entries.set(key, { key, at, read });
    next = read.next;
  }
}

function readValue(source: string, start: number, indent: number, depth: number): Read | undefined {
  const line = readLine(source, start);
  const { written, next } = line;
  if (BLOCK_HEADER.test(written)) return readText(source, start, next, indent, written[0] === ">", written[1] === "-");
  if (written !== "") {
    const value = written[0] === "[" ? flowList(written) : written[0] === "{" ? json(written) : scalar(written);
    const isWhole = value !== undefined && (source[next] !== " " || !isWords(written));
    return isWhole ? { value, start, end: start + written.length, next } : readWords(source, start, indent);
  }
  const dashIndent = matchAt(ITEM, source, next)?.[1];
  if (depth >= MAX_DEPTH) return undefined;
  if (dashIndent !== undefined && dashIndent.length >= indent)
    return readList(source, line.next, dashIndent.length, depth);
  const inner = matchAt(MORE_WORDS, source, next)?.[1]?.length ?? 0;
  if (inner <= indent) return undefined;
  const map = readMap(source, next, inner, depth + 1);
  if (!map) return readWords(source, next + inner, indent);
  return { value: objectOf(map.entries), start: next + inner, end: map.next, next: map.next };
}

/** Unquoted text that is wrapped onto deeper lines, or that a comment ends. */
function readWords(source: string, start: number, outer: number): Read | undefined {
  const lines: string[] = [];
  for (let at = start; ; ) {
    const { written, next } = readLine(source, at);
    const words = readLine(`${written.split(" #", 1)[0]}\n`, 0).written;
    if (at === start ? !isWords(words) : hasKey(words)) return undefined;
    lines.push(words);
    const indent = matchAt(MORE_WORDS, source, next)?.[1]?.length ?? 0;
    if (words !== written || indent <= outer) return { value: lines.join(" "), start, end: at + words.length, next };
    at = next + indent;
  }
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

/** Lines of one indentation. Where they do not fold, an empty one may part them. */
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
    if (!folds && source.startsWith(`\n${indent}`, next)) {
      lines.push("");
      next++;
    }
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
  return isWords(written) && !written.includes(" #") ? written : undefined;
}

const hasKey = (written: string): boolean => written.includes(": ") || written.endsWith(":");
const isWords = (written: string): boolean => WORDS.test(written) && !KEYWORD.test(written) && !hasKey(written);

/** A map as JSON writes it, but for blanks. That rules out a repeated key, and numbers and escapes in other forms. */
function json(written: string): unknown {
  if (written.includes("\\") || written.split(/[[{]/).length > MAX_BRACKETS) return undefined;
  try {
    const value: unknown = JSON.parse(written);
    return JSON.stringify(value).replaceAll(" ", "") === written.replaceAll(" ", "") ? value : undefined;
  } catch {
    return undefined;
  }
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
