// The one table of formats that are whole documents, for stdout and for report files.
import { jsonText } from "./json.ts";
import type { DocumentFormat, Reporter, View } from "./reporter.ts";

export type FileFormat = DocumentFormat | "json";

interface ReportFile {
  /** Its name in the folder of --reports. */
  readonly name: string;
  /** Matches the start of every report of this format that any release has written, and little else. */
  readonly signature: RegExp;
}

export const REPORT_FILES: Readonly<Record<FileFormat, ReportFile>> = {
  json: { name: "skillz.json", signature: /^\{\s*"version": 1,\s*"skills": \[/ },
  markdown: { name: "skillz.md", signature: /^## skillz (?:check|lint)\r?\n/ },
  github: { name: "skillz.github.txt", signature: /^::(?:error|warning|notice) (?:file|title)=/ },
  sarif: { name: "skillz.sarif", signature: /^\{.*?"driver":\s*\{\s*"name":\s*"skillz"/s },
  junit: { name: "skillz.junit.xml", signature: /^<\?xml [^>]*>\s*<testsuites name="skillz"/ },
  html: { name: "skillz.html", signature: /^<!doctype html>.*?<title>skillz /is },
};

/** Whether a file that starts with this text is a report of skillz's, in any format. */
export function isReport(start: string): boolean {
  return Object.values(REPORT_FILES).some(({ signature }) => signature.test(start));
}

export function renderDocument<Report>(
  format: FileFormat,
  reporter: Reporter<Report>,
  report: Report,
  view: View,
): string {
  if (format === "json") return jsonText(reporter.json(report, view));
  const render = reporter[format];
  if (!render) throw new Error(`The command offers ${format}, but its reporter does not.`);
  return render(report, view);
}
