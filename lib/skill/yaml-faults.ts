import type { Range } from "../core/diagnostic.ts";
import type { Message } from "../core/locale.ts";
import { readCommonYaml } from "./common-yaml.ts";
import { type Frontmatter, readYaml, type YamlError } from "./frontmatter.ts";
import type { SyntaxFault } from "./problems.ts";
import { entriesIn, type YamlEntry } from "./yaml-entries.ts";
import { replacing, TEXT_KEY } from "./yaml-text.ts";
import { invalid, STRAY_LINE, strayLine, valueFault } from "./yaml-value-faults.ts";

const MAX_PROBLEMS = 20;
const MAX_DEPTH = 6;

/** Puts the faults of invalid frontmatter into plain words, one for each broken entry, with a repair if it has one. */
export function yamlProblems(text: string, { range, errors: [error] }: Frontmatter): SyntaxFault[] {
  const problems: SyntaxFault[] = [];
  for (const problem of faultsIn(text, range, 0)) {
    // What follows a line that belongs to no entry may be the body.
    if (problems.push(problem) === MAX_PROBLEMS || (problem.cause === STRAY_LINE && !problem.fix)) break;
  }
  return problems.length > 0 || !error ? problems : [invalid(error.range, causeOf(error))];
}

const CAUSES: Readonly<Record<string, Message>> = {
  NOT_A_MAP: { en: "the frontmatter is not a set of key: value lines", zh: "frontmatter 不是由 key: value 组成的映射" },
  BAD_INDENT: { en: "lines that belong together are not indented alike", zh: "同级的各行缩进不一致" },
  DUPLICATE_KEY: { en: "a key appears twice", zh: "有一个键重复出现" },
  BLOCK_AS_IMPLICIT_KEY: {
    en: "a key is indented under a value, or a value holds an unquoted colon",
    zh: "有键被缩进到了某个值之下，或值中含有未加引号的冒号",
  },
  MULTILINE_IMPLICIT_KEY: { en: "a line lacks its colon or its indentation", zh: "有一行缺少冒号或缩进" },
  MISSING_CHAR: { en: "a quote, a colon or a space is missing", zh: "缺少引号、冒号或空格" },
  UNEXPECTED_TOKEN: { en: "a bracket, a comma or some text is out of place", zh: "有多余的括号、逗号或文字" },
  BAD_DQ_ESCAPE: { en: "a backslash in double quotes starts no escape", zh: "双引号中的反斜杠不是有效的转义" },
  BAD_SCALAR_START: { en: "a value starts with a sign that YAML takes for syntax", zh: "值以 YAML 的语法符号开头" },
  BAD_ALIAS: {
    en: "a value starts with * or &, which YAML takes for syntax",
    zh: "值以 * 或 & 开头，被 YAML 当作了语法",
  },
  TAB_AS_INDENT: { en: "a line is indented with a tab", zh: "有一行用制表符缩进" },
};

function causeOf({ code, text }: YamlError): Message {
  if (text.startsWith("Flow ")) return { en: "a bracket or a comma is missing", zh: "缺少括号或逗号" };
  return CAUSES[code] ?? { en: text, zh: `此处不符合语法（${code}）` };
}

function* faultsIn(text: string, block: Range, depth: number): Generator<SyntaxFault> {
  const seen = new Map<string, YamlEntry>();
  for (const entry of entriesIn(text, block)) {
    const twin = entry.key ? seen.get(entry.key) : undefined;
    seen.set(entry.key, twin ?? entry);
    for (const fault of twin ? [repeated(text, twin, entry)] : faultsOf(text, entry, depth)) {
      yield { ...fault, entry: entry.range };
    }
  }
}

function repeated(text: string, first: YamlEntry, second: YamlEntry): SyntaxFault {
  const [start, end] = second.range;
  const isCopy = text.slice(...first.range) === text.slice(start, end);
  return {
    rule: "frontmatter-duplicate-key",
    range: second.keyRange,
    message: { en: `The key "${second.key}" appears twice.`, zh: `键“${second.key}”重复出现。` },
    hint: { en: "Keep one of the two.", zh: "请只保留其中一个。" },
    fix: isCopy ? replacing([start, text.indexOf("\n", end) + 1], "") : undefined,
  };
}

function* faultsOf(text: string, entry: YamlEntry, depth: number): Generator<SyntaxFault> {
  const source = text.slice(...entry.range);
  const isItem = entry.key === "" && depth > 0;
  const errorIn = (lines: string): YamlError | undefined => {
    const block = isItem ? `list:\n${lines}` : lines;
    return readCommonYaml(`${block}\n`, 0) ? undefined : readYaml(block).errors[0];
  };
  const error = errorIn(source);
  if (!error) return;
  const value = text.slice(...entry.valueRange);
  // Its anchor is in another entry.
  if (error.code === "BAD_ALIAS" && text.includes(`&${error.text.split(" ").at(-1)}`)) return;
  const [keyEnd, valueStart] = [entry.keyRange[1], entry.valueRange[0]];
  const gap = text.slice(keyEnd, valueStart);
  const unexplained = invalid(entry.valueRange, causeOf(error));
  const withWorkingFix = (problem: SyntaxFault | undefined): SyntaxFault => {
    const [edit] = problem?.fix?.edits ?? [];
    if (!problem || !edit) return problem ?? unexplained;
    const mended = text.slice(entry.range[0], edit.range[0]) + edit.text + text.slice(edit.range[1], entry.range[1]);
    return errorIn(mended) ? { ...problem, fix: undefined } : problem;
  };
  if (entry.key === "" && !source.trimStart().startsWith("- ")) yield strayLine(text, entry.valueRange[0]);
  else if (value !== "" && /^(?:：|:(?![ \t\r\n]))/.test(gap)) yield badColon([keyEnd, valueStart], gap);
  else if (/^ *\t/m.test(source) && error.code === "TAB_AS_INDENT") yield tabs(source, entry.range);
  else if (TEXT_KEY.test(entry.key) && !value.startsWith("- ")) yield withWorkingFix(valueFault(text, entry));
  else if (gap.includes("\n") && /^(?:- |[\w"'.-]+:)/.test(value) && depth < MAX_DEPTH) {
    const below = [...faultsIn(text, [keyEnd + gap.lastIndexOf("\n") + 1, entry.range[1]], depth + 1)];
    yield* below.length > 0 ? below : [unexplained];
  } else yield isItem && /^[\w-]+:\s/.test(value) ? unexplained : withWorkingFix(valueFault(text, entry));
}

function badColon(range: Range, gap: string): SyntaxFault {
  const cause = gap.startsWith(":")
    ? { en: "no space follows the key's colon", zh: "键的冒号后面缺少空格" }
    : { en: "the key's colon is a full-width one", zh: "键后面用了全角冒号" };
  const hint = { en: "Write a plain colon and a space after the key.", zh: "请在键后写半角冒号和一个空格。" };
  return invalid(range, cause, hint, replacing(range, gap.includes("\n") ? gap.replace(/^.[^\r\n]*/, ":") : ": "));
}

function tabs(source: string, range: Range): SyntaxFault {
  const at = source.indexOf("\t", source.search(/^ *\t/m)) + range[0];
  // Beside spaces, a tab's width is a guess.
  const spaced = /^\t* /m.test(source) ? undefined : source.replace(/^\t+/gm, (run) => "  ".repeat(run.length));
  return invalid(
    [at, at + 1],
    { en: "the line is indented with a tab", zh: "该行用制表符缩进" },
    { en: "Indent with spaces.", zh: "请用空格缩进。" },
    spaced === undefined ? undefined : replacing(range, spaced),
  );
}
