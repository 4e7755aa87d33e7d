// Merges two sets of changes to one set of files. It reads and writes no folder, and never makes conflict markers.
import { diff3Merge } from "node-diff3";
import { type Files, fileOf, hashFile, MAX_WHOLE_BYTES, type SkillFile } from "../core/files.ts";
import { compareText, foldPath, parentsOf } from "../core/paths.ts";
import { bytesAsText, textAsBytes, withLineEnds } from "./line-endings.ts";

/** Lines that both sides changed. `line` is where they start in the file that would result, with `mine` kept. */
export interface ConflictingLines {
  readonly line: number;
  readonly mine: string;
  readonly theirs: string;
}

export interface MergeConflict {
  readonly path: string;
  /**
   * - `lines`: both changed the same lines, or added the file with different text.
   * - `whole`: both changed a file that is binary or too long to merge.
   * - `removed-by-me`, `removed-by-them`: the other side changed it.
   * - `kind`: one side has a file where the other has a folder.
   * - `case`: each side added a file, and their names differ only in letter case.
   * - `unloadable`: the lines merge, but into a SKILL.md that a host drops. It is for the caller to find.
   */
  readonly kind: "lines" | "whole" | "removed-by-me" | "removed-by-them" | "kind" | "case" | "unloadable";
  readonly lines: readonly ConflictingLines[];
}

export interface MergedFiles {
  /** Of use only where there is no conflict. */
  readonly files: Files;
  readonly conflicts: readonly MergeConflict[];
}

export type MergeSide = "mine" | "theirs";

/**
 * Line ends follow `theirs`: a file that differs from `base` in nothing else counts as unchanged in `mine`. A `winner`
 * decides the lines or files in conflict, and the other side keeps the rest of its changes.
 */
export function mergeThreeWays(base: Files, mine: Files, theirs: Files, winner?: MergeSide): MergedFiles {
  const files = new Map<string, SkillFile>();
  const conflicts: MergeConflict[] = [];
  for (const path of [...new Set([...mine.keys(), ...theirs.keys()])].sort(compareText)) {
    const tried = mergeFile(base.get(path), mine.get(path), theirs.get(path), winner);
    const merged = winner && tried && "kind" in tried ? { mine, theirs }[winner].get(path) : tried;
    if (merged && "kind" in merged) conflicts.push({ path, ...merged });
    else if (merged) files.set(path, merged);
  }
  const lackedBy = (side: Files): string[] => [...files.keys()].filter((path) => !side.has(path));
  const clashes = findClashes(lackedBy(theirs), lackedBy(mine));
  if (winner) for (const clash of clashes) files.delete(winner === "mine" ? clash.theirs : clash.mine);
  else conflicts.push(...new Map(clashes.map(({ path, kind }) => [path, { path, kind, lines: [] }])).values());
  return { files, conflicts };
}

type Clash = Pick<MergeConflict, "path" | "kind"> & Record<MergeSide, string>;

/** The pairs of one path from each side that some disks cannot hold together. */
function findClashes(mine: readonly string[], theirs: readonly string[]): Clash[] {
  const byFolded = (paths: readonly string[]) => new Map(paths.map((path) => [foldPath(path), path]));
  const [myFiles, theirFiles] = [byFolded(mine), byFolded(theirs)];
  const above = (path: string, files: Map<string, string>): string[] =>
    parentsOf(foldPath(path)).flatMap((folder) => files.get(folder) ?? []);
  return [
    ...mine.flatMap((path): Clash[] => {
      const twin = theirFiles.get(foldPath(path));
      return twin === undefined ? [] : [{ path, kind: "case", mine: path, theirs: twin }];
    }),
    ...mine.flatMap((own) =>
      above(own, theirFiles).map((path): Clash => ({ path, kind: "kind", mine: own, theirs: path })),
    ),
    ...theirs.flatMap((own) =>
      above(own, myFiles).map((path): Clash => ({ path, kind: "kind", mine: path, theirs: own })),
    ),
  ];
}

type FileConflict = Omit<MergeConflict, "path">;

function mergeFile(
  base?: SkillFile,
  mine?: SkillFile,
  theirs?: SkillFile,
  winner?: MergeSide,
): SkillFile | FileConflict | undefined {
  if (!mine || !theirs) {
    const remaining = mine ?? theirs;
    if (!base || !remaining) return remaining;
    const isUntouched = hasSameText(base, remaining) && base.executable === remaining.executable;
    return isUntouched ? undefined : { kind: mine ? "removed-by-them" : "removed-by-me", lines: [] };
  }
  const executable = base && mine.executable === base.executable ? theirs.executable : mine.executable;
  if ((base && hasSameText(base, mine)) || hasSameText(mine, theirs)) return { ...theirs, executable };
  const [baseText, myText, theirText] = [base ? readText(base) : "", readText(mine), readText(theirs)];
  if (baseText === undefined || myText === undefined || theirText === undefined)
    return base && hashFile(base) === hashFile(theirs) ? { ...mine, executable } : { kind: "whole", lines: [] };
  const merged = mergeText(baseText, myText, theirText, winner);
  return typeof merged === "string" ? fileOf(textAsBytes(merged), executable) : merged;
}

const readText = (file: SkillFile): string | undefined =>
  file.size > MAX_WHOLE_BYTES ? undefined : bytesAsText(file.read());

/** Whether two files differ in nothing but their line ends. */
export function hasSameText(a: SkillFile, b: SkillFile): boolean {
  if (a.size === b.size && hashFile(a) === hashFile(b)) return true;
  const [first, second] = [readText(a), readText(b)];
  return first !== undefined && second !== undefined && withLineEnds(first, "\n") === withLineEnds(second, "\n");
}

/** The diff's time grows with the pairs of equal lines. This many take about a second. */
const MAX_EQUAL_PAIRS = 2_000_000;

function mergeText(baseText: string, myText: string, theirText: string, winner?: MergeSide): string | FileConflict {
  const end = theirText.includes("\r\n") ? "\r\n" : "\n";
  const linesOf = (text: string): string[] =>
    (text.includes("\r\n") === (end === "\r\n") ? text : withLineEnds(text, end)).match(/[^\n]*\n|[^\n]+/g) ?? [];
  const [base, mine, theirs] = [linesOf(baseText), linesOf(myText), linesOf(theirText)];
  if (base.join("") === theirText) return mine.join("");
  if (Math.max(countEqualPairs(base, mine), countEqualPairs(base, theirs)) > MAX_EQUAL_PAIRS)
    return { kind: "whole", lines: [] };

  const merged: string[][] = [];
  const lines: ConflictingLines[] = [];
  const shown = (part: readonly string[]): string => textAsBytes(part.join("")).toString();
  let line = 1;
  for (const { ok, conflict } of diff3Merge(mine, base, theirs)) {
    if (conflict && winner) merged.push(winner === "mine" ? conflict.a : conflict.b);
    else if (conflict) lines.push({ line, mine: shown(conflict.a), theirs: shown(conflict.b) });
    merged.push(ok ?? []);
    line += (ok ?? conflict?.a ?? []).length;
  }
  return lines.length > 0 ? { kind: "lines", lines } : merged.flat().join("");
}

function countEqualPairs(first: readonly string[], second: readonly string[]): number {
  const counts = new Map<string, number>();
  for (const line of first) counts.set(line, (counts.get(line) ?? 0) + 1);
  return second.reduce((sum, line) => sum + (counts.get(line) ?? 0), 0);
}
