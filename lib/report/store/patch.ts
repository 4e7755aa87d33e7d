import { isUtf8 } from "node:buffer";
import { structuredPatch } from "diff";
import { modeOf, type SkillFile } from "../../core/files.ts";

/** The search for the shortest diff is quadratic in its length. Past this, a file is shown as replaced whole. */
const MAX_EDITS = 2000;

export function filePatch(path: string, old: SkillFile | undefined, next: SkillFile | undefined): string {
  return `${[`diff --git a/${path} b/${path}`, ...modeLines(old, next), ...contentLines(path, old, next)].join("\n")}\n`;
}

function modeLines(old: SkillFile | undefined, next: SkillFile | undefined): string[] {
  const [from, to] = [old, next].map((file) => file && `100${modeOf(file).toString(8)}`);
  if (!from || !to) return [to ? `new file mode ${to}` : `deleted file mode ${from}`];
  return from === to ? [] : [`old mode ${from}`, `new mode ${to}`];
}

function contentLines(path: string, old: SkillFile | undefined, next: SkillFile | undefined): string[] {
  const [from, to] = [Buffer.from(old?.read() ?? []), Buffer.from(next?.read() ?? [])];
  if (from.equals(to)) return [];
  const [a, b] = [old ? `a/${path}` : "/dev/null", next ? `b/${path}` : "/dev/null"];
  if ([from, to].some((bytes) => !isUtf8(bytes) || bytes.includes(0))) return [`Binary files ${a} and ${b} differ`];
  const [before, after] = [from.toString(), to.toString()];
  const found = structuredPatch(a, b, before, after, "", "", { context: 3, maxEditLength: MAX_EDITS });
  const hunks = found?.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    hunkHeader(oldStart, oldLines, newStart, newLines),
    ...lines,
  ]);
  return [`--- ${a}`, `+++ ${b}`, ...(hunks ?? replacement(before, after))];
}

function hunkHeader(oldStart: number, oldLines: number, newStart: number, newLines: number): string {
  const span = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  return `@@ -${span(oldStart, oldLines)} +${span(newStart, newLines)} @@`;
}

function replacement(before: string, after: string): string[] {
  const side = (sign: string, text: string): string[] =>
    (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) =>
      line.endsWith("\n") ? sign + line.slice(0, -1) : `${sign}${line}\n\\ No newline at end of file`,
    );
  const [removed, added] = [side("-", before), side("+", after)];
  return [hunkHeader(1, removed.length, 1, added.length), ...removed, ...added];
}
