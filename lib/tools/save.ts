import type { Diagnostic } from "../core/diagnostic.ts";
import type { RuleId } from "../core/rule-ids.ts";
import { lint } from "../lint/lint.ts";
import { completeSkill, manifestOf } from "../shelf/entry.ts";
import type { Shelf, ShelfContent } from "../shelf/shelf.ts";
import { type SaveRequest, type ShelfWrite, writeShelfFile } from "../shelf/writes.ts";
import { DEFAULT_LINT_SETTINGS } from "../source/lint-settings.ts";

export interface SavedFile {
  readonly written: ShelfWrite;
  readonly diagnostics: Diagnostic[];
  /** Whether the findings are about the saved file alone, because the skill has very many. */
  readonly isPartial: boolean;
}

/** These follow a path to another file, so in a part of a skill they would miss files that are there. */
const NEEDS_OTHER_FILES: ReadonlySet<string> = new Set<RuleId>([
  "ref-case",
  "ref-depth",
  "ref-missing",
  "script-import",
  "script-require",
]);

/** Writes one file, and gives lint's findings as advice. */
export function saveFile(shelf: Shelf, request: SaveRequest): SavedFile {
  const { written, saved } = writeShelfFile(shelf, request);
  const found = advise(request.id, saved);
  if (!saved.isPartial) return { written, diagnostics: found, isPartial: false };
  const diagnostics = found.filter(({ file, rule }) => file === request.path && !NEEDS_OTHER_FILES.has(rule));
  return { written, diagnostics, isPartial: true };
}

/** Judges the skill as it would be exported, with line numbers of the file as it is kept. */
function advise(id: string, content: ShelfContent): Diagnostic[] {
  const skill = completeSkill(id, content);
  const diagnostics = lint(skill, DEFAULT_LINT_SETTINGS);
  const { manifest } = skill;
  const kept = skill.files === content.files ? undefined : manifestOf(content.files);
  if (!manifest || !kept) return diagnostics;
  const added = manifest.locate(manifest.text.length).line - kept.locate(kept.text.length).line;
  return diagnostics.map((diagnostic) => {
    if (diagnostic.file !== manifest.file || !diagnostic.start) return diagnostic;
    const { line, column } = diagnostic.start;
    const start = line > added ? { line: line - added, column } : undefined;
    return { ...diagnostic, start, end: undefined, fix: undefined };
  });
}
