import { type Fields, isFields } from "./construct.ts";
import type { FrontmatterBlock } from "./fences.ts";
import type { YamlFault, YamlReading } from "./yaml.ts";

/** A host's first try at the frontmatter, which gave it no skill. */
export interface FailedParse extends FrontmatterBlock {
  /** Absent when the YAML parsed, and the host refused the values. */
  readonly fault: YamlFault | undefined;
  /** The file as saved, from its first byte. */
  readonly bytes: Uint8Array;
  /** Parses in the host's dialect. */
  readonly read: (source: string) => YamlReading;
}

/** A host's second try. `undefined` where it has nothing new to try. */
export type Fallback = (attempt: FailedParse) => YamlReading | undefined;

const indentOf = (line: string): number => line.search(/[^ \t]|$/);

/** Removes a pair of quotes without looking at what they hold. */
function unwrap(text: string): string {
  return /^(["']).*\1$/s.test(text) ? text.slice(1, -1) : text;
}

function reread({ source, read }: FailedParse, lines: readonly string[]): YamlReading | undefined {
  const rewritten = lines.join("\n");
  if (rewritten === source) return undefined;
  const reading = read(rewritten);
  if (!reading.fault) return reading;
  // A line may have become two.
  const origins = lines.flatMap((line, index) => line.split("\n").map(() => index));
  return { fault: { ...reading.fault, line: origins[reading.fault.line] ?? lines.length - 1 } };
}

/** Quotes one-line values, at any depth, that hold `: ` or that start with a bracket, `@` or a backtick and do not parse. */
const quoteProse: Fallback = (attempt) => {
  let blockIndent = Number.POSITIVE_INFINITY;
  const lines = attempt.source.split("\n").map((line) => {
    const indent = line.search(/[^ ]|$/);
    if (line.trim() === "" || indent > blockIndent) return line;
    const [, key = "", rest = ""] = /^([^:]+:\s+)(.*)$/s.exec(line) ?? [];
    const comment = rest.search(/(?<!\S)#/);
    const value = (comment < 0 ? rest : rest.slice(0, comment)).trimEnd();
    blockIndent = /^[|>]/.test(value) ? indent : Number.POSITIVE_INFINITY;
    if (/^(?:$|["'|>])/.test(value) || key.trim() === ":") return line;
    const isProse = /:\s/.test(value) || (/^[[{@`]/.test(value) && attempt.read(`- ${value}`).fault !== undefined);
    return isProse ? `${key}'${value.replaceAll("'", "''")}'` : line;
  });
  return reread(attempt, lines);
};

/**
 * Turns each unquoted top-level value that holds a colon into a block of text. Keys with a hyphen are passed over,
 * and so is a file that lacks the closing fence, or does not start with exactly `---` and a line end.
 */
const blockColonValues: Fallback = (attempt) => {
  if (!attempt.fault || !attempt.closed || !/^---\r?\n/.test(String.fromCharCode(...attempt.bytes.subarray(0, 5))))
    return undefined;
  const lines = attempt.source.split("\n").map((line) => {
    const [, key, rest = ""] = /^([A-Za-z_]\w*)\s*:(.*)$/.exec(line) ?? [];
    const value = rest.trim();
    return value.includes(":") && !/^["']/.test(value) ? `${key}: |-\n  ${value}` : line;
  });
  return reread(attempt, lines);
};

/**
 * Quotes each top-level value that holds a character with a meaning in YAML, and turns leading tabs into spaces. A
 * line that ends in CR is passed over, so this saves no file with CRLF.
 */
const quoteIndicators: Fallback = (attempt) => {
  const isList = (value: string): boolean => /^\[.*\]$/.test(value) && !attempt.read(value).fault;
  const lines = (attempt.written ?? attempt.source).split("\n").map((line) => {
    const [, key, value = ""] = /^([A-Za-z_-]+):\s+(\S.*)$/.exec(line) ?? [];
    const needsQuotes = /[!#%&*>@[\]`{|}]|: /.test(value) && unwrap(value) === value && !isList(value);
    if (needsQuotes) return `${key}: "${value.replace(/["\\]/g, "\\$&")}"`;
    return line
      .replace(/^\t+/, (tabs) => "  ".repeat(tabs.length))
      .replace(/\r$/, "")
      .replaceAll("\r", "\n");
  });
  return reread(attempt, lines);
};

/** Picks `name` and `description` out line by line, in any letter case and at any depth. The last of each wins. */
const scanLines: Fallback = ({ source }) => {
  const found: Record<string, string[]> = {};
  let describedAt: number | undefined;
  for (const line of source.split("\n")) {
    const [, key, value = ""] = /^[ \t]*(name|description)[ \t]*:(.*)$/is.exec(line) ?? [];
    if (key) {
      const isDescription = key.toLowerCase() === "description";
      found[key.toLowerCase()] = isDescription && /^[|>][-+]?$/.test(value.trim()) ? [] : [value.trim()];
      describedAt = isDescription ? indentOf(line) : undefined;
    } else if (describedAt !== undefined) {
      const isNextKey = indentOf(line) <= describedAt && /^[ \t]*[\w-]+[ \t]*:/.test(line);
      if (isNextKey || /^[ \t]*(?:#|$)/.test(line)) describedAt = undefined;
      else found.description?.push(line.trim());
    }
  }
  const texts = Object.entries(found).map(([key, parts]) => [key, unwrap(parts.filter(Boolean).join(" "))]);
  return { data: Object.fromEntries(texts) };
};

/**
 * Stands for a parser that never fails. It keeps the entries above the first line that is none, and takes prose for
 * text. Where YAML cannot read even those, the lines are scanned.
 */
const keepEntries: Fallback = (attempt) => {
  const lines = attempt.source.split("\n");
  const stray = lines.findIndex((line) => !/^(?:$|[\s#\]}]|- )|:(?:\s|$)/.test(line));
  const kept = { ...attempt, source: (stray < 0 ? lines : lines.slice(0, stray)).join("\n") };
  const reading = quoteProse(kept) ?? kept.read(kept.source);
  return reading.fault ? scanLines(kept) : reading;
};

const PROSE_KEYS = ["description", "summary", "read_when"];

/** Quotes the line at which parsing fails, if it is the description, or a summary that holds `: `. */
const quoteFailingLine: Fallback = (attempt) => {
  const lines = attempt.source.split("\n");
  let reading: YamlReading | undefined;
  let { fault } = attempt;
  for (let round = 0; round < PROSE_KEYS.length && fault && !fault.pastLineEnd; round++) {
    const [, , key = "", rest = ""] = /^(["']?)([\w-]+)\1:(.*)$/.exec(lines[fault.line] ?? "") ?? [];
    const value = rest.trim();
    const isProse = key === "description" || (PROSE_KEYS.includes(key) && value.includes(": "));
    if (!isProse || /^(?:[|>][-+\d]{0,2})?$/.test(value) || !/^[ \t]/.test(rest)) break;
    lines[fault.line] = `${key}: ${JSON.stringify(unwrap(value))}`;
    reading = attempt.read(lines.join("\n"));
    fault = reading.fault;
  }
  return reading;
};

/** What follows `key:` on its own line or, if that is nothing, on the indented lines below. */
function writtenValue(source: string, key: string): { readonly text: string; readonly inline: boolean } {
  const [, rest = "", below = ""] = new RegExp(`^${key}:(.*)((?:\\n(?:[ \\t].*|$))*)`, "m").exec(source) ?? [];
  const inline = rest.trim() !== "";
  return { text: inline ? unwrap(rest.trim()) : below.trim(), inline };
}

/**
 * Trims each key, and makes text of the given fields whatever their type: as JSON, or as written where YAML read
 * nothing or a colon.
 */
export function asText(fields: Fields, source: string, keys: readonly string[]): Fields {
  if (keys.every((key) => typeof fields[key] === "string")) return fields;
  const trimmed = Object.fromEntries(Object.entries(fields).map(([key, value]) => [key.trim(), value]));
  const texts = keys.map((key) => {
    const value = trimmed[key];
    if (typeof value === "string") return [key, value];
    const { text, inline } = writtenValue(source, key);
    if (value === null || value === undefined) return [key, text || value];
    const isCollection = isFields(value) || Array.isArray(value);
    if (!isCollection) return [key, String(value)];
    return [key, inline && text.includes(":") ? text : JSON.stringify(value)];
  });
  return { ...trimmed, ...Object.fromEntries(texts) };
}

export const FALLBACKS = {
  "quote-prose": quoteProse,
  "block-colon-values": blockColonValues,
  "quote-indicators": quoteIndicators,
  "scan-lines": scanLines,
  "keep-entries": keepEntries,
  "quote-failing-line": quoteFailingLine,
} as const;
export type FallbackName = keyof typeof FALLBACKS;
