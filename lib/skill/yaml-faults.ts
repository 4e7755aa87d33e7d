import type { Fix, Range } from "../core/diagnostic.ts";
import { oneLine } from "../core/escape.ts";
import { type Message, verbatim } from "../core/locale.ts";
import { type Frontmatter, readYaml } from "./frontmatter.ts";
import type { Problem } from "./problems.ts";
import { type Entry, entriesIn } from "./yaml-entries.ts";
import { quoted, remarkAt, replacing, TEXT_KEY } from "./yaml-text.ts";

const MOST_PROBLEMS = 20;
const DEEPEST = 6;

const QUOTE_IT: Message = { en: "Put quotes around the whole value.", zh: "请给整个值加上引号。" };

function invalid(range: Range, cause: Message, hint?: Message, fix?: Fix): Problem {
  const message = { en: `Invalid YAML: ${cause.en}.`, zh: `YAML 无效：${cause.zh}。` };
  return { rule: "frontmatter-yaml", range, message, cause, hint, fix };
}

/** Puts the faults of invalid frontmatter into plain words, one for each broken entry, with a repair if it has one. */
export function yamlProblems(text: string, { range, errors: [error] }: Frontmatter): Problem[] {
  const problems: Problem[] = [];
  for (const problem of faultsIn(text, range, 0)) if (problems.push(problem) === MOST_PROBLEMS) break;
  if (problems.length > 0 || !error) return problems;
  const notAMap = {
    en: "the frontmatter is not a set of key: value lines",
    zh: "frontmatter 不是由 key: value 组成的映射",
  };
  return [invalid(error.range, error.code === "NOT_A_MAP" ? notAMap : verbatim(error.text))];
}

function* faultsIn(text: string, block: Range, depth: number): Generator<Problem> {
  const seen = new Map<string, Entry>();
  for (const entry of entriesIn(text, block)) {
    const twin = entry.key ? seen.get(entry.key) : undefined;
    seen.set(entry.key, twin ?? entry);
    for (const fault of twin ? [repeated(text, twin, entry)] : faultsOf(text, entry, depth)) {
      yield { ...fault, entry: entry.range };
    }
  }
}

