// What the registry, a Skill and the tools do to a shelf, by the names that a model uses.
import { dirname } from "node:path";
import { resolveRealPath } from "../../core/disk.ts";
import { SkillzError, toSkillzError } from "../../core/errors.ts";
import { type Files, fileOf } from "../../core/files.ts";
import { saveCopy } from "../../place/swap.ts";
import { manifestOf } from "../../shelf/entry.ts";
import type { FolderShelf } from "../../shelf/folder.ts";
import { type Shelf, type ShelvedSkill, type SkillContent, withFile } from "../../shelf/shelf.ts";
import { deleteFromShelf, updateIfCurrent, writeShelfFile } from "../../shelf/writes.ts";
import { type Rewrite, rewritten } from "../../skill/edit.ts";
import { type Manifest, parseManifest } from "../../skill/manifest.ts";
import { nameHint } from "../../skill/name.ts";
import { isStructured, SECTIONS_FOLDER, withComposedBody } from "../../skill/sections.ts";
import { assertLength, type Configuration } from "./configuration.ts";
import { findSkill, findToRead, idFor, nameOf, normalName, notFound } from "./names.ts";
import { pathOf } from "./resources.ts";

export interface Library {
  /** A folder, a store or memory. */
  readonly shelf: Shelf & Partial<Pick<FolderShelf, "rename" | "folderOf"> & { together(work: () => void): void }>;
  /** Empty where the skills are not in a folder. */
  readonly root: string;
  readonly config: Configuration;
  /** Called after each write. */
  changed(): void;
}

export interface SkillUpdates {
  readonly new_name?: string | undefined;
  readonly description?: string | undefined;
  readonly body?: string | undefined;
}

/** A stored skill may have no SKILL.md yet. */
export const entryOf = (files: Files): Manifest => manifestOf(files) ?? parseManifest(new Uint8Array());

/** With the sections as they are now, also where they were edited by hand. */
export function bodyOf(files: Files): string {
  return entryOf(withComposedBody(files, entryOf(files)))
    .body.replaceAll("\r\n", "\n")
    .trim();
}

export function openSkill({ shelf }: Library, name: string, purpose: "read" | "write"): ShelvedSkill {
  shelf.refresh?.();
  const skill = (purpose === "read" ? findToRead : findSkill)(shelf, name);
  if (!skill) throw notFound(shelf, name);
  return skill;
}

/** With no body, it is a structured skill. */
export function newEntry(name: string, description: string, body: string): Manifest {
  const metadata = body.trim() ? "" : "metadata:\n  body-format: structured\n";
  const blank = parseManifest(Buffer.from(`---\nname:\ndescription:\n${metadata}---\n`));
  return rewritten(blank, { name, description, body: body.trim() && body });
}

/** Gives the skill's name, as each function that may change it does. */
export function createSkill(library: Library, given: string, description: string, entry: Manifest): string {
  const { shelf, config } = library;
  shelf.refresh?.();
  const name = freeName(library, given);
  if (!description.trim()) {
    throw new SkillzError("invalid_input", {
      en: `"${name}" is a new skill, so it needs a description.`,
      zh: `“${name}”是新技能，需要提供 description。`,
    });
  }
  assertLength(config, "skillDescription", description);
  if (!isStructured(entry)) assertLength(config, "skillBody", entry.body.trim());
  const content = rewritten(entry, { name, description }).text;
  writeShelfFile(shelf, { id: idFor(shelf, name), path: entry.file, content, name, description, base_revision: 0 });
  library.changed();
  return name;
}

function freeName({ shelf, config }: Library, given: string, ownId?: string): string {
  const name = normalName(given);
  if (!/[a-z0-9]/.test(name)) {
    const shown = given.slice(0, 100);
    const wording = {
      en: `"${shown}" has no Latin letter or digit to name a skill by.`,
      zh: `“${shown}”不含拉丁字母或数字，不能用作技能名。`,
    };
    throw new SkillzError("invalid_id", wording, { hint: nameHint(given) });
  }
  assertLength(config, "skillName", name);
  const holder = findSkill(shelf, name) ?? shelf.open(idFor(shelf, name));
  if (!holder || holder.id === ownId) return name;
  throw new SkillzError("exists", {
    en: `A skill named "${nameOf(holder)}" already exists. Choose another name, or use exactly that one to change it.`,
    zh: `已存在名为“${nameOf(holder)}”的技能。请换一个名称；若要修改它，请使用完全相同的名称。`,
  });
}

/** A field that is empty counts as left out, which is how many models leave one out. */
export function updateSkill(library: Library, given: string, updates: SkillUpdates): string {
  const { shelf, config } = library;
  const skill = openSkill(library, given, "write");
  const [newName, description, body] = [updates.new_name, updates.description, updates.body].map((text) =>
    text?.trim() ? text : undefined,
  );
  if (!newName && !description && !body) throw new SkillzError("invalid_input", NOTHING_TO_UPDATE);
  if (description) assertLength(config, "skillDescription", description);
  if (body && isStructured(entryOf(skill.files))) throw new SkillzError("invalid_input", BODY_IS_COMPOSED);
  if (body) assertLength(config, "skillBody", body);
  const name = newName && newName !== nameOf(skill) ? freeName(library, newName, skill.id) : undefined;
  const newId = name ? idFor(shelf, name) : skill.id;
  const edit = (old: SkillContent | undefined): SkillContent => {
    if (!old) throw notFound(shelf, given);
    return edited(old, { name, description, body });
  };
  if (newId === skill.id) shelf.update(skill.id, edit);
  else (shelf.rename ?? moveBetweenIds(shelf))(skill.id, newId, edit);
  library.changed();
  return name ?? nameOf(skill);
}

