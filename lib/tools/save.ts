import type { Diagnostic } from "../core/diagnostic.ts";
import { lint } from "../lint/lint.ts";
import { DEFAULT_LINT_SETTINGS } from "../lint/settings.ts";
import { completeSkill, manifestOf } from "../shelf/entry.ts";
import type { Shelf, SkillContent } from "../shelf/shelf.ts";
import { type SaveRequest, type Written, writeShelfFile } from "../shelf/writes.ts";

/** Writes one file, and gives lint's findings on the whole skill as advice. */
export function saveFile(shelf: Shelf, request: SaveRequest): Written & { diagnostics: Diagnostic[] } {
  const { saved, ...written } = writeShelfFile(shelf, request);
  return { ...written, diagnostics: saved ? advise(request.id, saved) : [] };
}

/** Judges the skill as it would be exported, with line numbers of the file as it is kept. */
function advise(id: string, content: SkillContent): Diagnostic[] {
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
