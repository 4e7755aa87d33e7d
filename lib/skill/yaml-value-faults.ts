import type { Fix, Range } from "../core/diagnostic.ts";
import { oneLine } from "../core/escape.ts";
import type { Message } from "../core/locale.ts";
import type { SyntaxFault } from "./problems.ts";
import type { YamlEntry } from "./yaml-entries.ts";
import { quoted, remarkAt, replacing, TEXT_KEY } from "./yaml-text.ts";

export const STRAY_LINE: Message = {
  en: "this line is not key: value, and is not indented",
  zh: "该行既不是 key: value，也没有缩进",
};
const QUOTE_IT: Message = { en: "Put quotes around the whole value.", zh: "请给整个值加上引号。" };

const WELL_QUOTED = /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')$/s;
const BLOCK_HEADER = /^[|>][-+\d]{0,2}[ \t]*\r?\n/;
const LIKELY_KEY = /\n[ \t]+(?:name|description|license|metadata|compatibility|version|[a-z]+[-_][a-z_-]+):\s/;
const ANY_KEY = /\n[ \t]+[\w-]+:\s/;

export function invalid(range: Range, cause: Message, hint?: Message, fix?: Fix): SyntaxFault {
  const message = { en: `Invalid YAML: ${cause.en}.`, zh: `YAML 无效：${cause.zh}。` };
  return { rule: "frontmatter-yaml", range, message, cause, hint, fix };
}

function lineAt(text: string, start: number): Range {
  return [start, start + text.slice(start).search(/\r?\n|$/)];
}

export function strayLine(text: string, start: number, fix?: Fix): SyntaxFault {
  const hint = {
    en: "Indent it if it goes on from the line above. If the body starts here, put a line --- before it.",
    zh: "如果它是上一行的延续，请加上缩进；如果正文从这里开始，请在它之前加一行 ---。",
  };
  return invalid(lineAt(text, start), STRAY_LINE, hint, fix);
}

/** A broken value, without a remark after it. */
interface Written {
  readonly key: string;
  readonly value: string;
  readonly range: Range;
  /** What a message calls it. */
  readonly subject: Message;
  /** Puts a scalar in its place, unless that would swallow a comment. */
  rewrite(scalar: string): Fix | undefined;
}

/** Says what is wrong with an entry's value that was meant as text, where it is a mistake that people make. */
export function valueFault(text: string, entry: YamlEntry): SyntaxFault | undefined {
  const { key, valueRange } = entry;
  const whole = text.slice(...valueRange);
  const remark = remarkAt(whole);
  const value = remark < 0 ? whole : whole.slice(0, remark);
  const range: Range = [valueRange[0], valueRange[0] + value.length];
  const written: Written = {
    key,
    value,
    range,
    subject: key ? { en: `the value of ${key}`, zh: `${key} 的值` } : { en: "the item", zh: "列表项" },
    rewrite: (scalar) => (/(?:\n[ \t]*|["'] +)#\s/.test(value) ? undefined : replacing(range, scalar)),
  };
  const fault = indentedKey(text, written) ?? unindentedLine(text, entry, written);
  if (fault || BLOCK_HEADER.test(value)) return fault;
  return /^["']/.test(value) ? quoteFault(written) : plainFault(written);
}

function indentedKey(text: string, { key, value, range, subject }: Written): SyntaxFault | undefined {
  const at =
    BLOCK_HEADER.test(value) || /^[[{]/.test(value) ? -1 : value.search(key === "description" ? LIKELY_KEY : ANY_KEY);
  if (at < 0) return undefined;
  return invalid(
    lineAt(text, range[0] + at + 1),
    { en: `this key is indented, so it is a part of ${subject.en}`, zh: "该键有缩进，因此被并入了上一项的值" },
    { en: "Line the key up with its neighbours, or quote the value.", zh: "请把该键与同级的键对齐，或给值加上引号。" },
  );
}

function unindentedLine(text: string, { indent, keyRange }: YamlEntry, written: Written): SyntaxFault | undefined {
  const { key, value, range } = written;
  const gap = text.slice(keyRange[1], range[0]);
  const shallow = new RegExp(`\\n(?! {${indent + 1}}|[ \\t\\r]*\\n)`, "g");
  const lines = gap + value;
  const at = lines.search(shallow);
  if (at < 0) return undefined;
  // After a blank line or a heading the body may have begun, and a next key such as `Note:` may be more of the text.
  const isOneText =
    !/\n[ \t\r]*[\n#<]/.test(lines) && /^.*\r?\n(?:---|[a-z][\w-]*:)/.test(text.slice(range[1], range[1] + 500));
  const isWhole = BLOCK_HEADER.test(value) || WELL_QUOTED.test(value) || at < gap.length;
  const mended = (gap + (isWhole ? value : quoted(value))).replace(shallow, `\n${" ".repeat(indent + 2)}`);
  const isFixable = isOneText && key !== "name" && TEXT_KEY.test(key) && (isWhole || !/^["']/.test(value));
  return strayLine(text, keyRange[1] + at + 1, isFixable ? replacing([keyRange[1], range[1]], mended) : undefined);
}

function plainFault({ key, value, range, subject, rewrite }: Written): SyntaxFault | undefined {
  const sign = /^(?:[[\]{}`@%*!&|>,]|[-?](?=\s))/.exec(value)?.[0];
  if (sign) {
    if (/[[{]/.test(sign) && !TEXT_KEY.test(key)) return undefined;
    const cause = {
      en: `${subject.en} starts with ${sign}, which YAML takes for syntax`,
      zh: `${subject.zh}以 ${sign} 开头，YAML 会把它当作语法`,
    };
    return invalid(range, cause, QUOTE_IT, /[|>]/.test(sign) ? undefined : rewrite(quoted(value)));
  }
  const index = value.search(/:(?=\s|$)|\s#/);
  if (index < 0) return undefined;
  const isColon = value[index] === ":";
  const at = range[0] + index + (isColon ? 0 : 1);
  const cause = isColon
    ? {
        en: `${subject.en} holds an unquoted colon, which starts a new key`,
        zh: `${subject.zh}含有未加引号的冒号，YAML 会把它当作新键`,
      }
    : {
        en: `${subject.en} holds an unquoted #, which starts a comment`,
        zh: `${subject.zh}含有未加引号的 #，YAML 会把它当作注释`,
      };
  return invalid([at, at + 1], cause, QUOTE_IT, rewrite(quoted(value)));
}

const ESCAPE = /\\(?:[0abtnvfre "/\\N_LP\t\r\n]|x\p{AHex}{2}|u\p{AHex}{4}|U\p{AHex}{8})/gu;

function quoteFault({ key, value, range, subject, rewrite }: Written): SyntaxFault {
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
    const mayBeAList = !TEXT_KEY.test(key) && value.includes(`${quote},`);
    return invalid(range, cause, QUOTE_IT, mayBeUnclosed || mayBeAList ? undefined : rewrite(quoted(value)));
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
