import { LIMITS } from "../core/limits.ts";
import type { Message } from "../core/locale.ts";
import type { Manifest } from "../skill/manifest.ts";
import type { FaultKind } from "./construct.ts";
import { type Dropped, drop } from "./verdict.ts";
import type { YamlFault } from "./yaml.ts";

const CAUSES: Readonly<Record<Exclude<FaultKind, "limit">, Message>> = {
  syntax: { en: "the host's parser refuses it", zh: "宿主的解析器不接受这种写法" },
  quote: { en: "a quote is never closed", zh: "引号没有闭合" },
  "duplicate-key": { en: "the key appears twice", zh: "键重复出现" },
  alias: { en: "a value that starts with * needs quotes", zh: "以 * 开头的值需要加引号" },
  tag: { en: "a value that starts with ! needs quotes", zh: "以 ! 开头的值需要加引号" },
  tab: { en: "the line is indented with a tab", zh: "该行用制表符缩进" },
  number: { en: "a number this large needs quotes", zh: "过大的数字需要加引号" },
  escape: { en: "an emoji is written as two \\u escapes", zh: "emoji 被写成了两个 \\u 转义" },
  control: { en: "it holds a control character", zh: "含有控制字符" },
};

/** A library reports where it gave up. The manifest knows the mistake, at or above that line, that a person made. */
function mistakeAt(line: number, manifest: Manifest | undefined): { line: number; cause: Message } | undefined {
  const problem = manifest?.problems.findLast(
    ({ cause, entry, range }) => cause && manifest.locate((entry ?? range)[0]).line <= line,
  );
  return problem?.cause && { line: problem.start?.line ?? line, cause: problem.cause };
}

/** Puts a YAML library's refusal into words. */
export function dropForFault({ kind, line: index }: YamlFault, source: string, manifest?: Manifest): Dropped {
  if (kind === "limit") {
    const { frontmatterDepth: depth, frontmatterAliases: aliases } = LIMITS;
    return drop("limit", {
      en: `the frontmatter nests over ${depth} deep or has over ${aliases} aliases, the most that skillz reads`,
      zh: `frontmatter 嵌套超过 ${depth} 层或别名超过 ${aliases} 个，超出了 skillz 的读取上限`,
    });
  }
  const reported = { line: index + 2, cause: CAUSES[kind] };
  const { line, cause } = ((kind === "syntax" || kind === "quote") && mistakeAt(reported.line, manifest)) || reported;
  const owner = source.split("\n", line - 1).findLast((text) => /^[\w-]+:/.test(text));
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
