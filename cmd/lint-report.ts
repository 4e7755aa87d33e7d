import { UsageError } from "../lib/core/errors.ts";
import type { Context, Flag } from "./cli/command.ts";

const FORMATS = ["text", "json", "sarif", "github", "markdown"] as const;
export type Format = (typeof FORMATS)[number];

export const FORMAT_FLAG = {
  value: FORMATS.join("|"),
  choices: FORMATS,
  description: { en: "How to print the findings", zh: "输出格式" },
} as const satisfies Flag;

export function formatOf({ json }: Context, chosen: Format | undefined): Format {
  if (!json || chosen === undefined || chosen === "json") return chosen ?? (json ? "json" : "text");
  throw new UsageError("bad_usage", {
    en: `--json and --format ${chosen} exclude each other.`,
    zh: `--json 和 --format ${chosen} 不能同时使用。`,
  });
}
