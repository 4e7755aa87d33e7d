import { diagnosticJson } from "../core/diagnostic.ts";
import { errorJson } from "../core/errors.ts";
import type { Message } from "../core/locale.ts";
import type { DevNotice, DevUpdate } from "../dev/develop.ts";
import { notBuiltText, writeWarnings } from "./build.ts";
import { findingLines } from "./folder-findings.ts";
import { type Line, line, type Reporter } from "./reporter.ts";
import { skippedLines } from "./skipped.ts";
import { NO_NODE, WATCHING } from "./test.ts";

export const devReporter: Reporter<DevUpdate> = {
  *text({ path, name, diagnostics, hasNewFindings, error, folders, time }, view) {
    const { paint } = view;
    if (hasNewFindings) yield* findingLines(view, path, diagnostics);
    if (error) yield line.error(error);
    const clock = paint.dim(time.toTimeString().slice(0, 8));
    if (folders.length === 0) yield line.result(`${clock} ${notBuiltText(name, view)}`);
    else if (!view.quiet)
      yield line.result(`${clock} ${paint.green("✓")} ${name}  ${folders.map(view.showPath).join(", ")}`);
  },

  notices: writeWarnings,

  json: ({ path, name, folders, error, diagnostics }, { showPath, locale }) => ({
    path: showPath(path),
    name,
    built: folders.length > 0,
    folders: folders.map(showPath),
    error: error && errorJson(error, locale),
    diagnostics: diagnostics.map((diagnostic) => diagnosticJson(diagnostic, locale)),
  }),
};

/** For stderr, in every format. */
export function devNoticeLines(notice: DevNotice): Line[] {
  switch (notice.kind) {
    case "no-node":
      return [line.warning(NO_NODE)];
    case "watching":
      return [...skippedLines(notice.skipped), line.note(WATCHING)];
    case "rebuild-failed":
      return [line.problem(notice.stderr.trimEnd())];
    case "script-ended":
      return [line.note(scriptEnded(notice.code))];
  }
}

const scriptEnded = (code: number): Message => ({
  en: `The script exited with ${code}.`,
  zh: `脚本已退出，退出码为 ${code}。`,
});
