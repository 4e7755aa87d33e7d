import { type Files, fileOf } from "../core/files.ts";
import { tryRewrite } from "../skill/edit.ts";
import { parseFrontmatter } from "../skill/frontmatter.ts";
import type { Manifest } from "../skill/manifest.ts";
import { toValidName } from "../skill/name.ts";
import { type Skill, skillOf } from "../skill/skill.ts";
import { type ShelfContent, withFile } from "./shelf.ts";

export function manifestOf(files: Files): Manifest | undefined {
  return skillOf(files, { folderName: "" }).manifest;
}

/**
 * A shelved skill as a host needs it. Where its SKILL.md says nothing of what it is for, the description that the
 * shelf keeps goes into the frontmatter, with the id as the name. Any other file stays as it is.
 */
export function completeSkill(id: string, { description, files }: ShelfContent): Skill {
  const skill = skillOf(files, { folderName: id });
  const { manifest } = skill;
  if (!manifest || manifest.description !== undefined || description === "") return skill;
  // An imported registry may hold an id that no host takes as a name.
  const name = toValidName(id) ?? id;
  // Broken frontmatter stays as it is, for lint to report. A new block above an unclosed one would hide that fault.
  if (manifest.frontmatter?.errors.length || parseFrontmatter(manifest.text) === "unclosed") return skill;
  const edited = tryRewrite(manifest, { description, name: manifest.name === undefined ? name : undefined });
  if (!edited) return skill;
  const entry = fileOf(edited.bytes, files.get(manifest.file)?.executable);
  return skillOf(withFile(files, manifest.file, entry), { folderName: id });
}
