import { escapeTerminal } from "../../core/escape.ts";
import { gitPatch } from "../../core/patch.ts";
import { changeRecord } from "../../shelf/records.ts";
import type { ChangeDiff } from "../../store/diff.ts";
import { paintedPatch } from "../painted-patch.ts";
import { line, type Reporter } from "../reporter.ts";
import { changeHeading } from "./change.ts";

interface DiffReport extends ChangeDiff {
  /** A terminal gets colours and escapes. A pipe gets the exact patch, so that git can apply it. */
  readonly isForTerminal: boolean;
}

const patches = ({ files }: ChangeDiff) =>
  files.map(({ path, kind, before, after }) => ({ path, kind, patch: gitPatch(before, after) }));

export const diffReporter: Reporter<DiffReport> = {
  json: (report) => ({
    id: report.id,
    ...changeRecord(report.change),
    details: report.details,
    files: patches(report),
  }),
  *text(report, view) {
    const { paint } = view;
    yield line.result(changeHeading(view, report.change));
    for (const { field, from, to } of report.details) {
      if (from !== null) yield line.result(paint.red(`  - ${field}: ${escapeTerminal(JSON.stringify(from))}`));
      if (to !== null) yield line.result(paint.green(`  + ${field}: ${escapeTerminal(JSON.stringify(to))}`));
    }
    for (const { patch } of patches(report))
      yield report.isForTerminal ? line.result(paintedPatch(patch, paint)) : line.raw(patch);
  },
};
