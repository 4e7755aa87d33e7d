// What the registry, a Skill and the tools do to a shelf, by the names that a model uses.
import { SkillzError } from "../../core/errors.ts";
import { type Files, fileOf } from "../../core/files.ts";
import { manifestOf } from "../../shelf/entry.ts";
import { assertMayWrite } from "../../shelf/paths.ts";
import { type Shelf, type ShelfContent, type ShelvedSkill, withFile } from "../../shelf/shelf.ts";
import { deleteFromShelf, writeShelfFile } from "../../shelf/writes.ts";
import { type Rewrite, rewritten } from "../../skill/edit.ts";
import { entryNameIn, type Manifest, parseManifest } from "../../skill/manifest.ts";
import { nameHint } from "../../skill/name.ts";
import { isStructured, SECTIONS_FOLDER, withComposedBody } from "../../skill/sections.ts";
import { assertLength } from "./configuration.ts";
import type { Library } from "./library.ts";
import { chatName, findSkill, findToRead, normalName, notFound } from "./names.ts";
import { existingResourcePath } from "./resources.ts";

export interface SkillUpdates {
  readonly new_name?: string | undefined;
  readonly description?: string | undefined;
  readonly body?: string | undefined;
}

/** For listings. It is empty where a stored skill has no SKILL.md yet, or one that cannot be read. */
export const entryOrEmpty = (files: Files): Manifest => manifestOf(files) ?? parseManifest(new Uint8Array());

/** Throws where SKILL.md cannot be read, so that a damaged one is neither served nor edited as if it were empty. */
export function readEntry(files: Files): Manifest {
  const path = entryNameIn([...files.keys()]);
  return manifestOf(files) ?? parseManifest((path && files.get(path)?.read()) || new Uint8Array(), path);
}

/** With the sections as they are now, also where they were edited by hand. */
export function composedBody(files: Files, entry: Manifest): string {
  return entryOrEmpty(withComposedBody(files, entry)).body.replaceAll("\r\n", "\n").trim();
}

export function openByName(library: Library, name: string, purpose: "read" | "write"): ShelvedSkill {
  const shelf = library.currentShelf();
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

/** Gives the name that the skill got, which is the given one normalised. */
export function createSkill(library: Library, given: string, description: string, entry: Manifest): string {
  const { config } = library;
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
  writeShelfFile(library.currentShelf(), {
    id: library.idFor(name),
    path: entry.file,
    content,
    name,
    description,
    base_revision: 0,
  });
  library.changed();
  return name;
}

function freeName(library: Library, given: string, ownId?: string): string {
  const shelf = library.currentShelf();
  const name = normalName(given);
  if (!/[a-z0-9]/.test(name)) {
    const shown = given.slice(0, 100);
    const wording = {
      en: `"${shown}" has no Latin letter or digit to name a skill by.`,
      zh: `“${shown}”不含拉丁字母或数字，不能用作技能名。`,
    };
    throw new SkillzError("invalid_id", wording, { hint: nameHint(given) });
  }
  assertLength(library.config, "skillName", name);
  const holder = findSkill(shelf, name) ?? shelf.open(library.idFor(name));
  if (!holder || holder.id === ownId) return name;
  throw new SkillzError("exists", {
    en: `A skill named "${chatName(holder)}" already exists. Choose another name, or use exactly that one to change it.`,
    zh: `已存在名为“${chatName(holder)}”的技能。请换一个名称；若要修改它，请使用完全相同的名称。`,
  });
}

/** A field that is empty counts as left out, which is how many models leave one out. */
export function updateSkill(
  library: Library,
  given: string,
  updates: SkillUpdates,
  metadata?: Rewrite["metadata"],
): string {
  const { config } = library;
  const shelf = library.currentShelf();
  const skill = openByName(library, given, "write");
  const [newName, description, body] = [updates.new_name, updates.description, updates.body].map((text) =>
    text?.trim() ? text : undefined,
  );
  if (!newName && !description && !body && !metadata) throw new SkillzError("invalid_input", NOTHING_TO_UPDATE);
  if (description) assertLength(config, "skillDescription", description);
  if (body && isStructured(rewritten(readEntry(skill.files), { metadata })))
    throw new SkillzError("invalid_input", BODY_IS_COMPOSED);
  if (body) assertLength(config, "skillBody", body);
  const name = newName && newName !== chatName(skill) ? freeName(library, newName, skill.id) : undefined;
  const newId = name ? library.idFor(name) : skill.id;
  const edit = (old: ShelfContent | undefined): ShelfContent => {
    if (!old) throw notFound(shelf, given);
    return edited(old, { name, description, body, metadata });
  };
  if (newId === skill.id) shelf.update(skill.id, edit);
  else library.rename(skill.id, newId, edit);
  library.changed();
  return name ?? chatName(skill);
}

function edited(old: ShelfContent, changes: Rewrite): ShelfContent {
  const { file: path, bytes } = rewritten(readEntry(old.files), changes);
  const file = fileOf(bytes, old.files.get(path)?.executable);
  assertMayWrite(path, file, { existing: old.files });
  return {
    name: changes.name ?? old.name,
    description: changes.description?.trim() ?? old.description,
    files: withFile(old.files, path, file),
  };
}

/** Gives the place of the copy, where it made one. */
export function deleteSkill(library: Library, name: string): string | undefined {
  const { id } = openByName(library, name, "write");
  const copy = library.delete(id);
  library.changed();
  return copy;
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
  withBodyComposed(library.currentShelf()).update(openByName(library, name, "write").id, (old) => old);
  library.changed();
}

function resourceToWrite(library: Library, skillName: string, type: string, name: string) {
  const { id, files } = openByName(library, skillName, "write");
  const path = existingResourcePath(files, type, name);
  if (!path.startsWith(SECTIONS_FOLDER)) return { id, files, path, shelf: library.currentShelf() };
  if (!isStructured(readEntry(files))) throw new SkillzError("invalid_input", NO_SECTIONS);
  return { id, files, path, shelf: withBodyComposed(library.currentShelf()) };
}

/** Wraps a shelf so that a write to a section also rewrites the body, in the same change. */
function withBodyComposed(shelf: Shelf): Shelf {
  const composed = (old: ShelfContent | undefined, next: ShelfContent | undefined): ShelfContent | undefined =>
    next && {
      ...next,
      files: withComposedBody(next.files, readEntry(next.files), old === next ? undefined : old?.files),
    };
  return {
    ...shelf,
    update: (id, edit, message, options) =>
      shelf.update(id, (old) => composed(old, edit(old)), message, { author: options?.author }),
  };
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
