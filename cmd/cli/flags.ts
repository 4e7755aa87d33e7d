// Flags that several commands share.
import type { Flag, Flags } from "./command.ts";

const PRINT_FORMATS = ["text", "json", "sarif", "github", "markdown"] as const;
export type PrintFormat = (typeof PRINT_FORMATS)[number];

/** The dispatcher acts on this flag, and on those of REPORT_FILE_FLAGS: a command only declares them. */
export const FORMAT_FLAG = {
  value: PRINT_FORMATS.join("|"),
  choices: PRINT_FORMATS,
  description: { en: "How to print the findings", zh: "输出格式" },
} as const satisfies Flag;

export const REPORT_FILE_FLAGS = {
  junit: { value: "FILE", description: { en: "Also write a JUnit report", zh: "同时写出 JUnit 报告" } },
  html: { value: "FILE", description: { en: "Also write a report as one web page", zh: "同时写出单文件网页报告" } },
  reports: {
    value: "DIR",
    description: { en: "Also write the report there, in every format", zh: "同时将所有格式的报告写入该文件夹" },
  },
} as const satisfies Flags;

export function limitFlag(fallback?: number) {
  const aside = fallback ? { en: ` (default ${fallback})`, zh: `（默认 ${fallback}）` } : { en: "", zh: "" };
  const description = { en: `Show at most N${aside.en}`, zh: `最多显示 N 条${aside.zh}` };
  return { value: "N", count: true, description } as const satisfies Flag;
}

export const STORE_FLAG = {
  value: "FILE",
  description: {
    en: "The store to use, instead of SKILLZ_STORE or the default",
    zh: "要使用的存储库，优先于 SKILLZ_STORE 和默认位置",
  },
} as const satisfies Flag;
