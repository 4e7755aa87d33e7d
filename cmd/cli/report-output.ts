// Prints a command's report in the chosen format, and writes the report files that its flags name.
import { join } from "node:path";
import { toSkillzError, UsageError } from "../../lib/core/errors.ts";
import { REPORT_FILES } from "../../lib/core/report-files.ts";
import { assertFreeForReport, assertFreeForReports, type ReportTest, writeReport } from "../../lib/place/file.ts";
import { type FileFormat, renderDocument } from "../../lib/report/documents.ts";
import type { Reporter } from "../../lib/report/reporter.ts";
import { paintOf } from "../../lib/report/style.ts";
import type { Command, Context } from "./command.ts";
import { FORMAT_FLAG, type PrintFormat } from "./flags.ts";

export interface OutputPlan {
  readonly format: PrintFormat;
  readonly files: readonly (readonly [path: string, format: FileFormat])[];
}

interface OutputFlags {
  readonly format?: PrintFormat | undefined;
  readonly junit?: string | undefined;
  readonly html?: string | undefined;
  readonly reports?: string | undefined;
}

/** A report replaces only an earlier one of its own format. */
const isReportIn =
  (format: FileFormat): ReportTest =>
  (start) =>
    REPORT_FILES[format].signature.test(start);

/** Made before the command runs, so that a bad choice costs no work and changes nothing. */
export function planOutput({ json, resolvePath }: Context, command: Command, flags: OutputFlags): OutputPlan {
  const chosen = command.flags.format === FORMAT_FLAG ? flags.format : undefined;
  if (json && chosen !== undefined && chosen !== "json") {
    throw new UsageError("bad_usage", {
      en: `--json and --format ${chosen} exclude each other.`,
      zh: `--json 与 --format ${chosen} 不能同时使用。`,
    });
  }
  const { junit, html, reports } = flags;
  const files: [string, FileFormat][] = [];
  if (junit !== undefined) files.push([resolvePath(junit), "junit"]);
  if (html !== undefined) files.push([resolvePath(html), "html"]);
  for (const [format, { name }] of Object.entries(REPORT_FILES)) {
    if (reports !== undefined) files.push([join(resolvePath(reports), name), format as FileFormat]);
  }
  // First that no two are one file, and then what each would replace.
  assertFreeForReports(
    files.map(([path]) => path),
    () => true,
  );
  for (const [path, format] of files) assertFreeForReport(path, isReportIn(format));
  return { format: chosen ?? (json ? "json" : "text"), files };
}

/** Gives the exit code. A report file that cannot be written fails the command, but the results are still printed. */
export function deliverReport<Report>(
  { terminal, view }: Context,
  { format, files }: OutputPlan,
  reporter: Reporter<Report>,
  report: Report,
): number {
  if (format === "text") terminal.show(reporter.text(report, view));
  else terminal.document(renderDocument(format, reporter, report, view));
  terminal.show(reporter.notices?.(report, view) ?? []);
  let exitCode = reporter.exitCode?.(report) ?? 0;
  const fileView = { ...view, quiet: false, paint: paintOf(false) };
  for (const [path, fileFormat] of files) {
    try {
      writeReport(path, renderDocument(fileFormat, reporter, report, fileView), isReportIn(fileFormat));
    } catch (error) {
      terminal.fail(toSkillzError(error));
      exitCode ||= 1;
    }
  }
  return exitCode;
}
