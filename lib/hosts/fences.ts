import { Buffer } from "node:buffer";
import { LIMITS } from "../core/limits.ts";
import { BOM } from "./decode.ts";
import { type Dropped, drop } from "./verdict.ts";

/** How a host finds the frontmatter. */
export interface Fences {
  /** Matches from the start of the file to the start of the frontmatter. */
  readonly opening: RegExp;
  /** Matches from the line break that ends the frontmatter. Global, as the search starts at an offset. */
  readonly closing: RegExp;
  /** A fence straight after the opening one does not close the block. */
  readonly neverEmpty?: true;
  /** With no closing fence, the rest of the file is the frontmatter. */
  readonly closesAtEnd?: true;
}

export interface FrontmatterBlock {
  /** With LF line ends. Its first line is the second of the file. */
  readonly source: string;
  /** The source with the line ends that it has in the file, where those differ. */
  readonly written?: string;
  readonly body: string;
  readonly closed: boolean;
}

/** `---` at the start of a line, then only blanks. */
const WHOLE_LINE: Fences = { opening: /^---[^\S\n]*\n/, closing: /\n---[^\S\n]*(?:\n|$)/g };

/** Any line that is `---` once trimmed, even one inside a block of text. */
const TRIMMED_LINE: Fences = {
  opening: /^[^\S\n\uFEFF]*---[^\S\n]*\n/,
  closing: /\n[^\S\n]*---[^\S\n]*(?:\n|$)/g,
};

/** As `WHOLE_LINE`, where a lone CR ends a line too. */
const WHOLE_LINE_ANY_END: Fences = {
  opening: /^---[^\S\r\n]*(?:\r\n|[\r\n])/,
  closing: /[\r\n]---[^\S\r\n]*(?:[\r\n]|$)/g,
};

/** As `WHOLE_LINE`, where only spaces and tabs are blanks. */
const WHOLE_LINE_ASCII: Fences = {
  opening: /^\uFEFF?---[ \t]*\r?\n/,
  closing: /\n---[ \t]*(?:\r?\n|$)/g,
  neverEmpty: true,
};

/** Any line that starts with `---`. The character after the opening one is skipped, whatever it is. */
const LINE_PREFIX: Fences = { opening: /^---(?:\r\n|.)/s, closing: /[\r\n]---/g };

/** The opening fence may name a language, and any line that starts with `---` closes it. */
const WITH_LANGUAGE: Fences = {
  opening: /^---(?:[ \t]*(?:ya?ml|json(?=\s*\{)))?[ \t\r]*\n/i,
  closing: /\n---/g,
  closesAtEnd: true,
};

/** The next `---` closes, even in the middle of a line. */
const NEXT_DASHES: Fences = { opening: /^---\s*\n/, closing: /---/g, neverEmpty: true };

function notOpened(text: string): Dropped {
  if (text.startsWith(`${BOM}---`)) {
    return drop("bom", { en: "the file starts with a byte order mark (BOM)", zh: "文件以字节顺序标记（BOM）开头" });
  }
  return drop(
    "frontmatter-missing",
    text.startsWith("---\r") && !text.startsWith("---\r\n")
      ? { en: "the lines do not end in LF or CRLF", zh: "换行符不是 LF 或 CRLF" }
      : { en: "the first line is not ---, so there is no frontmatter", zh: "第一行不是 ---，因此没有 frontmatter" },
  );
}

export function findBlock(text: string, fences: Fences): FrontmatterBlock | Dropped {
  const start = fences.opening.exec(text)?.[0].length;
  if (start === undefined) return notOpened(text);
  fences.closing.lastIndex = fences.neverEmpty ? start : start - 1;
  const closing = fences.closing.exec(text);
  if (!closing && !fences.closesAtEnd) {
    return drop("frontmatter-unclosed", {
      en: "no line of --- closes the frontmatter",
      zh: "frontmatter 缺少结尾的 --- 行",
    });
  }
  const end = closing?.index ?? text.length;
  const source = text.slice(start, text[end - 1] === "\r" ? end - 1 : end);
  if (source.length * 3 > LIMITS.frontmatterBytes && Buffer.byteLength(source) > LIMITS.frontmatterBytes) {
    const size = `${LIMITS.frontmatterBytes / 1024} KiB`;
    return drop("limit", {
      en: `the frontmatter is over ${size}, the most that skillz reads`,
      zh: `frontmatter 超过了 skillz 的读取上限 ${size}`,
    });
  }
  return {
    source,
    ...(source.includes("\r") && { source: source.replace(/\r\n?/g, "\n"), written: source }),
    body: text.slice(end + (closing?.[0].length ?? 0)),
    closed: closing !== null,
  };
}

export const FENCES = {
  "whole-line": WHOLE_LINE,
  "trimmed-line": TRIMMED_LINE,
  "whole-line-any-end": WHOLE_LINE_ANY_END,
  "whole-line-ascii": WHOLE_LINE_ASCII,
  "whole-line-or-end": { ...WHOLE_LINE_ANY_END, closesAtEnd: true },
  "next-dashes": NEXT_DASHES,
  "line-prefix": LINE_PREFIX,
  "with-language": WITH_LANGUAGE,
} as const;
export type FencesName = keyof typeof FENCES;
