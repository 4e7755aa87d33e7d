import { SkillzError } from "../core/errors.ts";
import { shorten } from "../core/escape.ts";
import { fileOf } from "../core/files.ts";
import { rewritten } from "../skill/edit.ts";
import { isEntryName } from "../skill/manifest.ts";
import { manifestOf } from "./entry.ts";
import { assertMayWrite } from "./paths.ts";
import {
  type BatchShelf,
  fileOrThrow,
  noSuchSkill,
  openOrThrow,
  type Shelf,
  type ShelfContent,
  type ShelfEdit,
  type ShelvedSkill,
  withFile,
  withoutFile,
} from "./shelf.ts";
import { assertCurrent, type ShelfFileWrite, type ShelfWrite, updateIfCurrent, type WriteRequest } from "./writes.ts";

/** Either `path` and `new_path`, or `new_id`. */
export interface MoveRequest extends WriteRequest {
  readonly path?: string | undefined;
  readonly new_path?: string | undefined;
  readonly new_id?: string | undefined;
}

/** Moves one file within its skill, or gives the skill another id. */
export function moveOnShelf(shelf: Shelf, request: MoveRequest): Omit<ShelfFileWrite, "before"> {
  const { id, path, new_path, new_id } = request;
  // What was written is kept, since reading it back could fail or show a later change.
  let saved!: ShelfContent;
  if (new_id === undefined && path !== undefined && new_path !== undefined) {
    openOrThrow(shelf, id);
    const edit: ShelfEdit = (old) => {
      if (!old) throw noSuchSkill(shelf, id);
      saved = withFileMoved(old, path, new_path);
      return saved;
    };
    return { written: updateIfCurrent(shelf, request, edit, { touched: [path, new_path] }), saved };
  }
  if (new_id !== undefined && path === undefined && new_path === undefined) {
    return { written: renameSkill(shelf, request, new_id, (old) => (saved = withName(old, id, new_id))), saved };
  }
  throw new SkillzError("invalid_input", {
    en: 'Give either "path" and "new_path", to move a file, or "new_id", to rename the skill.',
    zh: "移动文件请提供“path”和“new_path”；重命名技能请提供“new_id”。二者只能选其一。",
  });
}

function withFileMoved(old: ShelvedSkill, from: string, to: string): ShelfContent {
  const [file, others] = [fileOrThrow(old, from), withoutFile(old.files, from)];
  if (isEntryName(from) && !isEntryName(to)) throw new SkillzError("invalid_path", ENTRY_STAYS);
  if (others.has(to)) throw taken(to);
  if (to !== from) assertMayWrite(to, file, { existing: others });
  return { ...old, files: withFile(others, to, file) };
}

/** `edit` has to put the new name into the frontmatter. The earlier history stays under the old id. */
export function renameSkill(
  shelf: Shelf & Partial<Pick<BatchShelf, "together">>,
  request: WriteRequest,
  newId: string,
  edit: (old: ShelfContent) => ShelfContent,
): ShelfWrite {
  const { id, author, message } = request;
  openOrThrow(shelf, id);
  if (newId === id) return updateIfCurrent(shelf, request, (old) => old && edit(old));
  function rename(): ShelfWrite {
    const old = openOrThrow(shelf, id);
    assertCurrent(shelf, request, old);
    if (shelf.open(newId)) throw taken(newId);
    // The new skill is written first, so that a failure loses nothing on a shelf with no transactions.
    const result = shelf.update(newId, () => edit(old), message, { author, renamedFrom: id });
    shelf.update(id, () => undefined, undefined, { author });
    return { id: newId, ...result };
  }
  return shelf.together ? shelf.together(rename) : rename();
}

/** A title such as "Daily Bread" in listings stays, and so does a SKILL.md that states no name. */
function withName({ name, description, files }: ShelfContent, id: string, newId: string): ShelfContent {
  const manifest = manifestOf(files);
  const listed = name === id || name === manifest?.name ? newId : name;
  if (manifest?.name === undefined) return { name: listed, description, files };
  const entry = fileOf(rewritten(manifest, { name: newId }).bytes, files.get(manifest.file)?.executable);
  return { name: listed, description, files: withFile(files, manifest.file, entry) };
}

const ENTRY_STAYS = {
  en: "SKILL.md cannot be moved: without it, no agent loads the skill.",
  zh: "不能移动 SKILL.md：没有它，任何智能体都无法加载该技能。",
};

function taken(name: string): SkillzError {
  const shown = shorten(name, 200);
  return new SkillzError(
    "exists",
    { en: `"${shown}" exists already. Nothing was written.`, zh: `“${shown}”已存在。未写入任何内容。` },
    { hint: { en: "Choose another name, or delete that one first.", zh: "请换一个名称，或先删除它。" } },
  );
}
