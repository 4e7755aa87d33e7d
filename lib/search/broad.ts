import { normalized } from "./terms.ts";

const ENGLISH: ReadonlySet<string> = new Set(
  `a all any anything are available can do every everything exist find get give have i installed is list me my of
  please registry saved search see show skill skills stored the there we what which you your`.split(/\s+/),
);
const CHINESE_OR_JAPANESE =
  /所有|全部|可用|列出|列表|显示|查看|哪些|什么|技能|すべて|全て|一覧|表示|スキル|[请我你有的のを]/g;

/** Whether a query names no topic, as `*`, `all skills` and `列出所有技能` do. */
export function isBroadQuery(query: string): boolean {
  return normalized(query, "NFKC")
    .toLowerCase()
    .replace(CHINESE_OR_JAPANESE, " ")
    .split(/[\s*.,?!"'_。、-]+/)
    .every((word) => word === "" || ENGLISH.has(word));
}
