import { join } from "node:path";
import type { Diagnostic } from "../lib/core/diagnostic.ts";
import { isFile, resolveRealPath } from "../lib/core/disk.ts";
import { diskFile } from "../lib/core/folder.ts";
import type { Written } from "../lib/place/output.ts";
import { findingsText } from "../lib/report/text.ts";
import type { Context } from "./cli/command.ts";

/** Errors and warnings, on stderr. */
export function reportFindings(context: Context, folder: string, all: readonly Diagnostic[]): void {
  const shown = all.filter(({ severity }) => severity === "error" || (severity === "warn" && !context.quiet));
  if (shown.length > 0) context.terminal.complain(framedFindings(context, folder, shown));
}

/** With code frames from the files in `folder`. */
export function framedFindings(
  { terminal, showPath }: Context,
  folder: string,
  diagnostics: readonly Diagnostic[],
): string {
  const places = diagnostics.map(({ file }) => [file, join(resolveRealPath(folder), file)] as const);
  const files = new Map(places.filter(([, place]) => isFile(place)).map(([file, place]) => [file, diskFile(place)]));
  return findingsText({ path: showPath(folder), name: "", diagnostics, files }, terminal);
}

export function reportSaved({ terminal }: Context, saved: Written["saved"]): void {
  for (const path of saved) {
    terminal.warn({
      en: `Files that skillz did not write were in the way. A copy is kept in ${path}`,
      zh: `输出位置有不是 skillz 写入的文件，副本已保存到 ${path}`,
    });
  }
}

export function sizeText(bytes: number): string {
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
