import { join } from "node:path";
import type { Diagnostic } from "../core/diagnostic.ts";
import { isFile, resolveRealPath } from "../core/disk.ts";
import { textOf } from "../core/files.ts";
import { diskFile } from "../core/folder.ts";
import { LIMITS } from "../core/limits.ts";
import { sourceLinesOf } from "../core/source-lines.ts";
import { type Line, line, type View } from "./reporter.ts";
import { findingsText } from "./text.ts";

/** Diagnostics with code frames, which are read from the files in `folder`. */
export function framedFindings(view: View, folder: string, diagnostics: readonly Diagnostic[]): string {
  // A frame would copy the key into the log of CI.
  const keyFiles = new Set(diagnostics.filter(({ rule }) => rule === "private-key").map(({ file }) => file));
  const framed = diagnostics.filter(({ file }) => !keyFiles.has(file));
  const sourceLines = sourceLinesOf(framed, (file) => readForFrame(join(resolveRealPath(folder), file)));
  return findingsText({ path: view.showPath(folder), name: "", diagnostics, sourceLines }, view);
}

function readForFrame(path: string): string {
  try {
    const file = isFile(path) ? diskFile(path) : undefined;
    return file && file.size <= LIMITS.entryBytes ? textOf(file) : "";
  } catch {
    // The finding is shown without its frame.
    return "";
  }
}

/** The errors and warnings of a skill on its way somewhere, for stderr. */
export function findingLines(view: View, folder: string, all: readonly Diagnostic[]): Line[] {
  const shown = all.filter(({ severity }) => severity === "error" || (severity === "warn" && !view.quiet));
  return shown.length > 0 ? [line.problem(framedFindings(view, folder, shown))] : [];
}
