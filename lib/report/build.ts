import type { BuildResult } from "../build/build-result.ts";
import type { BuildReport } from "../build/build-targets.ts";
import type { WrittenBuild } from "../build/write-build.ts";
import { diagnosticJson } from "../core/diagnostic.ts";
import { errorJson, UsageError } from "../core/errors.ts";
import { joinMessages, type Message, plural } from "../core/locale.ts";
import { summarize } from "./findings.ts";
import { findingLines } from "./folder-findings.ts";
import { leftOutLine } from "./left-out.ts";
import { type Line, line, type Reporter, type View } from "./reporter.ts";
import { skippedJson, skippedLines } from "./skipped.ts";

export const buildReporter: Reporter<BuildReport> = {
  *text({ skills, skipped }, view) {
    for (const skill of skills) yield* skillLines(skill, view);
    if (skills.length > 1 && !view.quiet) {
      yield line.result({
        en: `Built ${countBuilt(skills)} of ${skills.length} skills.`,
        zh: `共 ${skills.length} 个技能，已构建 ${countBuilt(skills)} 个。`,
      });
    }
    yield* skippedLines(skipped);
  },

  *notices({ skills }, view) {
    for (const { written, error } of skills) {
      if (written) yield* writeWarnings(written, view);
      if (error) yield line.error(error);
    }
  },

  json: ({ skills, skipped }, view) => ({
    skills: skills.map(({ path, name, leftOut, shipped, written, diagnostics, uploadRefusal, error }) => ({
      path: view.showPath(path),
      name,
      leftOut,
      files: shipped,
      built: written !== undefined,
      folder: written && view.showPath(written.folder),
      archive: written?.zip && view.showPath(written.zip.path),
      diagnostics: diagnostics.map((diagnostic) => diagnosticJson(diagnostic, view.locale)),
      uploadRefusal: uploadRefusal && view.say(uploadRefusal),
      error: error && errorJson(error, view.locale),
    })),
    skipped: skippedJson(skipped, view),
    summary: { ...summarize(skills), built: countBuilt(skills) },
  }),

  exitCode({ skills }) {
    if (skills.some(({ error }) => error instanceof UsageError)) return 2;
    return countBuilt(skills) === skills.length ? 0 : 1;
  },
};

const countBuilt = (skills: readonly BuildResult[]): number => skills.filter(({ written }) => written).length;

function* skillLines(
  { path, name, diagnostics, shipped, leftOut, written, uploadRefusal }: BuildResult,
  view: View,
): Generator<Line> {
  const { paint, say } = view;
  yield* findingLines(view, path, diagnostics);
  if (!written) yield line.result(notBuiltText(name, view));
  if (!written || view.quiet) return;
  const { zip, folder } = written;
  const count = { en: plural(shipped.length, "file"), zh: `${shipped.length} 个文件` };
  const details = joinMessages([count, ...(zip ? [sizeText(zip.bytes)] : [])], { en: ", ", zh: "，" });
  yield line.result(`${paint.green("✓")} ${name}  ${view.showPath(zip?.path ?? folder)}  ${paint.dim(say(details))}`);
  const notes: Message[] = leftOut.length > 0 ? [leftOutLine(leftOut)] : [];
  if (zip && zip.path !== `${folder}.zip`) {
    const shown = view.homePath(folder);
    notes.push({
      en: `unpacked in ${shown}, since a host would load a copy in dist/ as a second skill`,
      zh: `未压缩的副本在 ${shown}；如果放在 dist/，宿主会把它当作另一个技能加载`,
    });
  }
  if (uploadRefusal) notes.push(uploadRefusalNote(uploadRefusal));
  for (const note of notes) yield line.result(`  ${paint.dim(say(note))}`);
}

export function uploadRefusalNote({ en, zh }: Message): Message {
  return { en: `Claude.ai would refuse this zip: ${en}`, zh: `Claude.ai 会拒绝此压缩包：${zh}` };
}

export function notBuiltText(name: string, { paint, say }: View): string {
  return `${paint.red("✗")} ${name}  ${say({ en: "not built", zh: "未构建" })}`;
}

/** What the user has to know of a write by build, pack or dev. */
export function* writeWarnings(
  { saved, strayCopy }: Pick<WrittenBuild, "saved"> & Partial<Pick<WrittenBuild, "strayCopy">>,
  { showPath }: View,
): Generator<Line> {
  for (const path of saved) {
    yield line.warning({
      en: `Files that skillz did not write were in the way. A copy is kept in ${path}`,
      zh: `输出位置有不是 skillz 写入的文件，副本已保存到 ${path}`,
    });
  }
  if (strayCopy === undefined) return;
  yield line.warning({
    en: `A host may load ${showPath(strayCopy)} as a second skill. It is not as skillz wrote it, so it stays until you remove it.`,
    zh: `宿主可能会把 ${showPath(strayCopy)} 当作另一个技能加载。它与 skillz 写入的内容不同，因此予以保留，请自行删除。`,
  });
}

export function sizeText(bytes: number): string {
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
