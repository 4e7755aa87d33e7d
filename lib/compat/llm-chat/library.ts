import type { CurrentShelf } from "../../shelf/current.ts";
import type { ShelfContent } from "../../shelf/shelf.ts";
import type { Configuration } from "./configuration.ts";

/** All that differs between skills in a folder, in a store and in memory. */
export interface SkillStorage {
  readonly currentShelf: CurrentShelf;
  /** Empty where the skills are not in a folder. */
  readonly root: string;
  /** The id that a skill of this name is kept under. */
  idFor(name: string): string;
  folderOf(id: string): string | undefined;
  /** `edit` has to put the new name into the frontmatter. */
  rename(id: string, newId: string, edit: (old: ShelfContent) => ShelfContent): void;
  /** Gives the path of the copy, if one was kept. */
  delete(id: string): string | undefined;
}

/** What the registry, a Skill and the tools work on. */
export interface Library extends SkillStorage {
  readonly config: Configuration;
  /** Called after each write. */
  changed(): void;
}
