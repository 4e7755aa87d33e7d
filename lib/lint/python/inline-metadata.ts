// PEP 723: the comment block in which a script names its Python and its dependencies.
import { parse, TomlError } from "smol-toml";
import type { Range } from "../../core/diagnostic.ts";
import type { Message } from "../../core/locale.ts";
import { isRequirement } from "./requirements.ts";

export interface MetadataProblem {
  readonly range: Range;
  readonly message: Message;
  readonly hint?: Message;
}

export interface InlineMetadata {
  /** Of the opening line. */
  readonly range: Range;
  /** As written, such as `requests>=2`. */
  readonly dependencies: readonly string[];
  readonly requiresPython?: string | undefined;
  /** With one, runners refuse or ignore the block. */
  readonly problem?: MetadataProblem;
}

interface Line {
  readonly text: string;
  readonly range: Range;
}

const OPENING = "# /// script";
const CLOSING = "# ///";
/** Also what was meant as an opening line. */
const LOOSE_OPENING = /^#[ \t]{0,9}\/\/\/[ \t]{0,9}(?:scripts?|pyproject)[ \t]*$/gim;
const SPECIFIERS = /^(?:\s*(?:===?|[<>!~]=|[<>])\s*v?\d[\w.*+!-]*\s*(?:,|$))*$/;

/** `isComment` tells a block from the text of one inside a string. */
export function parseInlineMetadata(
  text: string,
  isComment: (offset: number) => boolean = () => true,
): InlineMetadata | undefined {
  if (!text.includes("///")) return undefined;
  const [first, second] = [...text.matchAll(LOOSE_OPENING)].filter(({ index }) => isComment(index));
  if (!first) return undefined;
  const range: Range = [first.index, first.index + first[0].length];
  const broken = (problem: MetadataProblem): InlineMetadata => ({ range, dependencies: [], problem });
  if (first[0] !== OPENING) {
    const message = {
      en: `Runners ignore this block: its first line must be exactly "${OPENING}".`,
      zh: `运行器会忽略这个块：它的第一行必须恰好是“${OPENING}”。`,
    };
    return broken({ range, message });
  }
  if (second?.[0] === OPENING) {
    const message = { en: "The script has a second PEP 723 block.", zh: "脚本中有第二个 PEP 723 块。" };
    const hint = { en: "Merge the two.", zh: "请把两个块合并。" };
    return broken({ range: [second.index, second.index + OPENING.length], message, hint });
  }
  const comments = commentLinesAfter(text, range[1]);
  const end = comments.findLastIndex((line) => line.text === CLOSING);
  if (end === -1) {
    const message = { en: "The PEP 723 block is never closed.", zh: "PEP 723 块没有结束。" };
    const hint = {
      en: `Start each of its lines with "#" and a space, and end it with exactly "${CLOSING}".`,
      zh: `块中每一行都要以“#”加空格开头，最后一行必须恰好是“${CLOSING}”。`,
    };
    return broken({ range, message, hint });
  }
  const fields = fieldsOf(comments.slice(0, end), range);
  return "message" in fields ? broken(fields) : { range, ...fields };
}

function commentLinesAfter(text: string, offset: number): Line[] {
  const pattern = /\r?\n(#(?: .*)?)$/my;
  pattern.lastIndex = offset;
  const lines: Line[] = [];
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    const [, line = ""] = found;
    lines.push({ text: line, range: [pattern.lastIndex - line.length, pattern.lastIndex] });
  }
  return lines;
}

function fieldsOf(lines: readonly Line[], opening: Range): Omit<InlineMetadata, "range"> | MetadataProblem {
  const at = (word: string): Range => lines.find(({ text }) => text.includes(word))?.range ?? opening;
  let data: Record<string, unknown>;
  try {
    data = parse(lines.map(({ text }) => text.slice(2)).join("\n"));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split("\n")[0]?.replace("Invalid TOML document: ", "");
    const message = { en: `The PEP 723 block is not TOML: ${cause}.`, zh: `PEP 723 块不是有效的 TOML：${cause}。` };
    return { range: lines[error.line - 1]?.range ?? opening, message };
  }
  const { dependencies = [], "requires-python": requiresPython } = data;
  const stray = Object.keys(data).find((key) => /^(?:dep|req|python|project)/i.test(key) && !KEYS.includes(key));
  if (stray && KEYS.some((key) => !(key in data)) && (!("dependencies" in data) || /python/i.test(stray))) {
    const message = { en: `Runners ignore the key "${stray}".`, zh: `运行器会忽略键“${stray}”。` };
    const hint = { en: `The keys are ${KEYS.join(" and ")}.`, zh: `可用的键是 ${KEYS.join(" 和 ")}。` };
    return { range: at(stray), message, hint };
  }
  if (!Array.isArray(dependencies) || dependencies.some((item) => typeof item !== "string")) {
    const message = { en: "dependencies must be a list of strings.", zh: "dependencies 必须是字符串列表。" };
    return { range: at("dependencies"), message };
  }
  const bad = dependencies.find((item) => !isRequirement(item));
  if (bad !== undefined) {
    const message = { en: `"${bad}" is not a valid requirement.`, zh: `“${bad}”不是有效的依赖声明。` };
    const hint = {
      en: 'Write one for each string, as in "requests>=2.31".',
      zh: '每个字符串写一个依赖，例如 "requests>=2.31"。',
    };
    return { range: at(bad), message, hint };
  }
  if (requiresPython !== undefined && (typeof requiresPython !== "string" || !SPECIFIERS.test(requiresPython))) {
    const message = {
      en: 'requires-python must be a string with an operator, such as ">=3.10".',
      zh: 'requires-python 必须是带比较运算符的字符串，例如 ">=3.10"。',
    };
    return { range: at("requires-python"), message };
  }
  return { dependencies, requiresPython };
}

const KEYS = ["dependencies", "requires-python"];

/** The least minor version of Python 3 that a script's block allows, if it says. */
export function oldestPython(text: string): number | undefined {
  const minor = /(?:>=?|[~=]=)\s*3\.(\d+)/.exec(parseInlineMetadata(text)?.requiresPython ?? "")?.[1];
  return minor === undefined ? undefined : Number(minor);
}
