import type { Message } from "../core/locale.ts";

/** Why a host drops a skill. Stable and never translated. */
export type DropCause =
  | "unreadable"
  | "entry-name"
  | "entry-linked"
  | "folder-hidden"
  | "folder-name"
  | "folder-linked"
  | "folder-unread"
  | "too-deep"
  | "inside-skill"
  | "ignored"
  | "other-product"
  | "path-invalid"
  | "file-too-large"
  | "limit"
  | "encoding"
  | "bom"
  | "frontmatter-missing"
  | "frontmatter-unclosed"
  | "yaml"
  | "duplicate-key"
  | "unknown-key"
  | "type"
  | "name-missing"
  | "name-invalid"
  | "name-too-long"
  | "name-mismatch"
  | "name-reserved"
  | "description-missing"
  | "description-too-long"
  | "description-markup"
  | "too-many-files"
  | "too-many-skills"
  | "skill-too-large"
  | "nested-skill";

export interface Loaded {
  readonly loads: true;
  readonly name: string;
  readonly description: string;
  /** The host has the skill but keeps it out of the model's catalog. */
  readonly hidden?: true;
  /** Why it is hidden, as a clause. */
  readonly hiddenBecause?: Message;
}

export interface Dropped {
  readonly loads: false;
  /** `limit` means that the file is past one of skillz's own limits, so the host's verdict is not known. */
  readonly cause: DropCause;
  /**
   * A clause with no capital and no full stop, or for a skill that could not be read, the sentence that says why. It
   * does not name the host, so hosts can be grouped by it.
   */
  readonly reason: Message;
  /** The English starts with a key or a path, which keeps its letter case at the start of a sentence. */
  readonly startsWithName?: true;
  /** The frontmatter key at fault. */
  readonly key?: string;
  /** The line of the entry file at fault, where the YAML does not parse. */
  readonly line?: number;
}

export type Verdict = Loaded | Dropped;

export function hide(loaded: Loaded, reason: Message): Loaded {
  return loaded.hidden ? loaded : { ...loaded, hidden: true, hiddenBecause: reason };
}

export function drop(cause: DropCause, reason: Message, key?: string): Dropped {
  return key === undefined ? { loads: false, cause, reason } : { loads: false, cause, reason, key };
}
