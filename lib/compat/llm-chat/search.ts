import { runInNewContext } from "node:vm";
import { SkillzError } from "../../core/errors.ts";
import { oneLine, shorten } from "../../core/escape.ts";
import { plural } from "../../core/locale.ts";

const MAX_MATCHES = 100;
const LINE_LENGTH = 200;
const TIMEOUT_MS = 2000;

export interface ResourceText {
  readonly title: string;
  readonly text: string;
}

/** The lines that match, under the titles of their documents. A pattern that backtracks without end is stopped. */
export function searchLines(documents: readonly ResourceText[], query: string): string {
  const pattern = patternOf(query);
  const blocks: string[] = [];
  let total = 0;
  function search(): void {
    for (const { title, text } of documents) {
      const shown: string[] = [];
      for (const [at, line] of text.split(/\r?\n/).entries()) {
        const index = line.search(pattern);
        if (index !== -1 && ++total <= MAX_MATCHES) shown.push(`  line ${at + 1}: ${excerpt(line, index)}`);
      }
      if (shown.length > 0) blocks.push([`${shorten(oneLine(title), LINE_LENGTH)}:`, ...shown].join("\n"));
    }
  }
  try {
    runInNewContext("search()", { search }, { timeout: TIMEOUT_MS });
  } catch (error) {
    if ((error as { code?: string }).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new SkillzError("limit_exceeded", {
      en: "The search took too long. Use a simpler pattern, or name one skill.",
      zh: "搜索耗时过长。请简化正则表达式，或只指定一个技能。",
    });
  }
  if (total === 0) return `No matches for "${shorten(query, LINE_LENGTH)}".`;
  const rest = total > MAX_MATCHES ? ` These are the first ${MAX_MATCHES}: narrow the query, or name a skill.` : "";
  return [...blocks, `${plural(total, "match", "matches")} in all.${rest}`].join("\n\n");
}

function patternOf(query: string): RegExp {
  try {
    return new RegExp(query, "i");
  } catch (error) {
    throw new SkillzError(
      "invalid_input",
      { en: `Invalid regex: ${(error as Error).message}.`, zh: `正则表达式无效：${(error as Error).message}。` },
      {
        hint: {
          en: "Put a backslash before a sign that is meant as text.",
          zh: "要匹配符号本身，请在它前面加反斜杠。",
        },
      },
    );
  }
}

function excerpt(line: string, index: number): string {
  if (line.length <= LINE_LENGTH) return line;
  const start = Math.max(0, index - LINE_LENGTH / 4);
  return `…${line.slice(start, start + LINE_LENGTH).replace(/\p{Cs}/gu, "")}…`;
}
