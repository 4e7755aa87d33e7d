import { LIMITS } from "../core/limits.ts";
import type { Message } from "../core/locale.ts";
import type { FaultKind } from "./construct.ts";
import { type Dropped, drop } from "./verdict.ts";
import type { YamlFault } from "./yaml.ts";

const CAUSES: Readonly<Record<Exclude<FaultKind, "limit">, Message>> = {
  syntax: { en: "", zh: "" },
  "duplicate-key": { en: ": the key appears twice", zh: "：键重复出现" },
  alias: { en: ": a value that starts with * needs quotes", zh: "：以 * 开头的值需要加引号" },
  tag: { en: ": a value that starts with ! needs quotes", zh: "：以 ! 开头的值需要加引号" },
  tab: { en: ": the line is indented with a tab", zh: "：该行用制表符缩进" },
  number: { en: ": a number this large needs quotes", zh: "：过大的数字需要加引号" },
  control: { en: ": it holds a control character", zh: "：含有控制字符" },
};

/** Puts a YAML library's refusal into words. */
export function dropForFault({ kind, line: index }: YamlFault, source: string): Dropped {
  if (kind === "limit") {
    const { frontmatterDepth: depth, frontmatterAliases: aliases } = LIMITS;
    return drop("limit", {
      en: `the frontmatter nests over ${depth} deep or has over ${aliases} aliases, the most that skillz reads`,
      zh: `frontmatter 嵌套超过 ${depth} 层或别名超过 ${aliases} 个，超出了 skillz 的读取上限`,
    });
  }
  const owner = source.split("\n", index + 1).findLast((text) => /^[\w-]+:/.test(text));
  const line = index + 2;
  const { en, zh } = CAUSES[kind];
  const reason = { en: `invalid YAML on line ${line}${en}`, zh: `第 ${line} 行的 YAML 无效${zh}` };
  return { ...drop(kind === "duplicate-key" ? kind : "yaml", reason, owner?.split(":", 1)[0]), line };
}
