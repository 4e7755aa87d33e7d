import { locator, type Position } from "../core/diagnostic.ts";
import { type Field, type Frontmatter, parseFrontmatter } from "./frontmatter.ts";
import { findProblems, type SyntaxDiagnostic } from "./problems.ts";

export const ENTRY_FILE = "SKILL.md";

export const isEntryName = (name: string): boolean =>
  name.length === ENTRY_FILE.length && name.toLowerCase() === "skill.md";

/** The entry file among a folder's names. The exact spelling wins over another letter case. */
export function entryNameIn(names: readonly string[]): string | undefined {
  return names.includes(ENTRY_FILE) ? ENTRY_FILE : names.find(isEntryName);
}

/** A SKILL.md, read as the most tolerant host would. What a strict one would refuse is in `problems`. */
export interface Manifest {
  /** The entry file's real name. */
  readonly file: string;
  readonly bytes: Uint8Array;
  /** Without a byte order mark. All ranges are offsets into this. */
  readonly text: string;
  readonly frontmatter: Frontmatter | undefined;
  /** The frontmatter as a plain object. Of a repeated key, the last value counts. */
  readonly data: Readonly<Record<string, unknown>>;
  readonly name: string | undefined;
  readonly description: string | undefined;
  readonly body: string;
  readonly bodyStart: number;
  readonly problems: readonly SyntaxDiagnostic[];
  locate(offset: number): Position;
}

const decoder = new TextDecoder();

/** Never throws. */
export function parseManifest(bytes: Uint8Array, file: string = ENTRY_FILE): Manifest {
  const text = decoder.decode(bytes);
  const locate = locator(text);
  const parsed = parseFrontmatter(text);
  const frontmatter = typeof parsed === "string" ? undefined : parsed;
  const bodyStart = frontmatter?.bodyStart ?? 0;
  const problems = findProblems(bytes, text, parsed).map(({ range, ...problem }): SyntaxDiagnostic => {
    return { ...problem, severity: "error", file, range, start: locate(range[0]), end: locate(range[1]) };
  });
  return {
    file,
    bytes,
    text,
    frontmatter,
    data: Object.fromEntries(frontmatter?.fields.map(({ key, value }) => [key, value]) ?? []),
    name: asText(fieldOf({ frontmatter }, "name"), text),
    description: asText(fieldOf({ frontmatter }, "description"), text),
    body: text.slice(bodyStart),
    bodyStart,
    problems,
    locate,
  };
}

export function fieldOf({ frontmatter }: Pick<Manifest, "frontmatter">, key: string): Field | undefined {
  return frontmatter?.fields.filter((field) => field.key === key).pop();
}

/** `name: 007` means the text `007`, whatever YAML makes of it. */
function asText(field: Field | undefined, text: string): string | undefined {
  if (!field || field.value === null) return undefined;
  const written = typeof field.value === "string" ? field.value : text.slice(...field.valueRange);
  return written.trim() || undefined;
}
