// A shelved skill as the skills extension shows it: the files that would ship, under a skill:// address.
import {
  type Skill as ExtensionSkill,
  SKILL_LIMITS,
  SkillCatalogError,
  skillEntry,
} from "@modelcontextprotocol/server/ext/skills";
import { SkillzError } from "../core/errors.ts";
import type { Files } from "../core/files.ts";
import { verbatim } from "../core/locale.ts";
import { completeSkill } from "../shelf/entry.ts";
import type { Shelf } from "../shelf/shelf.ts";
import { stage } from "../skill/stage.ts";

export interface ServedSkill {
  /** The address must end in the frontmatter's name, so an id that differs from it goes in front. */
  readonly route: readonly string[];
  readonly files: Files;
}

export function openServedSkill(shelf: Shelf, id: string): ServedSkill | undefined {
  const shelved = shelf.open(id);
  if (!shelved) return undefined;
  const { staged } = stage(completeSkill(id, shelved));
  return { route: !staged || staged.name === id ? [id] : [id, staged.name], files: (staged ?? shelved).files };
}

export function skillUri({ route }: ServedSkill, path: string): string {
  return `skill://${[...route, ...path.split("/")].map(encodeURIComponent).join("/")}`;
}

/** The skill that a URI leads into, and the path in it: empty for the skill's own folder. */
export function openUri(shelf: Shelf, uri: string): { skill: ServedSkill; path: string } | undefined {
  const [id, ...rest] = partsOf(uri) ?? [];
  const skill = id === undefined ? undefined : openServedSkill(shelf, id);
  if (!skill?.route.slice(1).every((part, at) => part === rest[at])) return undefined;
  return { skill, path: rest.slice(skill.route.length - 1).join("/") };
}

function partsOf(uri: string): string[] | undefined {
  try {
    const { protocol, host, pathname } = new URL(uri);
    return protocol === "skill:" ? (host + pathname).replace(/\/$/, "").split("/").map(decodeURIComponent) : undefined;
  } catch {
    return undefined;
  }
}

/** Throws where the extension forbids the skill. The SDK reads the frontmatter, as its clients will to verify it. */
export async function toExtensionSkill({ route, files }: ServedSkill): Promise<ExtensionSkill> {
  const bytes = [...files.values()].reduce((sum, { size }) => sum + size, 0);
  if (files.size > SKILL_LIMITS.files || bytes > SKILL_LIMITS.bytes) {
    const [count, size] = [SKILL_LIMITS.files, `${SKILL_LIMITS.bytes / 2 ** 20} MiB`];
    throw new SkillzError("limit_exceeded", {
      en: `It is over the extension's limit of ${count} files or ${size}.`,
      zh: `它超过了该扩展的上限（${count} 个文件或 ${size}）。`,
    });
  }
  try {
    return await skillEntry(
      route.join("/"),
      Object.fromEntries(Array.from(files, ([path, file]) => [path, file.read()])),
    );
  } catch (error) {
    if (!(error instanceof SkillCatalogError)) throw error;
    throw new SkillzError("invalid_skill", verbatim(error.problems.map(({ message }) => message).join("; ")));
  }
}
