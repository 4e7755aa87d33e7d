import type { Range } from "../../core/diagnostic.ts";
import type { Paragraph } from "./blocks.ts";
import { type Definition, foldLabel, readInlineTarget, skip } from "./destination.ts";

export interface CodeSpan {
  /** With the backticks. */
  readonly range: Range;
  readonly content: Range;
}

export interface Link {
  /** A `definition` is one that no reference uses. `html` is an href or a src. */
  readonly form: "inline" | "reference" | "definition" | "html";
  readonly range: Range;
  /** The address as written, without angle brackets or quotes. For a reference, it lies in the definition. */
  readonly destination: Range;
}

export interface Inlines {
  readonly codeSpans: CodeSpan[];
  readonly comments: Range[];
  readonly links: Link[];
}

const SPECIAL = /[`\\<[\]]/g;
const LABEL = /\[(?:[^[\]\\]|\\[\s\S]){0,999}\]/y;
const MAX_LABEL = 999;
const AUTOLINK = /<[a-z][a-z\d+.-]{1,31}:[^\s<>]*>/iy;
const TAG = /<[a-z][a-z\d-]*(?:\s+[a-z_:][\w.:-]*(?:\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'=<>`]+))?){0,32}\s*\/?>/iy;
const ATTRIBUTE = /\s([a-z_:][\w.:-]*)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))/dgi;
const LINKING_TAG = /^<(?:a|img|source|video|audio|embed|iframe)\s/i;

type ByLabel = ReadonlyMap<string, Definition>;

/** The links and comments of all paragraphs. Only one with a `[` or a `<` can have any. */
export function scanLinks(
  text: string,
  paragraphs: readonly Paragraph[],
  definitions: readonly Definition[],
  byLabel: ByLabel,
): Pick<Inlines, "links" | "comments"> {
  const found: Inlines = { codeSpans: [], comments: [], links: [] };
  let bracket = -1;
  let angle = -1;
  for (const paragraph of paragraphs) {
    const { range } = paragraph;
    if (bracket < range[0]) bracket = nextOf("[", text, range[0]);
    if (angle < range[0]) angle = nextOf("<", text, range[0]);
    if (Math.min(bracket, angle) < range[1]) scanParagraph(text, paragraph, byLabel, found);
  }
  const used = new Set(definitions.length > 0 ? found.links.map((link) => link.destination) : []);
  for (const { range, destination } of definitions) {
    if (!used.has(destination)) found.links.push({ form: "definition", range, destination });
  }
  found.links.sort((a, b) => a.range[0] - b.range[0]);
  return found;
}

function nextOf(character: string, text: string, from: number): number {
  const at = text.indexOf(character, from);
  return at === -1 ? text.length : at;
}

function nextSpecial(text: string, from: number): number {
  SPECIAL.lastIndex = from;
  return SPECIAL.test(text) ? SPECIAL.lastIndex - 1 : text.length;
}

/** Adds to `found`, where that is given. */
export function scanParagraph(
  whole: string,
  { range }: Paragraph,
  definitions: ByLabel,
  found: Inlines = { codeSpans: [], comments: [], links: [] },
): Inlines {
  const base = range[0];
  const text = whole.slice(base, range[1]);
  const openers: number[] = [];
  // A link cannot hold another, so brackets opened before the last link open only images.
  let lastLink = -1;
  let lastRuns: Map<number, number> | undefined;
  let commentsEnd = true;
  let escaped = -1;

  function codeSpan(start: number): number {
    const contentStart = endOfBackticks(text, start);
    const length = contentStart - start;
    if (lastRuns && (lastRuns.get(length) ?? -1) < contentStart) return contentStart;
    for (let at = text.indexOf("`", contentStart); at !== -1; ) {
      const end = endOfBackticks(text, at);
      if (end - at === length) {
        found.codeSpans.push({ range: [base + start, base + end], content: [base + contentStart, base + at] });
        return end;
      }
      at = text.indexOf("`", end);
    }
    // After one search in vain, the rest are looked up: that keeps unmatched backticks linear.
    lastRuns = new Map(Array.from(text.matchAll(/`+/g), (run) => [run[0].length, run.index]));
    return contentStart;
  }

  function angle(start: number): number {
    if (commentsEnd && text.startsWith("<!--", start)) {
      const close = text.indexOf("-->", start + 2);
      commentsEnd = close !== -1;
      if (commentsEnd) found.comments.push([base + start, base + close + 3]);
      return commentsEnd ? close + 3 : start + 1;
    }
    const end = skip(TAG, text, start);
    if (end === start) return Math.max(start + 1, skip(AUTOLINK, text, start));
    found.links.push(...linksOfTag(text.slice(start, end), base + start));
    return end;
  }

  function closeBracket(at: number): number {
    const open = openers.pop();
    if (open === undefined) return at + 1;
    const isImage = text[open - 1] === "!" && escaped !== open - 1;
    if (!isImage && open < lastLink) return at + 1;
    const add = (form: Link["form"], end: number, destination: Range): number => {
      found.links.push({ form, range: [base + open - (isImage ? 1 : 0), base + end], destination });
      if (!isImage) lastLink = open;
      return end;
    };
    const target = text[at + 1] === "(" ? readInlineTarget(text, at + 2) : undefined;
    if (target) return add("inline", target.end, [base + target.destination[0], base + target.destination[1]]);
    if (definitions.size === 0) return at + 1;
    const end = skip(LABEL, text, at + 1);
    const label = end > at + 3 ? text.slice(at + 2, end - 1) : text.slice(open + 1, at);
    const definition = label.length <= MAX_LABEL ? definitions.get(foldLabel(label)) : undefined;
    return definition ? add("reference", end, definition.destination) : at + 1;
  }

  for (let at = nextSpecial(text, 0); at < text.length; at = nextSpecial(text, at)) {
    const character = text[at];
    if (character === "`") at = codeSpan(at);
    else if (character === "<") at = angle(at);
    else if (character === "]") at = closeBracket(at);
    else if (character === "[") openers.push(at++);
    else {
      if (text[at + 1] === "!") escaped = at + 1;
      at += 2;
    }
  }
  return found;
}

function endOfBackticks(text: string, start: number): number {
  let end = start + 1;
  while (text[end] === "`") end++;
  return end;
}

function linksOfTag(tag: string, base: number): Link[] {
  if (!LINKING_TAG.test(tag)) return [];
  return [...tag.matchAll(ATTRIBUTE)].flatMap(({ 1: name = "", indices }): Link[] => {
    const value = indices?.[2] ?? indices?.[3] ?? indices?.[4];
    if (!value || !/^(?:href|src)$/i.test(name)) return [];
    return [{ form: "html", range: [base, base + tag.length], destination: [base + value[0], base + value[1]] }];
  });
}
