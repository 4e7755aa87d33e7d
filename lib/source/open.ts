import type { Travel } from "../skill/outside.ts";
import { withoutPrivateKeys } from "../skill/private-keys.ts";
import type { Skill } from "../skill/skill.ts";
import { type AuthorChoice, authorChoices, type ShippingPatterns } from "./author-choice.ts";
import { readSkillArchive } from "./read-archive.ts";
import { type KnownEntry, readSkillEntry } from "./read-entry.ts";
import { readSkillFolder } from "./read-folder.ts";

/** What opening needs of a `Target`. A bare folder is `{ kind: "folder", path }`. */
export interface OpenableTarget {
  readonly kind: "folder" | "archive";
  readonly path: string;
  /** Links may lead anywhere in it. */
  readonly workspace?: string | undefined;
  readonly findTravel?: (() => Travel) | undefined;
  readonly config?: { readonly build: ShippingPatterns } | undefined;
}

export interface OpenOptions {
  /**
   * `shipped`, the default: what a build takes. Staging then checks the contents for private keys.
   * `resources`: also tests, sources and project files, but no file that holds a private key.
   * `entry`: SKILL.md alone, for listing thousands of skills.
   * An archive was packed already, so it gives the same files for all three.
   */
  readonly files?: "shipped" | "resources" | "entry" | undefined;
  /** What ships, where the target's configuration cannot say it. */
  readonly override?: ((path: string) => AuthorChoice | undefined) | undefined;
  /** False passes over every link but SKILL.md. */
  readonly followLinks?: boolean | undefined;
  /** Takes only these files or folders, of any size, and lists only the folders on the way to them. */
  readonly only?: readonly string[] | undefined;
  /** With `entry`, this spares a listing and a stat. */
  readonly entry?: KnownEntry | undefined;
}

/** The one way from a folder or an archive to a skill. Never throws: a skill that cannot be read carries the reason. */
export function openTarget(
  target: OpenableTarget,
  { files = "shipped", followLinks, only, entry, override: chosen }: OpenOptions = {},
): Skill {
  const { kind, path, workspace, findTravel, config } = target;
  if (kind === "folder" && files === "entry") return readSkillEntry(path, entry);
  const override = chosen ?? (config && authorChoices(config.build));
  const skill =
    kind === "archive"
      ? readSkillArchive(path, override)
      : readSkillFolder(path, {
          workspace,
          findTravel,
          override,
          followLinks,
          only,
          resources: files === "resources",
        });
  return files === "resources" ? withoutPrivateKeys(skill) : skill;
}
