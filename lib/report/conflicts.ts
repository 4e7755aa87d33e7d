import { escapeTerminal } from "../core/escape.ts";
import type { Message } from "../core/locale.ts";
import type { MergeConflict } from "../place/three-way.ts";
import { type Line, line, type View } from "./reporter.ts";

const CONFLICTS: Readonly<Record<MergeConflict["kind"], Message>> = {
  lines: { en: "both changed these lines", zh: "双方都改动了这些行" },
  whole: {
    en: "both changed it, and it is binary or too long to merge",
    zh: "双方都改动了它，而它是二进制文件或过长，无法合并",
  },
  "removed-by-me": { en: "removed here, changed there", zh: "此处已删除，另一方有改动" },
  "removed-by-them": { en: "changed here, removed there", zh: "此处有改动，另一方已删除" },
  kind: { en: "a file on one side, a folder or link on the other", zh: "一方是文件，另一方是文件夹或链接" },
  unloadable: { en: "the lines merge, but the result does not load", zh: "各行可以合并，但合并结果无法加载" },
  case: { en: "added on both sides, in different letter case", zh: "双方都新增了它，但文件名大小写不同" },
};

/** `other` names the side that is not in `folder`. */
export function* conflictLines(
  folder: string,
  conflicts: readonly MergeConflict[],
  other: string,
  view: View,
): Generator<Line> {
  const quote = (label: string, text: string): Line[] => [
    line.problem(`  ${label}:`),
    ...(text.match(/[^\n]*\n|[^\n]+/g) ?? []).map((row) => line.problem(`    │ ${escapeTerminal(row.trimEnd())}`)),
  ];
  for (const { path, kind, lines } of conflicts) {
    const [place, cause] = [`${view.homePath(folder)}/${path}`, view.say(CONFLICTS[kind])];
    if (lines.length === 0) yield line.problem(`${place}  ${cause}`);
    for (const { line: start, mine, theirs } of lines) {
      yield line.problem(`${place}:${start}  ${cause}`);
      yield* [...quote(view.say({ en: "yours", zh: "本地" }), mine), ...quote(other, theirs)];
    }
  }
}
