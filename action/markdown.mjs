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

/**
 * The parts of skillz.json that are read here.
 * @typedef {{ rule: string, severity: string, message: string, file: string, line: number }} Finding
 * @typedef {{ path: string, outcome: string, diagnostics: Finding[] }} Skill
 * @typedef {Partial<Record<(typeof LAYERS)[number], { diagnostics?: Finding[] }>>} Layers
 * @typedef {{ path: string, diagnostics: Finding[] }} OtherFile
 * @typedef {{ skills: (Skill & Layers)[], files?: OtherFile[], summary: { passed: number, failed: number } }} Report
 */

/** Beside lint, whose findings are the skill's own `diagnostics`. */
const LAYERS = /** @type {const} */ (["syntax", "types", "tests", "start", "trigger", "run"]);

/** @param {string} text */
const fenceFor = (text) => "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);

/** @param {string} text */
export const codeSpan = (text) => `${fenceFor(text)} ${text.replace(/\s+/g, " ")} ${fenceFor(text)}`;

/** @param {string} text */
export const codeBlock = (text) => `${fenceFor(text)}text\n${text}\n${fenceFor(text)}`;

/**
 * What a reader needs most comes first.
 * @param {Report} report
 */
function sectionsOf({ skills, files = [] }) {
  const skillRows = (/** @type {string} */ wanted) =>
    skills.filter(({ outcome }) => outcome === wanted).map(({ path }) => `- ${codeSpan(path)}`);
  const findings = [
    ...files.flatMap(({ path, diagnostics }) => diagnostics.map((found) => ({ ...found, file: path }))),
    ...skills.flatMap((skill) =>
      [...skill.diagnostics, ...LAYERS.flatMap((id) => skill[id]?.diagnostics ?? [])].map((found) => ({
        ...found,
        file: `${skill.path}/${found.file}`,
      })),
    ),
  ];
  const findingRows = (/** @type {string} */ wanted) =>
    findings
      .filter(({ severity }) => severity === wanted)
      .map(({ rule, message, file, line }) => `- ${codeSpan(`${file}:${line} ${message} [${rule}]`)}`);
  // Two layers can find the same mistake in a test file.
  return [
    { title: say({ en: "Failed", zh: "未通过" }), rows: skillRows("fail") },
    { title: say({ en: "Errors", zh: "错误" }), rows: [...new Set(findingRows("error"))] },
    { title: say({ en: "Warnings", zh: "警告" }), rows: [...new Set(findingRows("warn"))] },
    { title: say({ en: "Passed", zh: "通过" }), rows: skillRows("pass") },
  ];
}

/** @param {number} rows */
const cutNote = (rows) =>
  say({
    en: `_Rows left out to fit GitHub's size limit: ${rows}. The job's log has them all._`,
    zh: `_为符合 GitHub 的长度限制，省略了 ${rows} 行。完整内容见作业日志。_`,
  });

/**
 * A shorter form of the report, for when skillz.md is over a limit. It leaves out whole rows, the least needed first.
 * @param {Report} report
 * @param {Limit} limit
 */
export function shortReport(report, { most, sizeOf }) {
  const { passed, failed } = report.summary;
  const verdict = say({ en: `${passed} passed, ${failed} failed`, zh: `${passed} 个通过，${failed} 个未通过` });
  const sections = sectionsOf(report);
  let leftOut = sections.flatMap(({ rows }) => rows).length;
  let text = `## skillz check\n\n${verdict}\n`;
  let space = most - sizeOf(`${text}\n${cutNote(leftOut)}\n`);
  for (const { title, rows } of sections) {
    let heading = `\n### ${title}\n\n`;
    for (const row of rows) {
      const addition = `${heading}${row}\n`;
      if (sizeOf(addition) > space) continue;
      space -= sizeOf(addition);
      text += addition;
      heading = "";
      leftOut--;
    }
  }
  return leftOut > 0 ? `${text}\n${cutNote(leftOut)}\n` : text;
}
