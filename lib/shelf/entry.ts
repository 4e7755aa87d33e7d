import { isUtf8 } from "node:buffer";
import { type Files, fileOf } from "../core/files.ts";
import { parseFrontmatter } from "../skill/frontmatter.ts";
import { fieldOf, type Manifest, parseManifest } from "../skill/manifest.ts";
import { toValidName } from "../skill/name.ts";
import { type Skill, skillOf } from "../skill/skill.ts";
import { lineEndOf, scalar } from "../skill/yaml-text.ts";
import { type SkillContent, withFile } from "./shelf.ts";

export function manifestOf(files: Files): Manifest | undefined {
  return skillOf(files, { folderName: "" }).manifest;
}

/**
 * A shelved skill as a host needs it. Where its SKILL.md says nothing of what it is for, the description that the
 * shelf keeps goes into the frontmatter, with the id as the name. Any other file stays as it is.
 */
export function completeSkill(id: string, { description, files }: SkillContent): Skill {
  const skill = skillOf(files, { folderName: id });
  const { manifest } = skill;
  if (!manifest || manifest.description !== undefined || description === "") return skill;
  // An imported registry may hold an id that no host takes as a name.
  const name = toValidName(id) ?? id;
  const bytes = withFields(manifest, manifest.name === undefined ? { name, description } : { description });
  // Frontmatter that is broken, or is one flow mapping, takes no further line: lint reports it as it stands.
  if (!bytes || parseManifest(bytes).frontmatter?.errors.length !== 0) return skill;
  const entry = fileOf(bytes, files.get(manifest.file)?.executable);
  return skillOf(withFile(files, manifest.file, entry), { folderName: id });
}

function withFields(manifest: Manifest, fields: Readonly<Record<string, string>>): Uint8Array | undefined {
  const { text, frontmatter } = manifest;
  const lineEnd = lineEndOf(text);
  const lines = Object.entries(fields).map(([key, value]) => `${key}: ${scalar(value)}${lineEnd}`);
  // A second block above one that was never closed would hide the fault.
  if (!isUtf8(manifest.bytes) || parseFrontmatter(text) === "unclosed") return undefined;
  if (!frontmatter) return Buffer.from(`---${lineEnd}${lines.join("")}---${lineEnd}${text}`);
  const blanks = Object.keys(fields).flatMap((key) => fieldOf(manifest, key) ?? []);
  let kept = text;
  for (const { keyRange, valueRange } of blanks.sort((a, b) => b.keyRange[0] - a.keyRange[0])) {
    kept = kept.slice(0, keyRange[0]) + kept.slice(valueRange[1]);
  }
  const [start] = frontmatter.range;
  return Buffer.from(kept.slice(0, start) + lines.join("") + kept.slice(start));
}
