import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { fileOf } from "../../core/files.ts";
import { diskFile } from "../../core/folder.ts";
import { LIMITS } from "../../core/limits.ts";
import { type Skill, skillOf } from "../../skill/skill.ts";
import type { SkillFolder } from "./walk.ts";

/** A skill of its entry file alone, and that file's body. */
export interface Head {
  /** Its manifest may end with the frontmatter. */
  readonly skill: Skill;
  body(): string;
}

/** A catalog needs no other file, so none is listed. */
export function entryOnly(
  { entryName, entryPath, entryStats, route }: SkillFolder,
  file = diskFile(entryPath, entryStats),
): Skill {
  return skillOf(new Map([[entryName, file]]), { folderName: route.at(-1) ?? "" });
}

/** Most bodies are never asked for, and decoding them all would be the largest cost of a scan. */
export function readHead(folder: SkillFolder): Head {
  const bytes = folder.entryStats.size > LIMITS.entryBytes ? undefined : readIfPossible(folder.entryPath);
  if (bytes && isUtf8(bytes)) {
    const end = bytes.indexOf("\n", bytes.indexOf("\n---") + 1) + 1;
    const skill = entryOnly(folder, fileOf(bytes.subarray(0, end)));
    if (skill.manifest?.frontmatter && skill.manifest.body === "")
      return { skill, body: () => bytes.toString("utf8", end) };
  }
  const skill = entryOnly(folder);
  return { skill, body: () => skill.manifest?.body ?? "" };
}

/** A failure comes up again, with its cause, when the file is read in the plain way. */
function readIfPossible(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}