function repeated(text: string, first: Entry, second: Entry): Problem {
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

function* faultsOf(text: string, entry: Entry, depth: number): Generator<Problem> {
  const source = text.slice(...entry.range);
  const isItem = entry.key === "" && depth > 0;
  const [error] = readYaml(isItem ? `list:\n${source}` : source).errors;
  if (!error) return;
  const value = text.slice(...entry.valueRange);
  const aliases = [...source.matchAll(/\*([\w-]+)/g)];
  if (error.code === "BAD_ALIAS" && aliases.some(([, name]) => text.includes(`&${name}`))) return;
  const [keyEnd, valueStart] = [entry.keyRange[1], entry.valueRange[0]];
  const gap = text.slice(keyEnd, valueStart);
  const asItIs = invalid(entry.valueRange, verbatim(error.text));
  if (entry.key === "" && !source.trimStart().startsWith("- ")) yield strayLine(text, entry.valueRange[0]);
  else if (gap === ":" || gap.startsWith("：")) yield badColon([keyEnd, valueStart], gap);
  else if (/^ *\t/m.test(source) && error.code === "TAB_AS_INDENT") yield tabs(source, entry.range);
  else if (TEXT_KEY.test(entry.key) && !value.startsWith("- ")) yield valueFault(text, entry) ?? asItIs;
  else if (gap.includes("\n") && /^(?:- |[\w"'.-]+:)/.test(value) && depth < DEEPEST) {
    const below = [...faultsIn(text, [keyEnd + gap.lastIndexOf("\n") + 1, entry.range[1]], depth + 1)];
    yield* below.length > 0 ? below : [asItIs];
  } else yield (isItem && /^[\w-]+:\s/.test(value) ? undefined : valueFault(text, entry)) ?? asItIs;
}

function lineAt(text: string, start: number): Range {
  return [start, start + text.slice(start).search(/\r?\n|$/)];
}

function strayLine(text: string, start: number, fix?: Fix): Problem {
  const cause = { en: "this line is not key: value, and is not indented", zh: "该行既不是 key: value，也没有缩进" };
  const hint = {
    en: "Indent it if it goes on from the line above. If the body starts here, put a line --- before it.",
    zh: "如果它是上一行的延续，请加上缩进；如果正文从这里开始，请在它之前加一行 ---。",
  };
  return invalid(lineAt(text, start), cause, hint, fix);
}

function badColon(range: Range, gap: string): Problem {
  const cause =
    gap === ":"
      ? { en: "no space follows the key's colon", zh: "键的冒号后面缺少空格" }
      : { en: "the key's colon is a full-width one", zh: "键后面用了全角冒号" };
  const hint = { en: "Write a plain colon and a space after the key.", zh: "请在键后写半角冒号和一个空格。" };
  return invalid(range, cause, hint, replacing(range, `:${gap.slice(1) || " "}`));
}

function tabs(source: string, range: Range): Problem {
  const at = range[0] + source.search(/(?<=^ *)\t/m);
  // Beside spaces, a tab's width is a guess.
  const spaced = /^\t* /m.test(source) ? undefined : source.replace(/^\t+/gm, (run) => "  ".repeat(run.length));
  return invalid(
    [at, at + 1],
    { en: "the line is indented with a tab", zh: "该行用制表符缩进" },
    { en: "Indent with spaces.", zh: "请用空格缩进。" },
    spaced === undefined ? undefined : replacing(range, spaced),
  );
}

const LIKELY_KEY = /(?<=\n[ \t]+)(?:name|description|license|metadata|compatibility|version|[a-z]+[-_][a-z_-]+):\s/;
const ANY_KEY = /(?<=\n[ \t]+)[\w-]+:\s/;

function valueFault(text: string, { key, indent, valueRange }: Entry): Problem | undefined {
  const [start] = valueRange;
  const written = text.slice(...valueRange);
  const remark = remarkAt(written);
  const value = remark < 0 ? written : written.slice(0, remark);
  const range: Range = [start, start + value.length];
  const subject = key ? { en: `the value of ${key}`, zh: `${key} 的值` } : { en: "the item", zh: "列表项" };
  const shallow = new RegExp(`\\n(?! {${indent + 1}}|\\s*\\n)`, "g");
  const strayAt = value.search(shallow);
  // After a gap or a comment, lines that are not indented may be the body, where the closing fence is missing.
  const isOneText = strayAt < 0 || !/\n\s*[\n#]/.test(value);
  const rewrite = (scalar: string): Fix | undefined =>
    isOneText && !/\n\s*#\s/.test(value)
      ? replacing(range, scalar.replace(shallow, `\n${" ".repeat(indent + 2)}`))
      : undefined;

  const isBlock = /^[|>][-+\d]{0,2}[ \t]*\r?\n/.test(value);
  const keyAt = isBlock ? -1 : value.search(key === "description" ? LIKELY_KEY : ANY_KEY);
  if (keyAt >= 0 && !/^[[{]/.test(value)) {
    return invalid(
      lineAt(text, start + keyAt),
      {
        en: `this key is indented, so it is a part of ${subject.en}`,
        zh: `该键有缩进，因此被当成了${subject.zh}的一部分`,
      },
      {
        en: "Line the key up with its neighbours, or quote the value.",
        zh: "请把该键与同级的键对齐，或给值加上引号。",
      },
    );
  }
  if (/^["']/.test(value) && (strayAt < 0 || !WELL_QUOTED.test(value)))
    return quoteFault(value, range, subject, rewrite);
  if (strayAt >= 0) {
    const scalar = isBlock || WELL_QUOTED.test(value) ? value : quoted(value);
    const isText = key !== "name" && TEXT_KEY.test(key);
    return strayLine(text, start + strayAt + 1, isText ? rewrite(scalar) : undefined);
  }
  if (isBlock) return undefined;
  const sign = /^(?:[[\]{}`@%*!&|>,]|[-?](?=\s))/.exec(value)?.[0];
  if (sign) {
    if (/[[{]/.test(sign) && !TEXT_KEY.test(key)) return undefined;
    const cause = {
      en: `${subject.en} starts with ${sign}, which YAML takes for syntax`,
      zh: `${subject.zh}以 ${sign} 开头，YAML 会把它当作语法`,
    };
    return invalid(range, cause, QUOTE_IT, /[|>]/.test(sign) ? undefined : rewrite(quoted(value)));
  }
  const { 0: found, index = 0 } = /:(?=\s|$)|(?<=\s)#/.exec(value) ?? {};
  if (!found) return undefined;
  const cause =
    found === ":"
      ? {
          en: `${subject.en} holds an unquoted colon, which starts a new key`,
          zh: `${subject.zh}含有未加引号的冒号，YAML 会把它当作新键`,
        }
      : {
          en: `${subject.en} holds an unquoted #, which starts a comment`,
          zh: `${subject.zh}含有未加引号的 #，YAML 会把它当作注释`,
        };
  return invalid([start + index, start + index + 1], cause, QUOTE_IT, rewrite(quoted(value)));
}

const WELL_QUOTED = /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')$/s;
const ESCAPE = /\\(?:[0abtnvfre "/\\N_LP\t\r\n]|x\p{AHex}{2}|u\p{AHex}{4}|U\p{AHex}{8})/gu;

function quoteFault(
  value: string,
  range: Range,
  subject: Message,
  rewrite: (scalar: string) => Fix | undefined,
): Problem {
  const quote = value.charAt(0);
  if (!value.includes(quote, 1)) {
    const cause = { en: `the quote that opens ${subject.en} is never closed`, zh: `${subject.zh}开头的引号没有闭合` };
    return invalid(range, cause, { en: `End the value with ${quote}.`, zh: `请在值的末尾补上 ${quote}。` });
  }
  const inner = value.slice(1, -1);
  const bare = [...inner.replace(quote === '"' ? /\\./gs : /''|\\'/g, "__").matchAll(new RegExp(quote, "g"))];
  const first = bare[0]?.index ?? 0;
  // In `"a" or "b"` the outer quotes belong to the words. In `"Say "hi" now"` they hold the value.
  const closesAWord = bare.length % 2 === 0 && /^\S["'][\s,.;:/)]/.test(inner.slice(first - 1, first + 2));
  if (!value.endsWith(quote) || (bare.length > 0 && closesAWord)) {
    const cause = { en: `${subject.en} goes on after its closing quote`, zh: `${subject.zh}在结束引号之后还有内容` };
    const mayBeUnclosed = bare.length % 2 === 0 && !closesAWord;
    return invalid(range, cause, QUOTE_IT, mayBeUnclosed ? undefined : rewrite(quoted(value)));
  }
  if (quote === "'") {
    const cause = { en: `${subject.en} holds a ' inside single quotes`, zh: `${subject.zh}在单引号内又用了 '` };
    const hint = { en: "Write it twice: ''.", zh: "请把它写成两个：''。" };
    return invalid(range, cause, hint, rewrite(`'${inner.replace(/''|\\?'/g, "''")}'`));
  }
  const [badEscape] = /\\.?/s.exec(inner.replace(ESCAPE, "")) ?? [];
  // One backslash that is no escape shows that the others are none either: C:\temp\Users.
  const literal = badEscape ? inner.replace(/\\[\\"]?/g, (run) => (run === "\\" ? "\\\\" : run)) : inner;
  const cause = badEscape
    ? {
        en: `${subject.en} holds ${oneLine(badEscape)}, which is no escape`,
        zh: `${subject.zh}含有无效的转义 ${oneLine(badEscape)}`,
      }
    : { en: `${subject.en} holds a " inside double quotes`, zh: `${subject.zh}在双引号内又用了 "` };
  const hint = { en: "Put a backslash before it.", zh: "请在它前面加一个反斜杠。" };
  return invalid(
    range,
    cause,
    hint,
    rewrite(`"${literal.replace(/\\.|"/gs, (part) => (part === '"' ? '\\"' : part))}"`),
  );
}
