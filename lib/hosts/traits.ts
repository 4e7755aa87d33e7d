import type { LoaderTraits } from "./loader-traits.ts";

/** `measured`: the named version was run. `documented`: known only from its maker's docs or source, and users' reports. */
export type Basis = "measured" | "documented";

/** The value that a host documents for a frontmatter key. `strings` is a string or a list of them. */
export type KeyType = "string" | "boolean" | "strings" | "map" | { readonly oneOf: readonly string[] };

/** How a host walks one of its skill directories. */
export interface ScanTraits {
  /** Folder levels below the directory at which a skill is still found; 1 means `<directory>/<name>/SKILL.md`. */
  readonly depth: number;
  /** The same in a plugin's folder of skills, where that differs. */
  readonly pluginDepth?: number;
  readonly dotDirectories: boolean;
  /** Whether it follows a skill folder that links out of the directory. */
  readonly linkedFolders: boolean;
  /** Whether it follows a SKILL.md that links out of the directory. */
  readonly linkedEntries: boolean;
  /** It follows no SKILL.md that is a link, even one that stays in the skill. */
  readonly refusesEntryLinks?: true;
  /** Whether it finds a skill inside another skill's folder. */
  readonly nestedSkills: boolean;
  /** Files in the syntax of .gitignore, from the directory down, whose patterns hide a skill from it. */
  readonly ignoreFiles?: readonly string[];
  /** Where, in the user's directory, it unpacks its built-in skills. Those are nobody's installed skills. */
  readonly builtInFolder?: string;
  /** It stops after loading this many from one directory. */
  readonly mostSkills?: number;
}

export interface CatalogBudget {
  /** For the whole list. Hosts that scale it with the context window are given for their default model, or at their fallback. */
  readonly chars: number;
  readonly skills?: number;
  /**
   * What happens past the budget.
   * - `shorten-evenly`: every description is cut by the same measure.
   * - `shorten-to-limit`: every description is cut to `shortenedChars`.
   * - `names-for-later`: skills later in name order are listed by name only.
   * - `names-for-least-used`: the least used skills are listed by name only.
   */
  readonly overflow: "shorten-evenly" | "shorten-to-limit" | "names-for-later" | "names-for-least-used";
  readonly shortenedChars?: number;
}

/** The tool through which the model loads a skill. `takes` says what its one parameter holds. */
export interface Activation {
  readonly tool: string;
  readonly parameter: string;
  readonly takes: "name" | "location";
}

/** What the model is shown. */
export interface CatalogTraits {
  /** `xml` is `<available_skills>` with a `<skill>` for each; `list` is a `- name: description` line for each. */
  readonly format: "xml" | "list";
  readonly escapes: boolean;
  /** With default settings the model sees no descriptions. The limits below apply once they are turned on. */
  readonly namesOnly: boolean;
  readonly location: "path" | "path-from-home" | "scope" | "none";
  /** Each description is cut to this many characters. */
  readonly descriptionChars?: number;
  /** What ends a description that is cut, if not three dots. */
  readonly ellipsis?: string;
  readonly budget?: CatalogBudget;
  readonly activation: Activation;
}

export interface HostFolders {
  readonly title: string;
  /** Relative to the project, highest precedence first. Empty for a host that takes uploads. */
  readonly projectDirectories: readonly string[];
  /** Relative to the home folder, highest precedence first. */
  readonly userDirectories: readonly string[];
  /** For each environment variable, the folder under home that it replaces. `""` is the home folder itself. */
  readonly movedBy?: Readonly<Record<string, string>>;
  /** Once its own folder is moved, the host reads no other of the user's. */
  readonly readsOnlyMoved?: true;
}

export interface HostTraits extends HostFolders {
  /** The version that was measured, or the month of the docs that were read. */
  readonly version: string;
  readonly basis: Basis;
  /** Which of two skills with one name is kept. */
  readonly winningScope: "project" | "user" | "both" | "unknown";
  /** It reads a project's skills only once the user has trusted the folder. */
  readonly needsTrust?: true;
  readonly scan: ScanTraits;
  readonly loader: LoaderTraits;
  /** Frontmatter keys that the host defines beyond the six of the spec. */
  readonly extraKeys: Readonly<Record<string, KeyType>>;
  readonly honoursDisableModelInvocation: boolean;
  /** Absent where nobody has seen the host's prompt. */
  readonly catalog?: CatalogTraits;
}