function edited(old: SkillContent, changes: Rewrite): SkillContent {
  const { file, bytes } = rewritten(entryOf(old.files), changes);
  return {
    name: changes.name ?? old.name,
    description: changes.description?.trim() ?? old.description,
    files: withFile(old.files, file, fileOf(bytes, old.files.get(file)?.executable)),
  };
}

/** The new skill comes first, so that a failure loses nothing. In a store, the past stays under the old id. */
function moveBetweenIds(shelf: Library["shelf"]): NonNullable<Library["shelf"]["rename"]> {
  const together = shelf.together ?? ((work: () => void) => work());
  return (id, newId, edit) =>
    together(() => {
      const old = shelf.open(id);
      if (!old) throw notFound(shelf, id);
      updateIfCurrent(shelf, { id: newId, base_revision: 0, message: `Renamed from ${id}` }, () => edit(old));
      deleteFromShelf(shelf, { id, message: `Renamed to ${newId}` });
    });
}

/** Gives the place of the copy, where it made one. */
export function deleteSkill(library: Library, name: string): string | undefined {
  const { id } = openSkill(library, name, "write");
  const copy = copyOfFolder(library, id);
  deleteFromShelf(library.shelf, { id });
  library.changed();
  return copy;
}

/** A folder has no history, and holds what a model never sees, such as .git. One that lies elsewhere loses only its link. */
function copyOfFolder({ shelf, root, config }: Library, id: string): string | undefined {
  const linked = shelf.folderOf?.(id);
  const folder = linked && resolveRealPath(linked);
  if (!folder || dirname(folder) !== resolveRealPath(root)) return undefined;
  try {
    return saveCopy(folder, config.backupDir);
  } catch (error) {
    const { code, wording } = toSkillzError(error);
    const refusal = {
      en: `"${id}" was not deleted, because no copy of it could be kept. ${wording.en}`,
      zh: `无法保存“${id}”的副本，因此未删除。${wording.zh}`,
    };
    const hint = {
      en: "Set backupDir or XDG_DATA_HOME to a folder that can be written, or delete it by hand.",
      zh: "请把 backupDir 或 XDG_DATA_HOME 设为可写的文件夹，或手动删除。",
    };
    throw new SkillzError(code, refusal, { hint, cause: error });
  }
}

export function setResource(library: Library, skillName: string, type: string, name: string, content: string): void {
  const { id, path, shelf } = resourceToWrite(library, skillName, type, name);
  assertLength(library.config, "resourceName", name);
  assertLength(library.config, "resourceContent", content);
  writeShelfFile(shelf, { id, path, content });
  library.changed();
}

/** Says whether there was such a resource. */
export function deleteResource(library: Library, skillName: string, type: string, name: string): boolean {
  const { id, files, path, shelf } = resourceToWrite(library, skillName, type, name);
  if (!files.has(path)) return false;
  deleteFromShelf(shelf, { id, path });
  library.changed();
  return true;
}

export function recomposeBody(library: Library, name: string): void {
  composing(library.shelf).update(openSkill(library, name, "write").id, (old) => old);
  library.changed();
}

function resourceToWrite(library: Library, skillName: string, type: string, name: string) {
  const { id, files } = openSkill(library, skillName, "write");
  const path = pathOf(type, name);
  if (!path.startsWith(SECTIONS_FOLDER)) return { id, files, path, shelf: library.shelf };
  if (!isStructured(entryOf(files))) throw new SkillzError("invalid_input", NO_SECTIONS);
  return { id, files, path, shelf: composing(library.shelf) };
}

/** A section and the body that it gives are one change. */
function composing(shelf: Shelf): Shelf {
  const composed = (old: SkillContent | undefined, next: SkillContent | undefined): SkillContent | undefined =>
    next && {
      ...next,
      files: withComposedBody(next.files, entryOf(next.files), old === next ? undefined : old?.files),
    };
  return { ...shelf, update: (id, edit, message) => shelf.update(id, (old) => composed(old, edit(old)), message) };
}

const NOTHING_TO_UPDATE = {
  en: "The skill exists already. To change it, give at least one of description, body and new_name.",
  zh: "该技能已存在。若要修改，请至少提供 description、body、new_name 之一。",
};
const BODY_IS_COMPOSED = {
  en: "A structured skill's body is made from its sections. Change those with set_skill_resource.",
  zh: "结构化技能的正文由各章节合成，请用 set_skill_resource 修改章节。",
};
const NO_SECTIONS = {
  en: "This is not a structured skill, so it has no sections. Change its body with set_skill, or use references.",
  zh: "这不是结构化技能，因此没有章节。请用 set_skill 修改正文，或改用 references。",
};
