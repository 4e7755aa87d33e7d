import { SkillzError } from "../core/errors.ts";
import { type Locale, type Message, translate } from "../core/locale.ts";
import { parentsOf, pathProblem } from "../core/paths.ts";
import { isEntryName } from "../skill/manifest.ts";
import { manifestOf } from "./entry.ts";
import { shelfHistory, skillAt } from "./history.ts";
import { type FileVersion, type History, type Shelf, type ShelfContent, type ShelfEdit, withFile } from "./shelf.ts";
import { type ShelfWrite, updateIfCurrent, type WriteRequest } from "./writes.ts";

export interface RevertRequest extends Omit<WriteRequest, "id"> {
  readonly version_id?: number | undefined;
  readonly id?: string | undefined;
  readonly to?: number | undefined;
}

export type Reverted = ShelfWrite & { path?: string };

/** A revert is a change like any other, so it can be reverted too. */
export function revert(shelf: Shelf, { version_id, id, to, ...rest }: RevertRequest, locale: Locale = "en"): Reverted {
  const withMessage = (otherwise: Message): Omit<WriteRequest, "id"> => ({
    ...rest,
    message: rest.message ?? translate(otherwise, locale),
  });
  if (version_id !== undefined && to === undefined) {
    const version = shelfHistory(shelf).version(version_id);
    if (version && (id ?? version.id) === version.id) {
      return revertFile(
        shelf,
        version,
        withMessage({ en: `Revert to version ${version_id}`, zh: `恢复到版本 ${version_id}` }),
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
    const content = skillAt(shelf, id, to);
    const request = withMessage({ en: `Revert to change ${to}`, zh: `恢复到第 ${to} 次变更` });
    return updateIfCurrent(shelf, { ...request, id }, () => content);
  }
  throw new SkillzError("invalid_input", {
    en: 'Give either "version_id", for one file, or "id" and "to", for the whole skill.',
    zh: "恢复单个文件请提供“version_id”；恢复整个技能请提供“id”和“to”。二者只能选其一。",
  });
}

/** SKILL.md takes its name and description back with it. A deleted skill returns with all the files that it had. */
function revertFile(shelf: Shelf, version: FileVersion, request: Omit<WriteRequest, "id">): Reverted {
  const { id, path, file } = version;
  const history = shelfHistory(shelf);
  const edit: ShelfEdit = (old) => {
    const base = old ?? history.at(id, history.latest(id) - 1) ?? fromVersions(history, id);
    const then = isEntryName(path) ? detailsAt(history, version) : {};
    return {
      name: then.name ?? base.name,
      description: then.description ?? base.description,
      files: withFile(base.files, path, file),
    };
  };
  const { revision, changed } = updateIfCurrent(shelf, { ...request, id }, edit, { touched: [path] });
  return { id, path, revision, changed };
}

/** Rebuilds a skill that was deleted in an imported registry, which recorded no changes, from the last version of each path. */
function fromVersions(history: History, id: string): ShelfContent {
  const oldestFirst = history.versions(id).reverse();
  const files = new Map(oldestFirst.flatMap(({ path, file }) => (pathProblem(path) ? [] : [[path, file] as const])));
  for (const folder of [...files.keys()].flatMap(parentsOf)) files.delete(folder);
  const manifest = manifestOf(files);
  return { name: manifest?.name ?? id, description: manifest?.description ?? "", files };
}

type Details = { readonly [Key in keyof Omit<ShelfContent, "files">]?: string | undefined };

function detailsAt(history: History, { id, path, file, replacedBy }: FileVersion): Details {
  return (replacedBy === undefined ? manifestOf(new Map([[path, file]])) : history.at(id, replacedBy - 1)) ?? {};
}
