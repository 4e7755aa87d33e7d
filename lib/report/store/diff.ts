import { posix } from "node:path";
import { escapeTerminal, quoteShell } from "../../core/escape.ts";
import { gitPatch, gitPatchWithBinary, type PatchSide } from "../../core/patch.ts";
import { changeRecord } from "../../shelf/records.ts";
import type { StoreDiff } from "../../store/diff.ts";
import { paintedPatch } from "../painted-patch.ts";
import { line, type Reporter } from "../reporter.ts";
import { changeHeading } from "./change.ts";

interface DiffReport extends StoreDiff {
  /** The skill's place in the repository. */
  readonly folder: string | undefined;
  /** A range's paths start at the repository's root. One change's start at the skill, as `git apply --directory` expects. */
  readonly isRange: boolean;
  /** A terminal gets colours and escapes. A pipe gets the exact patch, so that git can apply it. */
  readonly isForTerminal: boolean;
}

export const diffReporter: Reporter<DiffReport> = {
  json: ({ id, from, change, folder, details, files }) => ({
    id,
    ...changeRecord(change),
    from,
    folder,
    details,
    files: files.map(({ path, kind, before, after }) => ({ path, kind, patch: gitPatch(before, after) })),
  }),
  *text(report, view) {
    const { paint } = view;
    const { from, change } = report;
    const folder = (report.isRange && report.folder) || ".";
    const to = change.revision;
    const range = { en: `from change ${from} to change ${to}`, zh: `从变更 ${from} 到变更 ${to}` };
    yield line.result(from === to - 1 ? changeHeading(view, change) : paint.bold(view.say(range)));
    for (const { field, from, to } of report.details) {
      if (from !== null) yield line.result(paint.red(`  - ${field}: ${escapeTerminal(JSON.stringify(from))}`));
      if (to !== null) yield line.result(paint.green(`  + ${field}: ${escapeTerminal(JSON.stringify(to))}`));
    }
    const placed = (side: PatchSide | undefined): PatchSide | undefined =>
      side && { ...side, path: posix.join(folder, side.path) };
    for (const { before, after } of report.files) {
      const sides = [placed(before), placed(after)] as const;
      yield report.isForTerminal
        ? line.result(paintedPatch(gitPatch(...sides), paint))
        : line.raw(gitPatchWithBinary(...sides));
    }
  },
  // Below the repository's root, Git would pass over the patch and report success.
  *notices({ from, change, folder, files, isRange, isForTerminal }) {
    if (!folder || isRange || isForTerminal || files.length === 0) return;
    const [command, range] = [`git apply --directory=${quoteShell(folder)}`, `${from}..${change.revision}`];
    yield line.note({
      en: `These paths start at the skill, so apply them with ${command}. The range ${range} needs only git apply.`,
      zh: `这些路径相对于技能文件夹，请用 ${command} 应用。改用范围 ${range} 则只需 git apply。`,
    });
  },
};
