import { SkillzError } from "../core/errors.ts";
import { type Locale, type Message, translate } from "../core/locale.ts";
import { parentsOf, pathProblem } from "../core/paths.ts";
import { manifestOf } from "../shelf/entry.ts";
import {
  type Change,
  type History,
  hasPast,
  noSuchSkill,
  type Outcome,
  type Shelf,
  type SkillContent,
  type Version,
  withFile,
} from "../shelf/shelf.ts";
import { isEntryName } from "../skill/manifest.ts";
import { updateFrom, type WriteRequest } from "./writes.ts";

function historyOf({ history }: Shelf): History {
  if (history) return history;
  throw new SkillzError(
    "no_history",
    { en: "These skills are not in a store, so they have no history.", zh: "这些技能不在存储库中，因此没有历史记录。" },
    { hint: { en: "Put them in one with: skillz store save", zh: "可运行 skillz store save 把它们存入存储库" } },
  );
}

/** The history of a skill that exists or once did. */
export function historyFor(shelf: Shelf, id: string): History {
  const history = historyOf(shelf);
  if (!hasPast(history, id)) throw noSuchSkill(shelf, id);
  return history;
}

/** One change by its number, or else the last. */
export function changeOf(shelf: Shelf, id: string, number?: number): Change {
  const history = historyFor(shelf, id);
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

export interface RevertRequest extends Omit<WriteRequest, "id"> {
  readonly version_id?: number | undefined;
  readonly id?: string | undefined;
  readonly to?: number | undefined;
}

export type Reverted = Outcome & { readonly id: string; readonly path?: string };

/** A revert is a change like any other, so it can be reverted too. */
export function revert(shelf: Shelf, { version_id, id, to, ...rest }: RevertRequest, locale: Locale = "en"): Reverted {
  const explained = (otherwise: Message): Omit<WriteRequest, "id"> => ({
    ...rest,
    message: rest.message ?? translate(otherwise, locale),
  });
  if (version_id !== undefined && to === undefined) {
    const version = historyOf(shelf).version(version_id);
    if (version && (id ?? version.id) === version.id) {
      return revertFile(
        shelf,
        version,
        explained({ en: `Revert to version ${version_id}`, zh: `恢复到版本 ${version_id}` }),
      );
    }
    const owner = id === undefined ? { en: "", zh: "" } : { en: ` of "${id}"`, zh: `“${id}”的` };
    throw new SkillzError(
      "not_found",
      { en: `There is no version ${version_id}${owner.en}.`, zh: `找不到${owner.zh}版本 ${version_id}。` },
      { hint: { en: "The skill's history lists its version ids.", zh: "技能的历史记录中列有各个版本的 id。" } },
    );
  }
  if (version_id === undefined && id !== undefined && to !== undefined) {
    const content = contentAt(shelf, id, to);
    const request = explained({ en: `Revert to change ${to}`, zh: `恢复到第 ${to} 次变更` });
    return { id, ...updateFrom(shelf, { ...request, id }, () => content) };
  }
  throw new SkillzError("invalid_input", {
    en: 'Give either "version_id", for one file, or "id" and "to", for the whole skill.',
    zh: "恢复单个文件请提供“version_id”；恢复整个技能请提供“id”和“to”。二者只能选其一。",
  });
}

/** The skill as that change left it. */
export function contentAt(shelf: Shelf, id: string, change: number): SkillContent {
  const content = historyOf(shelf).at(id, changeOf(shelf, id, change).revision);
  if (content) return content;
  throw new SkillzError(
    "invalid_input",
    { en: `Change ${change} deleted "${id}".`, zh: `第 ${change} 次变更删除了“${id}”。` },
    { hint: { en: `It last existed at change ${change - 1}.`, zh: `它最后存在于第 ${change - 1} 次变更。` } },
  );
}

/** SKILL.md takes its name and description back with it. A deleted skill returns with all the files that it had. */
function revertFile(shelf: Shelf, version: Version, request: Omit<WriteRequest, "id">): Reverted {
  const { id, path, file } = version;
  const history = historyOf(shelf);
  const outcome = updateFrom(shelf, { ...request, id }, (old) => {
    const base = old ?? history.at(id, history.latest(id) - 1) ?? fromVersions(history, id);
    const then = isEntryName(path) ? detailsAt(history, version) : {};
    return {
      name: then.name ?? base.name,
      description: then.description ?? base.description,
      files: withFile(base.files, path, file),
    };
  });
  return { id, path, ...outcome };
}

/** Where no change recorded a deletion, the last version of each path is the best account of what the skill was. */
function fromVersions(history: History, id: string): SkillContent {
  const oldestFirst = history.versions(id).reverse();
  const files = new Map(oldestFirst.flatMap(({ path, file }) => (pathProblem(path) ? [] : [[path, file] as const])));
  for (const folder of [...files.keys()].flatMap(parentsOf)) files.delete(folder);
  const manifest = manifestOf(files);
  return { name: manifest?.name ?? id, description: manifest?.description ?? "", files };
}

type Details = { readonly [Key in keyof Omit<SkillContent, "files">]?: string | undefined };

function detailsAt(history: History, { id, path, file, replacedBy }: Version): Details {
  return (replacedBy === undefined ? manifestOf(new Map([[path, file]])) : history.at(id, replacedBy - 1)) ?? {};
}
