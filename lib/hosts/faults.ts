import { LIMITS } from "../core/limits.ts";
import type { Message } from "../core/locale.ts";
import type { FaultKind } from "./construct.ts";
import { YAML_1_2 } from "./dialects.ts";
import { standardLayout } from "./layout.ts";
import { type Dropped, drop } from "./verdict.ts";
import type { YamlFault } from "./yaml.ts";

const KEY = /^ *(?:- +)?[\w-]+ *:(?:[ \t]+|$)|^ *- +/;
const QUOTED = /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')/s;
const BAD_ESCAPE = /^"(?:[^"\\]|\\(?:[0abtnvfre "/\\N_LP\n]|x[\da-f]{2}|u(?!d[89a-f])[\da-f]{4}))*\\/i;

const needsQuotes = (first: string): Message => ({
  en: `a value that starts with ${first} needs quotes`,
  zh: `以 ${first} 开头的值需要加引号`,
});

const CAUSES: Readonly<Record<Exclude<FaultKind, "limit" | "syntax">, Message>> = {
  "duplicate-key": { en: "the key appears twice", zh: "键重复出现" },
  alias: needsQuotes("*"),
  tag: needsQuotes("!"),
  tab: { en: "the line is indented with a tab", zh: "该行用制表符缩进" },
  number: { en: "a number this large needs quotes", zh: "过大的数字需要加引号" },
  control: { en: "it holds a control character", zh: "含有控制字符" },
};
const OPEN_QUOTE: Message = { en: "a quote is never closed", zh: "引号没有闭合" };
const INDENTATION: Message = { en: "the indentation is uneven or missing", zh: "缩进不一致或缺少缩进" };

function quotedCause(value: string): Message {
  const [quoted = value] = QUOTED.exec(value) ?? [];
  if (!/^(?:\s+#|\s*$)/.test(value.slice(quoted.length))) {
    return {
      en: "text follows the closing quote, or a quote inside is not escaped",
      zh: "结束引号之后还有文字，或内部的引号没有转义",
    };
  }
  if (!BAD_ESCAPE.test(quoted)) return INDENTATION;
  return { en: "a backslash in double quotes starts no valid escape", zh: "双引号内的反斜杠不构成有效的转义" };
}

/** `value` runs from after its key to the last line indented under it. */
function valueCause(value: string): Message {
  const first = value.charAt(0);
  if (/["']/.test(first)) return quotedCause(value);
  if (/^[|>][-+\d]*[ \t]*(?:#|\n|$)/.test(value)) return INDENTATION;
  if (/[[{]/.test(first)) {
    return {
      en: `a value that starts with ${first} needs quotes, unless it is a well-formed list or map`,
      zh: `以 ${first} 开头的值需要加引号，除非它是格式正确的列表或映射`,
    };
  }
  if (/^(?:[`@%*&!|>,\]}]|[-?](?:\s|$))/.test(value)) return needsQuotes(first);
  const holdsNextKey = /^[^:\n]*\n *[a-z][\w-]*:(?:\s|$)/.test(value);
  if (holdsNextKey || !/:(?:\s|$)/.test(value)) return INDENTATION;
  return {
    en: "a value with a colon before a space or a line end needs quotes",
    zh: "值中的冒号后面是空格或行尾时，需要加引号",
  };
}

function keylessCause(line: string): Message {
  if (/^\s*[\w-]+：/.test(line)) return { en: "the colon is a full-width one", zh: "冒号是全角的" };
  if (/^\s*[\w-]+:\S/.test(line)) {
    return { en: "a plain space is missing after the colon", zh: "冒号后面缺少半角空格" };
  }
  if (/^\s/.test(line)) return /^ *\t/.test(line) ? CAUSES.tab : INDENTATION;
  return { en: "the line is neither key: value nor indented under one", zh: "该行既不是 key: value，也没有缩进" };
}

/** Libraries report where they gave up. This looks there for the mistake that a person made. */
function diagnose(source: string, index: number): { readonly index: number; readonly cause: Message } {
  const { openQuote = Number.POSITIVE_INFINITY } = standardLayout(source, YAML_1_2);
  if (openQuote <= index) return { index: openQuote, cause: OPEN_QUOTE };
  const lines = source.split("\n");
  const line = lines[index] ?? "";
  const [key] = KEY.exec(line) ?? [];
  if (key === undefined) return { index, cause: keylessCause(line) };
  const column = line.search(/[^ -]|$/);
  const end = lines.findIndex((text, at) => at > index && text.trim() !== "" && text.search(/\S/) <= column);
  const value = [line.slice(key.length), ...lines.slice(index + 1, end < 0 ? undefined : end)].join("\n");
  return { index, cause: valueCause(value) };
}

/** Puts a YAML library's refusal into words. */
export function dropForFault({ kind, line: reported }: YamlFault, source: string): Dropped {
  if (kind === "limit") {
    const { frontmatterDepth: depth, frontmatterAliases: aliases } = LIMITS;
    return drop("limit", {
      en: `the frontmatter nests over ${depth} deep or has over ${aliases} aliases, the most that skillz reads`,
      zh: `frontmatter 嵌套超过 ${depth} 层或别名超过 ${aliases} 个，超出了 skillz 的读取上限`,
    });
  }
  const { index, cause } = kind === "syntax" ? diagnose(source, reported) : { index: reported, cause: CAUSES[kind] };
  const owner = source.split("\n", index + 1).findLast((text) => /^[\w-]+:/.test(text));
  const line = index + 2;
  const reason = { en: `invalid YAML on line ${line}: ${cause.en}`, zh: `第 ${line} 行的 YAML 无效：${cause.zh}` };
  return { ...drop(kind === "duplicate-key" ? kind : "yaml", reason, owner?.split(":", 1)[0]), line };
}

/** Where the author did write the key that a host misses, adds why it does not count. */
export function explainMissing(dropped: Dropped, source: string): Dropped {
  const { key, reason } = dropped;
  if ((key !== "name" && key !== "description") || dropped.line !== undefined) return dropped;
  const because = (en: string, zh: string): Dropped => ({
    ...dropped,
    reason: { en: `${reason.en}: ${en}`, zh: `${reason.zh}：${zh}` },
  });
  const lines = source.split("\n");
  const exact = lines.findIndex((line) => line.startsWith(`${key}:`) && /^[ \t]?$/.test(line.charAt(key.length + 1)));
  if (exact >= 0) {
    const isAllComment = /^\w+:\s+#/.test(lines[exact] ?? "") && !/^[\s-]/.test(lines[exact + 1] ?? "");
    return isAllComment ? because("the text from # on is a comment", "从 # 开始的文字是注释") : dropped;
  }
  if (!dropped.cause.endsWith("-missing")) return dropped;
  const alike = new RegExp(`^[^\\w#"']*${key}[\\s*]*[:：=]`, "i");
  const line = lines.findIndex((text) => alike.test(text)) + 2;
  if (line < 2) return dropped;
  return because(`line ${line} does not start with exactly "${key}: "`, `第 ${line} 行不是恰好以“${key}: ”开头`);
}
