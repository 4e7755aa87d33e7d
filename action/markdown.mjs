// Writes Markdown that fits GitHub's limits, and keeps any text in it from being read as markup.
import { say } from "./runner.mjs";

/**
 * @typedef {object} Limit
 * @property {number} most
 * @property {(text: string) => number} sizeOf
 */

/** @type {Limit} */
export const COMMENT_LIMIT = { most: 65_536, sizeOf: (text) => text.length };
/** @type {Limit} */
export const SUMMARY_LIMIT = { most: 1024 * 1024, sizeOf: (text) => Buffer.byteLength(text) };

/** @param {string} text */
const fenceFor = (text) => "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);

/** @param {string} text */
export const codeSpan = (text) => `${fenceFor(text)} ${text.replace(/\s+/g, " ")} ${fenceFor(text)}`;

/** @param {string} text */
export const codeBlock = (text) => `${fenceFor(text)}text\n${text}\n${fenceFor(text)}`;

/** @param {number} rows */
const cutNote = (rows) =>
  say({
    en: `_Rows left out to fit GitHub's size limit: ${rows}. The job's log has them all._`,
    zh: `_为符合 GitHub 的长度限制，省略了 ${rows} 行。完整内容见作业日志。_`,
  });

/**
 * The report has few rows, so only very long ones take it over a limit. Those are left out, the longest first.
 * @param {string} report
 * @param {Limit} limit
 */
export function fitted(report, { most, sizeOf }) {
  if (sizeOf(report) <= most) return report;
  const rows = report.split("\n").map((text) => ({ text, size: sizeOf(text) + 1 }));
  let excess = sizeOf(`${report}\n${cutNote(rows.length)}\n`) - most;
  const dropped = new Set();
  for (const row of [...rows].sort((a, b) => b.size - a.size)) {
    if (excess <= 0) break;
    dropped.add(row);
    excess -= row.size;
  }
  const kept = rows.filter((row) => !dropped.has(row)).map(({ text }) => text);
  return `${kept.join("\n")}\n${cutNote(dropped.size)}\n`;
}
