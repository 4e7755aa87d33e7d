import type { Range } from "../core/diagnostic.ts";
import { type CodeBlock, type Heading, type Paragraph, scanBlocks } from "./markdown/blocks.ts";
import { type CodeSpan, type Link, scanLinks, scanParagraph } from "./markdown/inlines.ts";

export type { CodeBlock, CodeSpan, Heading, Link };

/** Where things are in a Markdown text. Each list is in the order of the text. */
export interface Markdown {
  readonly codeBlocks: readonly CodeBlock[];
  readonly comments: readonly Range[];
  readonly headings: readonly Heading[];
  /** Those outside code and comments. */
  readonly links: readonly Link[];
  /** Code spans are many and few are asked for, so they are looked for only in the paragraph at hand. */
  codeSpanAt(offset: number): CodeSpan | undefined;
}

/**
 * The one Markdown scanner. It builds no tree and takes linear time. It follows CommonMark, except where an agent,
 * which reads the source, sees more: Markdown between HTML tags counts, and so does a link to a file name with spaces.
 * Scanning starts at the offset `from`, and all ranges are offsets into `text`. A fence that opens at one of the
 * offsets in `unclosed` ends at its first empty line.
 */
export function scanMarkdown(text: string, from = 0, unclosed?: ReadonlySet<number>): Markdown {
  const { codeBlocks, headings, comments, paragraphs, definitions } = scanBlocks(text, from, unclosed);
  // Of two definitions with one label, the first counts.
  const byLabel = new Map([...definitions].reverse().map((definition) => [definition.label, definition]));
  const inline = scanLinks(text, paragraphs, definitions, byLabel);
  const codeSpans = new Map<Paragraph, CodeSpan[]>();
  return {
    codeBlocks,
    headings,
    codeSpanAt(offset) {
      const paragraph = itemAt(paragraphs, offset);
      if (!paragraph) return undefined;
      const spans = codeSpans.get(paragraph) ?? scanParagraph(text, paragraph, byLabel).codeSpans;
      codeSpans.set(paragraph, spans);
      return itemAt(spans, offset);
    },
    links: inline.links,
    comments: [...comments, ...inline.comments].sort((a, b) => a[0] - b[0]),
  };
}

/** The item that holds `offset`, of a list in the order of the text whose ranges do not overlap. */
export function itemAt<Item extends { readonly range: Range }>(
  items: readonly Item[],
  offset: number,
): Item | undefined {
  const item = lastItemFrom(items, offset);
  return item && offset < item.range[1] ? item : undefined;
}

/** The last item that starts at or before `offset`. */
export function lastItemFrom<Item extends { readonly range: Range }>(
  items: readonly Item[],
  offset: number,
): Item | undefined {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((items[middle]?.range[0] ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  return items[low - 1];
}
