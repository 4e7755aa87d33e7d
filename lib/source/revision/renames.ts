// Finds where each of today's skills lay in an earlier revision, whether or not Git has been told of a move.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { readSmallText } from "../../plugins/components.ts";
import { openTarget } from "../open.ts";
import type { Target } from "../targets.ts";
import type { RevisionCopy } from "./copy.ts";

/** The share of lines that two SKILL.md files must have in common, as for a rename in Git. */
const LEAST_LIKENESS = 0.5;

/** A new skill has none, and neither has a copy of one that is still there. */
export function findEarlierFolders(targets: readonly Target[], { skills, pathOf }: RevisionCopy): Map<Target, string> {
  const folders = new Map<Target, string>();
  for (const target of targets) {
    const { realPath, kind } = target;
    if (kind === "archive" ? existsSync(pathOf(realPath)) : skills.has(realPath)) folders.set(target, realPath);
  }
  const taken = new Set(folders.values());
  const gone = [...skills].filter(([folder, entry]) => !taken.has(folder) && !existsSync(join(folder, entry)));
  const arrived = gone.length > 0 ? targets.filter((target) => target.kind === "folder" && !folders.has(target)) : [];
  if (arrived.length === 0) return folders;

  const candidates = gone.map(([folder, entry]) => ({
    folder,
    lines: linesOf(readSmallText(join(pathOf(folder), entry))),
  }));
  // A move keeps the folder's name, which spares comparing each skill with all others.
  const byName = Map.groupBy(candidates, ({ folder }) => basename(folder));
  const pairs = arrived.flatMap((target) => {
    const lines = linesOf(openTarget(target).manifest?.text ?? "");
    const alike = (among: typeof candidates) =>
      among
        .map(({ folder, lines: earlier }) => ({ target, folder, likeness: likenessOf(lines, earlier) }))
        .filter(({ likeness }) => likeness >= LEAST_LIKENESS);
    const moved = alike(byName.get(basename(target.realPath)) ?? []);
    return moved.length > 0 ? moved : alike(candidates);
  });
  for (const { target, folder } of pairs.sort((a, b) => b.likeness - a.likeness)) {
    if (folders.has(target) || taken.has(folder)) continue;
    folders.set(target, folder);
    taken.add(folder);
  }
  return folders;
}

/** Without the lines that every skill has, and the one that a rename changes. */
function linesOf(text: string): Set<string> {
  const lines = text.split("\n").map((line) => line.trim());
  return new Set(lines.filter((line) => line !== "" && line !== "---" && !line.startsWith("name:")));
}

function likenessOf(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return (2 * [...a].filter((line) => b.has(line)).length) / (a.size + b.size);
}
