// How a host turns a SKILL.md into a skill. Each name here stands for code in the file that declares it.
import type { Message } from "../core/locale.ts";
import type { Decoding } from "./decode.ts";
import type { DialectName } from "./dialects.ts";
import type { FallbackName } from "./fallbacks.ts";
import type { FencesName } from "./fences.ts";
import type { FieldType } from "./fields.ts";

export interface LengthLimit {
  readonly max: number;
  readonly unit: "code-points" | "utf-16";
}

export interface NameRule {
  /** What happens to a name that is absent, or not text. */
  readonly absent: "folder" | "drop";
  /** The skill goes by its folder's name, whatever the frontmatter says. */
  readonly alwaysFolder?: true;
  /** Names that the host keeps for itself. */
  readonly reserved?: RegExp;
  /** What happens to a blank one, if not the same. */
  readonly blank?: "keep" | "drop";
  readonly length?: LengthLimit;
  readonly pattern?: { readonly test: RegExp; readonly wording: Message };
  readonly equalsFolder?: true;
  readonly reservedWords?: readonly string[];
  /** The host turns these characters into `-`. */
  readonly hyphenates?: RegExp;
}

export interface DescriptionRule {
  /** `hide` loads the skill but keeps it from the model. The last two take the description from the body. */
  readonly absent: "drop" | "hide" | "first-lines" | "first-line";
  readonly refusesBlank?: true;
  /** A blank one counts as absent. */
  readonly skipsBlank?: true;
  /** A number or a boolean is read as text. */
  readonly takesScalars?: true;
  /** `tags`: all from `<` to the next `>`. `invisible`: control and format characters, which become a space. */
  readonly removes?: "tags" | "invisible";
  /** The host keeps this many UTF-16 units. */
  readonly cutAt?: number;
  readonly length?: LengthLimit;
  readonly refusesTags?: true;
}

/** What a host asks of the parsed frontmatter. */
export interface FieldRules {
  /** A key that is present, given by its path, drops the skill unless it has this type. */
  readonly types: readonly (readonly [path: readonly string[], FieldType])[];
  /** Any other key drops the skill. */
  readonly onlyKeys?: readonly string[];
  readonly name: NameRule;
  readonly description: DescriptionRule;
  /** What the host does to the blanks in the name and the description. */
  readonly blanks?: "trim" | "collapse";
}

/** An upload must also hold exactly one SKILL.md, at most one folder down, and only ASCII paths. */
export interface UploadLimits {
  readonly files: number;
  readonly megabytes: number;
}

/** One host's way from a file to a skill, in the order of its steps. */
export interface LoaderTraits extends FieldRules {
  /** Other names than SKILL.md that the host reads. */
  readonly otherEntries?: RegExp;
  readonly reservedFolder?: RegExp;
  /** A folder whose name could be mistaken for another, or for markup, is dropped. */
  readonly refusesMisleadingFolders?: true;
  readonly maxBytes?: number;
  readonly decoding: Decoding;
  readonly fences: FencesName;
  readonly dialect: DialectName;
  readonly fallback?: FallbackName;
  /** Frontmatter that is absent or does not parse counts as empty. */
  readonly frontmatterOptional?: true;
  /** Makes text of a name or a description of any other type. */
  readonly coerces?: true;
  /** `disable-model-invocation` may be `yes`, `on`, `1` or `"true"`. Otherwise only the boolean hides a skill. */
  readonly takesWordsForTrue?: true;
  /** A skill with `paths` is kept from the model until a file that they match is touched. */
  readonly waitsForPaths?: true;
  /** Keys of `metadata` under which a skill says what it needs of the computer. The first that is present counts. */
  readonly gateKeys?: readonly string[];
  /** A file of the skill whose `policy` may hide it, or keep it for other products. */
  readonly policyFile?: string;
  readonly upload?: UploadLimits;
}
