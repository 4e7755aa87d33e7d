import { SkillzError } from "../core/errors.ts";
import {
  type FileVersion,
  type History,
  hasPast,
  noSuchSkill,
  openOrThrow,
  type Shelf,
  type ShelfChange,
  type ShelvedSkill,
} from "./shelf.ts";

export function shelfHistory({ history }: Shelf): History {
  if (history) return history;
  throw new SkillzError(
    "no_history",
    { en: "These skills are not in a store, so they have no history.", zh: "这些技能不在存储库中，因此没有历史记录。" },
    { hint: { en: "Put them in one with: skillz store save", zh: "可运行 skillz store save 把它们存入存储库" } },
  );
}

/** The history of a skill that exists or once did. */
export function requireHistory(shelf: Shelf, id: string): History {
  const history = shelfHistory(shelf);
  if (!hasPast(history, id)) throw noSuchSkill(shelf, id);
  return history;
}

/** One change by its number, or else the last. */
export function findChange(shelf: Shelf, id: string, number?: number): ShelfChange {
  const history = requireHistory(shelf, id);
  const latest = history.latest(id);
  const wanted = number ?? latest;
  const [change] = history.changes(id, { limit: 1, offset: latest - wanted });
  if (change?.revision === wanted) return change;
  if (latest === 0) {
    throw new SkillzError(
      "not_found",
      {
        en: `"${id}" was deleted before skillz recorded changes.`,
        zh: `“${id}”在 skillz 开始记录变更之前就已被删除。`,
      },
      { hint: { en: "Revert to one of its versions to bring it back.", zh: "恢复它的任一版本即可找回。" } },
    );
  }
  throw new SkillzError(
    "not_found",
    { en: `"${id}" has no change ${wanted}.`, zh: `“${id}”没有第 ${wanted} 次变更。` },
    { hint: { en: `Its history ends at change ${latest}.`, zh: `它的历史记录到第 ${latest} 次变更为止。` } },
  );
}

/** The skill as that change left it or, with no change, as it is now. */
export function skillAt(shelf: Shelf, id: string, change: number | undefined): Omit<ShelvedSkill, "updatedAt"> {
  if (change === undefined) return openOrThrow(shelf, id);
  const content = shelfHistory(shelf).at(id, findChange(shelf, id, change).revision);
  if (content) return { ...content, id, revision: change };
  throw new SkillzError(
    "invalid_input",
    { en: `Change ${change} deleted "${id}".`, zh: `第 ${change} 次变更删除了“${id}”。` },
    { hint: { en: `It last existed at change ${change - 1}.`, zh: `它最后存在于第 ${change - 1} 次变更。` } },
  );
}

export interface SkillHistory {
  readonly id: string;
  readonly path: string | undefined;
  readonly limit: number | undefined;
  readonly changes: readonly ShelfChange[];
  /** All of them, whatever the limit, so that each change can name the versions that it replaced. */
  readonly versions: readonly FileVersion[];
}

export function readSkillHistory(
  shelf: Shelf,
  { id, path, limit }: Pick<SkillHistory, "id" | "path" | "limit">,
): SkillHistory {
  const history = requireHistory(shelf, id);
  return { id, path, limit, changes: history.changes(id, { path, limit }), versions: history.versions(id, { path }) };
}
