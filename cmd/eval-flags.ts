import type { Flags } from "./command.ts";

/** Of `trigger`, `run` and `check`. */
export const REPORT_FLAGS = {
  junit: { value: "FILE", description: { en: "Also write a JUnit report", zh: "同时写出 JUnit 报告" } },
  html: { value: "FILE", description: { en: "Also write a report as one web page", zh: "同时写出单文件网页报告" } },
} as const satisfies Flags;
