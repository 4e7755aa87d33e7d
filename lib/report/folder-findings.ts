import { join } from "node:path";
import type { Diagnostic } from "../core/diagnostic.ts";
import { isFile, resolveRealPath } from "../core/disk.ts";
import { diskFile } from "../core/folder.ts";
import { type Line, line, type View } from "./reporter.ts";
import { findingsText } from "./text.ts";

/** Diagnostics with code frames, which are read from the files in `folder`. */
export function framedFindings(view: View, folder: string, diagnostics: readonly Diagnostic[]): string {
  const places = diagnostics.map(({ file }) => [file, join(resolveRealPath(folder), file)] as const);
  const files = new Map(places.filter(([, place]) => isFile(place)).map(([file, place]) => [file, diskFile(place)]));
  return findingsText({ path: view.showPath(folder), name: "", diagnostics, files }, view);
}

/** The errors and warnings of a skill on its way somewhere, for stderr. */
export function findingLines(view: View, folder: string, all: readonly Diagnostic[]): Line[] {
  const shown = all.filter(({ severity }) => severity === "error" || (severity === "warn" && !view.quiet));
  return shown.length > 0 ? [line.problem(framedFindings(view, folder, shown))] : [];
}
