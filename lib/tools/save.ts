import type { Diagnostic } from "../core/diagnostic.ts";
import type { Message } from "../core/locale.ts";
import type { RuleId } from "../core/rule-ids.ts";
import { lint } from "../lint/lint.ts";
import { READS_OTHER_FILES, withOthersUnread } from "../lint/one-file.ts";
import { completeSkill, manifestOf } from "../shelf/entry.ts";
import { type MoveRequest, moveOnShelf } from "../shelf/move.ts";
import { type EditRequest, editShelfFile } from "../shelf/passage.ts";
import type { Shelf, ShelfContent } from "../shelf/shelf.ts";
import { type SaveRequest, type ShelfFileWrite, type ShelfWrite, writeShelfFile } from "../shelf/writes.ts";
import { DEFAULT_LINT_SETTINGS } from "../source/lint-settings.ts";
import { type WriteKind, warningFor } from "./warnings.ts";

/** A write, with lint's findings as advice. */
export interface CheckedWrite {
  readonly written: ShelfWrite;
  /** Set where the write made the skill unloadable, or cut much of the file. */
  readonly warning?: Message | undefined;
  readonly diagnostics: Diagnostic[];
  /** Whether the findings are about the saved file alone, because the skill has very many. */
  readonly isPartial: boolean;
}

/** These follow a path, so in a part of a skill they would miss files that are there. */
const FINDS_OTHER_FILES: readonly RuleId[] = [
  "command-target",
  "python-import-outside",
  "ref-case",
  "ref-missing",
  "ref-relative",
  "script-import",
  "script-require",
];

export function saveFile(shelf: Shelf, request: SaveRequest): CheckedWrite {
  return check(request.path, writeShelfFile(shelf, request), "whole file");
}

export function editFile(shelf: Shelf, request: EditRequest): CheckedWrite {
  return check(request.path, editShelfFile(shelf, request), "passage");
}

/** The findings name the links that still lead to the old path. */
export function moveAndCheck(shelf: Shelf, request: MoveRequest): CheckedWrite {
  const { written, saved } = moveOnShelf(shelf, request);
  return { written, diagnostics: advise(written.id, saved), isPartial: false };
}

/** An edit gets the findings of its file alone, so that its cost does not grow with the skill. */
function check(path: string, write: ShelfFileWrite, kind: WriteKind): CheckedWrite {
  const { written, saved, before } = write;
  const isPartial = saved.isPartial ?? false;
  const findingsOf = (content: ShelfContent): Diagnostic[] => {
    if (kind === "whole file" && !isPartial) return advise(written.id, content);
    const skipped = isPartial ? [...READS_OTHER_FILES, ...FINDS_OTHER_FILES] : READS_OTHER_FILES;
    const found = advise(written.id, { ...content, files: withOthersUnread(content.files, path) });
    return found.filter(({ file, rule }) => file === path && !skipped.includes(rule));
  };
  const diagnostics = findingsOf(saved);
  const findings = { after: diagnostics, before: () => (before ? findingsOf(before) : []) };
  return { written, diagnostics, isPartial, warning: warningFor(path, write, findings, kind) };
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
