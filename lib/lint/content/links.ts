import { posix } from "node:path";
import type { Range } from "../../core/diagnostic.ts";
import { sharedAnalysis } from "../context.ts";
import { entryOf, type TextDocument } from "./documents.ts";
import { type Inventory, inventoryOf } from "./inventory.ts";
import { isQuoted } from "./surroundings.ts";

/** A link to a file, as opposed to a page on the web or a heading. */
export interface FileLink {
  /** Of the whole link. */
  readonly range: Range;
  /** Of the path in it, without a query or a fragment. */
  readonly pathRange: Range;
  readonly written: string;
  /** Decoded and normalized. One that leaves the document's folder starts with `..`. */
  readonly path: string;
  readonly absolute: boolean;
}

/** The ways in which authors and hosts write "this skill's folder". */
export const SKILL_FOLDER = String.raw`(?:\$\{?|\{\{?|<)(?:claude[-_])?(?:skill[-_ ]?(?:dir(?:ectory)?|root|path|folder|home)|base[-_]?dir)(?:\}\}?|>)?`;

export const FROM_SKILL_FOLDER = new RegExp(`^${SKILL_FOLDER}/`, "i");
const ABSOLUTE = /^(?:\/(?!\/)|~\/|[a-z]:[\\/]|file:)/i;
const ADDRESS = /^(?:[a-z][a-z\d+.-]*:|\/\/|www\.|[\w.-]+\.(?:com|org|net|io|dev|ai|cn)(?:\/|$)|[^/]+@)/i;
// A search is several times faster where the pattern starts with one fixed character.
const ATTRIBUTE = /=(?<=\s(?:href|src)\s?=)/i;
const DEFINITION = /(?:^|\n)[ \t>*+\d.)-]*\[[^\n]*\]:/;
const PLAIN_TARGET = /https?:|#|(?:\.\/)?((?:[\w.-]{1,99}\/)?[\w.-]{1,99})[)#]/y;
const PLACEHOLDER = /[{}<>$*…|]|\.\.\.|^\[|^%\w+%|^(?:\.\/)?path\/to\//;

/** Whether anything that looks like a link could be at fault. Most texts are spared the Markdown scan by this. */
function hasDoubtfulLink({ file, text }: TextDocument, inventory: Inventory): boolean {
  const folder = file.slice(0, file.lastIndexOf("/") + 1);
  if ((text.includes("]:") && DEFINITION.test(text)) || ATTRIBUTE.test(text)) return true;
  for (let at = text.indexOf("]("); at !== -1; at = text.indexOf("](", at + 1)) {
    PLAIN_TARGET.lastIndex = at + 2;
    const match = PLAIN_TARGET.exec(text);
    if (!match || (match[1] && !inventory.has(folder + match[1]))) return true;
  }
  return false;
}

/** A document's links to files, or none where all are plainly sound. */
export function doubtfulLinksIn(document: TextDocument, inventory: Inventory): FileLink[] {
  if (!hasDoubtfulLink(document, inventory)) return [];
  const { text, markdown } = document;
  const links = new Map<number, FileLink>();
  for (const { range, destination } of markdown.links) {
    // Many references may share one definition.
    if (links.has(destination[0]) || text.startsWith("https:", destination[0])) continue;
    const address = text.slice(destination[0], destination[1]);
    const absolute = ABSOLUTE.test(address);
    if (!absolute && ADDRESS.test(address)) continue;
    const start = destination[0] + (FROM_SKILL_FOLDER.exec(address)?.[0].length ?? 0);
    const written = text.slice(start, destination[1]).replace(/(?:[?#].*|:\d+)$/s, "");
    if (written === "" || PLACEHOLDER.test(written) || isQuoted(text, range)) continue;
    const path = posix.normalize(decodeAddress(written)).replace(/(?<=.)\/$/, "");
    links.set(destination[0], { range, pathRange: [start, start + written.length], written, path, absolute });
  }
  return [...links.values()];
}

export const entryLinksOf = sharedAnalysis((context) => doubtfulLinksIn(entryOf(context), inventoryOf(context)));

export const leavesFolder = (path: string): boolean => path === ".." || path.startsWith("../");

export function decodeAddress(written: string): string {
  const unescaped = written
    .replace(/\\([()[\]_#&])/g, "$1")
    .replaceAll("\\", "/")
    .replaceAll("&amp;", "&");
  try {
    return decodeURIComponent(unescaped);
  } catch {
    return unescaped;
  }
}
