// What became of a skill's folders, worded alike by install, update and uninstall.
import { errorJson } from "../core/errors.ts";
import type { Message } from "../core/locale.ts";
import type { Placement, PlacementAction, PlacementResult } from "../install/install.ts";
import type { MergeConflictError } from "../install/local-edits.ts";
import { type Pin, shortVersion } from "../place/pin.ts";
import { conflictLines } from "./conflicts.ts";
import { type Line, line, type View } from "./reporter.ts";

type Outcome = PlacementAction | "replaced";

const DONE: Readonly<Record<Outcome, Message>> = {
  installed: { en: "installed", zh: "已安装" },
  updated: { en: "updated", zh: "已更新" },
  replaced: { en: "replaced", zh: "已替换" },
  removed: { en: "removed", zh: "已移除" },
  unchanged: { en: "up to date", zh: "已是最新" },
  source: { en: "is the source, left as it is", zh: "即来源本身，保持不变" },
  linked: { en: "is a link to the other copy, left as it is", zh: "是指向另一份副本的链接，保持不变" },
};

const PLANNED: Readonly<Record<Outcome, Message>> = {
  ...DONE,
  installed: { en: "would be installed", zh: "将安装" },
  updated: { en: "would be updated", zh: "将更新" },
  replaced: { en: "would be replaced", zh: "将替换" },
  removed: { en: "would be removed", zh: "将移除" },
};

/** `pin` is the remote skill that the folders hold now. */
export function* placementLines(
  placements: readonly Placement[],
  dryRun: boolean,
  view: View,
  pin?: Pin,
): Generator<Line> {
  for (const { path, action, savedTo, replaces, previous, hasEdits } of placements) {
    const isMoved = action === "updated" && replaces === undefined && previous && pin && previous.digest !== pin.digest;
    const parts = [
      view.homePath(path),
      view.say((dryRun ? PLANNED : DONE)[replaces === undefined ? action : "replaced"]),
      isMoved && `${shortVersion(previous)} → ${shortVersion(pin)}`,
      hasEdits && view.say({ en: "with your edits", zh: "保留了本地改动" }),
    ];
    if (!view.quiet) yield line.result(parts.filter(Boolean).join("  "));
    const copy = savedTo && view.homePath(savedTo);
    if (copy) yield line.problem({ en: `  What was there is saved in ${copy}`, zh: `  原有内容已保存到 ${copy}` });
  }
}

const conflictOf = ({ error }: PlacementResult): MergeConflictError | undefined =>
  error?.code === "merge_conflict" ? (error as MergeConflictError) : undefined;

export function placementsJson(skill: PlacementResult, { showPath, locale }: View): object {
  const { name, placements, error } = skill;
  const conflict = conflictOf(skill);
  return {
    name,
    placements: placements.map(({ path, action, savedTo, replaces, hasEdits }) => {
      return { path: showPath(path), action, savedTo, replaces, edited: hasEdits || undefined };
    }),
    conflicts: conflict?.conflicts.map((found) => ({ folder: showPath(conflict.folder), ...found })),
    error: error && errorJson(error, locale),
  };
}

/** Skills of one source that could not be reached share one error, which is said once. */
export function* failureLines(skills: readonly PlacementResult[], view: View): Generator<Line> {
  const said = new Set<string | undefined>();
  for (const skill of skills) {
    const conflict = conflictOf(skill);
    if (conflict) {
      const { folder, rival, conflicts } = conflict;
      const other = rival === undefined ? view.say({ en: "new version", zh: "新版本" }) : view.homePath(rival);
      yield* conflictLines(folder, conflicts, other, view);
    }
    if (skill.error && !said.has(skill.error.wording.en)) yield line.error(skill.error);
    said.add(skill.error?.wording.en);
  }
}

export const placementExitCode = (skills: readonly PlacementResult[]): number =>
  skills.some(({ error }) => error) ? 1 : 0;
