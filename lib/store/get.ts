import { fileOf } from "../core/files.ts";
import { skillAt } from "../shelf/history.ts";
import { fileOrThrow, type ShelvedSkill } from "../shelf/shelf.ts";
import { ENTRY_FILE, entryNameIn } from "../skill/manifest.ts";
import type { Store } from "./store.ts";

export interface StoredSkillQuery {
  readonly id: string;
  readonly path: string | undefined;
  /** A change's number. Without one, the skill as it is now. */
  readonly at: number | undefined;
  /** With no path, read every file and not only SKILL.md. */
  readonly withAllFiles: boolean;
}

export interface StoredSkillReading {
  /** Holds only the files that were asked for. */
  readonly skill: Omit<ShelvedSkill, "updatedAt">;
  /** The files that were not read, unless one was asked for by its path. */
  readonly otherPaths: readonly string[];
}

export function readStoredSkill(store: Store, { id, path, at, withAllFiles }: StoredSkillQuery): StoredSkillReading {
  const skill = skillAt(store, id, at);
  const all = [...skill.files.keys()];
  const wanted = path === undefined && withAllFiles ? all : [path ?? entryNameIn(all) ?? ENTRY_FILE];
  const files = new Map(
    wanted.map((each) => {
      const file = fileOrThrow(skill, each);
      return [each, fileOf(file.read(), file.executable)];
    }),
  );
  return { skill: { ...skill, files }, otherPaths: path === undefined ? all.filter((each) => !files.has(each)) : [] };
}
