// A path inside a skill's folder, as a person or a model typed it.
import { posix, resolve } from "node:path";
import { resolveRealPath } from "../core/disk.ts";
import { SkillzError } from "../core/errors.ts";
import type { Files } from "../core/files.ts";
import { isWithin, pathProblem, relativePosix } from "../core/paths.ts";

function escapes(typed: string): SkillzError {
  const shown = JSON.stringify(typed);
  return new SkillzError("path_escape", {
    en: `${shown} escapes the skill's folder.`,
    zh: `${shown} 超出了技能文件夹。`,
  });
}

/** `./a//b/` is `a/b`, and the folder itself is `.`. Throws for what is no path inside a skill. */
export function normalizeResourcePath(typed: string): string {
  if (typeof typed !== "string" || typed === "") {
    throw new SkillzError("invalid_input", { en: "The resource's path is empty.", zh: "资源路径为空。" });
  }
  // Every backslash is refused below. A path that climbs out on Windows gets the same error on every system.
  if (/^\.\.(?:\/|$)/.test(posix.normalize(typed.replaceAll("\\", "/")))) throw escapes(typed);
  const plain = posix.normalize(typed).replace(/(?<=.)\/$/, "");
  const problem = plain === "." ? undefined : pathProblem(plain);
  if (!problem) return plain;
  const shown = JSON.stringify(typed);
  throw new SkillzError("invalid_input", {
    en: `The path ${shown} is refused: ${problem.en}.`,
    zh: `路径 ${shown} 被拒绝：${problem.zh}。`,
  });
}

/** Where in the folder the path leads once links are resolved. It need not exist. Throws where it leads outside. */
export function resolveInsideSkill(folder: string, typed: string): string {
  const real = resolveRealPath(resolve(folder, normalizeResourcePath(typed)));
  const realFolder = resolveRealPath(resolve(folder));
  if (!isWithin(realFolder, real)) throw escapes(typed);
  return relativePosix(realFolder, real);
}

/** The error for a path that is none of a skill's files. A file that is withheld is as good as missing. */
export function noSuchResource(name: string, files: Files, typed: string): SkillzError {
  const path = normalizeResourcePath(typed);
  if (path === "." || [...files.keys()].some((file) => file.startsWith(`${path}/`))) {
    return new SkillzError("not_a_file", {
      en: `${typed} of ${name} is not a file.`,
      zh: `${name} 的 ${typed} 不是文件。`,
    });
  }
  return new SkillzError("not_found", { en: `${name} has no resource ${typed}.`, zh: `${name} 没有资源 ${typed}。` });
}

const KINDS = ["scripts", "references", "assets", "examples"] as const;
export type ResourceKind = (typeof KINDS)[number] | "other";

export const resourceKind = (path: string): ResourceKind =>
  KINDS.find((kind) => path.startsWith(`${kind}/`)) ?? "other";
