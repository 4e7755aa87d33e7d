import type { Range } from "../../core/diagnostic.ts";
import { type Definition, readDefinition } from "./destination.ts";
import { MarkdownLine } from "./line.ts";

export interface CodeBlock {
  /** With the fences. */
  readonly range: Range;
  readonly content: Range;
  /** What follows the opening fence, trimmed. Undefined for an indented block. */
  readonly info: string | undefined;
}

export interface Heading {
  /** From the first `#`, or through the underline. */
  readonly range: Range;
  readonly level: number;
  readonly text: string;
  readonly underlined: boolean;
}

/** A stretch of inline text: a paragraph, a heading or a table row. */
export interface Paragraph {
  readonly range: Range;
}

export interface Blocks {
  readonly codeBlocks: CodeBlock[];
  readonly headings: Heading[];
  readonly comments: Range[];
  readonly paragraphs: Paragraph[];
  readonly definitions: Definition[];
}

/** A container is a block quote, or the width of a list item's marker. */
const QUOTE = 0;
const MAX_NESTING = 32;
const CODE_INDENT = 4;

const FENCE = /`{3,}(?=[^`\n]*(?:\n|$))|~{3,}/y;
const CLOSING_FENCE = /(?:`{3,}|~{3,})(?=[ \t]*\r?(?:\n|$))/y;
const HEADING = /#{1,6}(?![^ \t\r\n])/y;
const UNDERLINE = /(?:=+|-+)[ \t]*\r?(?:\n|$)/y;
const RULE = /(?:-[ \t]*-[ \t]*-[- \t]*|\*[ \t]*\*[ \t]*\*[* \t]*|_[ \t]*_[ \t]*_[_ \t]*)\r?(?:\n|$)/y;
const ITEM = /(?:[-+*]|\d{1,9}[.)])(?![^ \t\r\n])/y;
const ITEM_STARTS = new Set("-+*0123456789");
const INTERRUPTING_ITEM = /(?:[-+*]|1[.)])[ \t]+\S/y;

/** The block that is still taking lines. */
type Leaf =
  | { readonly kind: "paragraph" | "indented" | "comment"; readonly start: number; end: number }
  | { readonly kind: "fence"; readonly start: number; end: number; readonly fence: string; readonly body: number };

export function scanBlocks(text: string, from: number, unclosed?: ReadonlySet<number>): Blocks {
  const found: Blocks = { codeBlocks: [], headings: [], comments: [], paragraphs: [], definitions: [] };
  const line = new MarkdownLine(text, from);
  const containers: number[] = [];
  let lastCommentEnd: number | undefined;
  let leaf: Leaf | undefined;

  function closeLeaf(contentEnd?: number): void {
    if (!leaf) return;
    const range: Range = [leaf.start, leaf.end];
    if (leaf.kind === "paragraph") found.paragraphs.push({ range });
    else if (leaf.kind === "comment") found.comments.push(range);
    else if (leaf.kind === "fence") {
      const info = text.slice(leaf.start + leaf.fence.length, leaf.body).trim();
      found.codeBlocks.push({ range, info, content: [Math.min(leaf.body, leaf.end), contentEnd ?? leaf.end] });
    } else found.codeBlocks.push({ range, info: undefined, content: range });
    leaf = undefined;
  }

  /** Ends the leaf, and the containers that this line did not continue. */
  function closeFrom(depth: number): void {
    closeLeaf();
    while (containers.length > depth) containers.pop();
  }

  function continuedContainers(): number {
    let depth = 0;
    for (; depth < containers.length; depth++) {
      const width = containers[depth] ?? QUOTE;
      if (width === QUOTE) {
        if (line.indent >= CODE_INDENT || text[line.at] !== ">") break;
        takeQuoteMarker(line);
      } else if (line.indent >= width) line.margin += width;
      else if (!line.blank) break;
    }
    return depth;
  }

  /** Whether the line belongs to an open block whose content is not Markdown. */
  function continuesVerbatim(open: Leaf): boolean {
    if (open.kind === "paragraph" || (line.blank && unclosed?.has(open.start))) return false;
    if (open.kind === "indented") {
      if (line.blank) return true;
      if (line.indent < CODE_INDENT) return false;
    }
    open.end = line.end;
    if (open.kind === "comment") closeComment(open);
    else if (open.kind === "fence" && text[line.at] === open.fence[0] && line.indent < CODE_INDENT) {
      if (line.match(CLOSING_FENCE) >= open.fence.length) closeLeaf(line.start);
    }
    return true;
  }

  function closeComment(open: Leaf): void {
    const close = text.slice(line.at, line.end).indexOf("-->");
    if (close === -1) return;
    open.end = line.at + close + "-->".length;
    closeLeaf();
    found.paragraphs.push({ range: [open.end, line.end] });
  }

  /** Opens the quotes and list items that start on this line. */
  function openContainers(continued: number): number {
    let depth = continued;
    while (depth < MAX_NESTING && line.indent < CODE_INDENT) {
      const first = text[line.at] ?? "";
      if (first === ">") {
        closeFrom(depth);
        takeQuoteMarker(line);
        depth = containers.push(QUOTE);
        continue;
      }
      const marker = ITEM_STARTS.has(first) ? line.match(ITEM) : 0;
      if (marker === 0 || line.match(RULE) > 0) break;
      if (leaf?.kind === "paragraph" && depth === containers.length && line.match(INTERRUPTING_ITEM) === 0) break;
      closeFrom(depth);
      const outer = line.margin;
      line.consume(marker);
      line.margin += line.blank || line.indent > CODE_INDENT ? 1 : line.indent;
      depth = containers.push(line.margin - outer);
    }
    return depth;
  }

  /** Whether a block other than a paragraph starts here. */
  function opensBlock(depth: number): boolean {
    const { at, end } = line;
    switch (text[at]) {
      case "`":
      case "~": {
        const length = line.match(FENCE);
        if (length === 0) return false;
        closeFrom(depth);
        leaf = { kind: "fence", start: at, end, fence: text.slice(at, at + length), body: line.next };
        return true;
      }
      case "#": {
        const level = line.match(HEADING);
        if (level === 0) return false;
        closeFrom(depth);
        found.headings.push({ range: [at, end], level, text: titleOf(text.slice(at + level, end)), underlined: false });
        found.paragraphs.push({ range: [at + level, end] });
        return true;
      }
      case "<":
        if (!text.startsWith("<!--", at)) return false;
        // An agent reads on after a comment that is never closed, so it hides nothing here either.
        lastCommentEnd ??= text.lastIndexOf("-->");
        if (lastCommentEnd < at) return false;
        closeFrom(depth);
        leaf = { kind: "comment", start: at, end };
        closeComment(leaf);
        return true;
      case "|":
        closeFrom(depth);
        found.paragraphs.push({ range: [at, end] });
        return true;
      case "[": {
        const definition = leaf?.kind === "paragraph" ? undefined : readDefinition(text, at);
        if (!definition) return false;
        closeFrom(depth);
        found.definitions.push(definition);
        line.next = Math.max(line.next, definition.range[1]);
        return true;
      }
      case "=":
      case "-":
      case "*":
      case "_":
        if (leaf?.kind === "paragraph" && depth === containers.length && line.match(UNDERLINE) > 0) {
          const [level, title] = [text[at] === "=" ? 1 : 2, text.slice(leaf.start, leaf.end).trim()];
          found.headings.push({ range: [leaf.start, end], level, text: title, underlined: true });
        } else if (line.match(RULE) === 0) return false;
        closeFrom(depth);
        return true;
      default:
        return false;
    }
  }

  while (line.advance()) {
    const continued = continuedContainers();
    if (leaf && continued === containers.length && continuesVerbatim(leaf)) continue;
    const depth = openContainers(continued);
    const indented = line.indent >= CODE_INDENT;
    if (line.blank) closeFrom(depth);
    else if (!indented && opensBlock(depth)) continue;
    else if (leaf?.kind === "paragraph") leaf.end = line.end;
    else {
      closeFrom(depth);
      leaf = { kind: indented ? "indented" : "paragraph", start: line.at, end: line.end };
    }
  }
  closeLeaf();
  return found;
}

function takeQuoteMarker(line: MarkdownLine): void {
  line.consume(1);
  if (line.indent > 0) line.margin++;
}

function titleOf(rest: string): string {
  const title = rest.trim();
  return title.endsWith("#") ? title.replace(/(?:^|[ \t])#+$/, "").trimEnd() : title;
}
