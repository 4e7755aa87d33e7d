// The places in a Markdown file that a link's #fragment can name.
import Slugger from "github-slugger";
import type { TextDocument } from "./documents.ts";

const HEADING_LINE = /^#{1,6} +(.*)$/gm;
const EXPLICIT_ID = /\b(?:id|name) ?= ?["']?([^\s"'>]+)|\{:? ?#([^\s}]+)/g;
const HTML_HEADING = /<h[1-6][^>]{0,200}>(.{1,300}?)<\/h[1-6]>/gi;
const MAX_TITLE = 500;

/** The words of a heading as a page shows them. */
function shownText(title: string): string {
  return title
    .slice(0, MAX_TITLE)
    .split("`")
    .map((part, index) =>
      index % 2 === 1
        ? part
        : part
            .replace(/!\[[^\]]*\]\([^)]*\)|(?<=\])\([^)]*\)|<\/?[a-z][^>]*>|&#?\w+;/gi, "")
            .replace(/(?<!\w)(_{1,2})(\S(?:.*?\S)?)\1(?!\w)/g, "$2"),
    )
    .join("");
}

function slugsOf(titles: Iterable<string>): string[] {
  const slugger = new Slugger();
  return Array.from(titles, (title) => slugger.slug(shownText(title.trim())));
}

/** Those of lines that look like headings. Nearly every link names one, which spares the Markdown scan. */
export function plainAnchorsOf({ text }: TextDocument): Set<string> {
  return new Set(slugsOf(Array.from(text.matchAll(HEADING_LINE), ([, title = ""]) => title)));
}

/** In lower case, as GitHub makes them, and those that are written out in HTML or as `{#id}`. */
export function allAnchorsOf({ text, markdown }: TextDocument): Set<string> {
  return new Set([
    ...slugsOf(markdown.headings.map((heading) => heading.text)),
    ...slugsOf(Array.from(text.matchAll(HTML_HEADING), ([, title = ""]) => title)),
    ...Array.from(text.matchAll(EXPLICIT_ID), ([, html, braced]) => (html ?? braced ?? "").toLowerCase()),
  ]);
}
