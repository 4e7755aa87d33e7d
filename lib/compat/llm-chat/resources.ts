import { isUtf8 } from "node:buffer";
import { SkillzError } from "../../core/errors.ts";
import { assertPath, type Files, type SkillFile, textOf } from "../../core/files.ts";
import { LIMITS } from "../../core/limits.ts";
import { compareText } from "../../core/paths.ts";
import { isEntryName } from "../../skill/manifest.ts";

/** A resource's type is the folder that holds it. `files` is for any other, named by its path in the skill. */
export const SkillResource = {
  Assets: "assets",
  Files: "files",
  References: "references",
  Scripts: "scripts",
  Sections: "sections",
} as const;
export type SkillResource = (typeof SkillResource)[keyof typeof SkillResource];

export const RESOURCE_TYPES: readonly SkillResource[] = Object.values(SkillResource);

export interface Resource {
  readonly resource: SkillResource;
  readonly fileName: string;
  readonly file: SkillFile;
}

/** By type, then by name. */
export function listResourceFiles(files: Files, type?: SkillResource): Resource[] {
  return [...files]
    .filter(([path]) => !isEntryName(path))
    .map(([path, file]): Resource => {
      const folder = RESOURCE_TYPES.find((known) => known !== "files" && path.startsWith(`${known}/`));
      return { resource: folder ?? "files", fileName: folder ? path.slice(folder.length + 1) : path, file };
    })
    .filter(({ resource }) => resource === (type ?? resource))
    .sort((a, b) => compareText(a.resource, b.resource) || compareText(a.fileName, b.fileName));
}

/** `load_skill` lists a resource as type/name, and a model may pass all of that as the name. */
export function existingResourcePath(files: Files, type: string, name: string): string {
  const path = resourcePath(type, name);
  const asListed = name.startsWith(`${type}/`) ? resourcePath(type, name.slice(type.length + 1)) : path;
  return !files.has(path) && files.has(asListed) ? asListed : path;
}

export function resourcePath(type: string, name: string): string {
  assertPath(name);
  if (!RESOURCE_TYPES.some((known) => known === type)) {
    const types = RESOURCE_TYPES.join(", ");
    throw new SkillzError("invalid_input", {
      en: `The type of a resource is one of: ${types}.`,
      zh: `资源类型只能是：${types}。`,
    });
  }
  if (type !== "files") return `${type}/${name}`;
  if (!isEntryName(name)) return name;
  throw new SkillzError("invalid_path", {
    en: `${name} is the skill itself: use load_skill and set_skill.`,
    zh: `${name} 是技能本身，请使用 load_skill 和 set_skill。`,
  });
}

/** Undefined for a file that is no text, or too long for any prompt. */
export function readableText(file: SkillFile): string | undefined {
  if (file.size > LIMITS.entryBytes) return undefined;
  const bytes = file.read();
  return isUtf8(bytes) ? textOf({ ...file, read: () => bytes }) : undefined;
}
