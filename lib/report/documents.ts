// The one table of formats that are whole documents, for stdout and for report files.
import { jsonText } from "./json.ts";
import type { DocumentFormat, Reporter, View } from "./reporter.ts";

export type FileFormat = DocumentFormat | "json";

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
