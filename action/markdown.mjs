// Makes the Markdown of `skillz check` fit where GitHub has a limit, and adds text to it safely.

/**
 * @typedef {object} Limit
 * @property {number} most
 * @property {(text: string) => number} sizeOf
 */

/** @type {Limit} */
export const COMMENT_LIMIT = { most: 65_536, sizeOf: (text) => text.length };
/** @type {Limit} */
export const SUMMARY_LIMIT = { most: 1024 * 1024, sizeOf: (text) => Buffer.byteLength(text) };

/** What a reader needs first: the verdict, who failed, their errors, other findings, and last of all who passed. */
const BY_NEED = [/^[^|]/, /\| [❌❗]/u, /^\| (?:error|错误) \|/, /\| `[\w-]+` \|/, /^/];

/** @param {string} text */
const fenceFor = (text) => "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);

/** @param {string} text */
export const codeSpan = (text) => `${fenceFor(text)} ${text.replace(/\s+/g, " ")} ${fenceFor(text)}`;

/** @param {string} text */
export const codeBlock = (text) => `${fenceFor(text)}text\n${text}\n${fenceFor(text)}`;

/**
 * A table's head, with the heading above it, is shown only where one of its rows is.
 * @param {string} markdown
 */
function blocksOf(markdown) {
  return markdown
    .trim()
    .split(/\n\n(?<!^### .*\n\n)/m)
    .map((block) => {
      const lines = block.split("\n");
      const start = lines.findIndex((line) => line.startsWith("| --- |")) + 1;
      return { head: lines.slice(0, start), rows: lines.slice(start).map((text) => ({ text, kept: false })) };
    });
}

/**
 * Leaves out whole rows, the least needed first, and keeps the order of the rest.
 * @param {string} markdown
 * @param {Limit} limit
 * @param {(rows: number) => string} noteOf Says how many were left out.
 */
export function fit(markdown, { most, sizeOf }, noteOf) {
  if (sizeOf(markdown) <= most) return markdown;
  const blocks = blocksOf(markdown);
  const candidates = blocks
    .flatMap((block) => block.rows.map((row) => ({ block, row, need: BY_NEED.findIndex((by) => by.test(row.text)) })))
    .sort((a, b) => a.need - b.need);
  const shown = new Set();
  let room = most - sizeOf(`${noteOf(candidates.length)}\n`);
  for (const { block, row } of candidates) {
    const size = sizeOf([...(shown.has(block) ? [] : [...block.head, ""]), row.text, ""].join("\n"));
    if (size > room) continue;
    room -= size;
    row.kept = true;
    shown.add(block);
  }
  const texts = blocks
    .filter((block) => shown.has(block))
    .map(({ head, rows }) => [...head, ...rows.filter(({ kept }) => kept).map(({ text }) => text)].join("\n"));
  return `${[...texts, noteOf(candidates.filter(({ row }) => !row.kept).length)].join("\n\n")}\n`;
}
