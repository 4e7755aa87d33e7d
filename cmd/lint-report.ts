import { UsageError } from "../lib/core/errors.ts";
import { ALL_RULES } from "../lib/lint/all-rules.ts";
import { type SkillFindings, summarize, summaryMessage } from "../lib/report/findings.ts";
import { githubAnnotations } from "../lib/report/github.ts";
import { findingsMarkdown } from "../lib/report/markdown.ts";
import { sarifLog } from "../lib/report/sarif.ts";
import { findingsText } from "../lib/report/text.ts";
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

/** Prints `shown` in any format but JSON, whose document each command makes itself. The totals are those of `all`. */
export function printFindings(
  { terminal, locale, quiet }: Context,
  format: Exclude<Format, "json">,
  shown: readonly SkillFindings[],
  all: readonly SkillFindings[],
): void {
  const summary = summaryMessage(summarize(all));
  if (format === "sarif") terminal.raw(sarifLog(shown, ALL_RULES, locale));
  else if (format === "github") terminal.raw(githubAnnotations(shown, locale));
  else if (format === "markdown") {
    terminal.raw(`## skillz lint\n\n${terminal.say(summary)}\n\n${findingsMarkdown(shown, locale)}`);
  } else {
    const withFindings = shown.filter(({ diagnostics }) => diagnostics.length > 0);
    if (withFindings.length > 0)
      terminal.print(withFindings.map((skill) => `${findingsText(skill, terminal)}\n`).join("\n"));
    if (withFindings.length > 0 || !quiet) terminal.print(summary);
  }
}
