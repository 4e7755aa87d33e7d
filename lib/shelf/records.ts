// The JSON shapes that the tools, the library and `skillz store --json` share.
import type { SkillFile } from "../core/files.ts";
import { isEntryName } from "../skill/manifest.ts";
import { type EncodedContent, encodeContent } from "./encoding.ts";
import type { ShelfMatch } from "./search.ts";
import type { FileVersion, PathChange, ShelfChange, ShelfEntry, ShelvedSkill } from "./shelf.ts";
import { fileOrThrow } from "./shelf.ts";

export interface ListingRecord {
  id: string;
  name: string;
  description: string;
  files: string[];
  updated_at: string;
}

export function listingRecord({ id, name, description, paths, updatedAt }: ShelfEntry): ListingRecord {
  return { id, name, description, files: [...paths], updated_at: updatedAt };
}

export interface SearchRecord {
  id: string;
  title: string;
  summary: string;
  score: number;
}

export function searchRecord({ id, name, description, score }: ShelfMatch): SearchRecord {
  return { id, title: name, summary: description, score: Math.round(score * 1000) / 1000 };
}

export interface FileRecord extends EncodedContent {
  path: string;
  executable?: true;
}

export function fileRecord(
  path: string,
  file: SkillFile,
  encoded: EncodedContent = encodeContent(file.read()),
): FileRecord {
  return { path, ...encoded, ...(file.executable && { executable: true }) };
}

export interface SkillRecord {
  id: string;
  name: string;
  description: string;
  revision: number;
  files: FileRecord[];
}

/** The one file at `path`, or else all of them, SKILL.md first. */
export function chosenFiles(skill: Omit<ShelvedSkill, "updatedAt">, path: string | undefined): [string, SkillFile][] {
  if (path !== undefined) return [[path, fileOrThrow(skill, path)]];
  return [...skill.files].sort(([a], [b]) => Number(isEntryName(b)) - Number(isEntryName(a)));
}

export function skillRecord(skill: Omit<ShelvedSkill, "updatedAt">, path?: string): SkillRecord {
  const { id, name, description, revision } = skill;
  return { id, name, description, revision, files: chosenFiles(skill, path).map((entry) => fileRecord(...entry)) };
}

export interface VersionRecord {
  version_id: number;
  path: string;
  replaced_at: string;
  size: number;
  replaced_by?: number;
}

export function versionRecord({ versionId, path, replacedAt, replacedBy, file }: FileVersion): VersionRecord {
  const change = replacedBy === undefined ? {} : { replaced_by: replacedBy };
  return { version_id: versionId, path, replaced_at: replacedAt, size: file.size, ...change };
}

export interface ChangeRecord {
  revision: number;
  action: ShelfChange["action"];
  created_at: string;
  message?: string;
  author?: string;
  renamed_from?: string;
  renamed_to?: string;
  name?: string;
  description?: string;
  files: PathChange[];
}

export function changeRecord({
  revision,
  action,
  createdAt,
  message,
  author,
  renamedFrom,
  renamedTo,
  name,
  description,
  paths,
}: ShelfChange): ChangeRecord {
  return {
    revision,
    action,
    created_at: createdAt,
    ...(message !== undefined && { message }),
    ...(author !== undefined && { author }),
    ...(renamedFrom !== undefined && { renamed_from: renamedFrom }),
    ...(renamedTo !== undefined && { renamed_to: renamedTo }),
    ...(name !== undefined && { name }),
    ...(description !== undefined && { description }),
    files: [...paths],
  };
}
