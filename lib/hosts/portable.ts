import type { Manifest } from "../skill/manifest.ts";
import { type Fields, isFields } from "./construct.ts";
import { YAML_1_2 } from "./dialects.ts";
import type { FrontmatterBlock } from "./fences.ts";
import { standardLayout } from "./layout.ts";

/**
 * Every spelling on which a dialect departs from YAML 1.2. Matching too much only costs time. The text is given a
 * line break at each end, as a pattern that starts with a character is several times faster than one with `^`.
 */
const DIALECT_SENSITIVE = [
  /[^\n\x20-\x7E\xA0-\u2027\u202A-\uFEFE\uFF00-\uFFFD]/, // tabs, control characters, Unicode line breaks
  /[-:,[{\n] *[!&?]/, // tags, anchors, explicit keys
  /[-,[{\n] *:|: +:|:[,\]}]/, // a colon with nothing on one side
  /\n[^:\n]*: +["'[{].*: *[#\n]/, // a colon after a value, which the `yaml` package lets pass
  /\\"\n|''\n/, // an escaped quote at a line's end, which it takes for the closing one
  /\n(?:%|\.\.\.)/, // directives
  /---/, // some host takes it for a fence
  /<</,
  /\\u[dD]/,
  /0b[01]/,
  /\d{19}/,
];

function isSensitive(source: string): boolean {
  const lines = `\n${source}\n`;
  if (DIALECT_SENSITIVE.some((pattern) => pattern.test(lines))) return true;
  return /[[{](?<=[-:\n] *.)/.test(lines) && standardLayout(source, YAML_1_2).runsOn === true;
}

const WORD = /^(?!(?:true|false|null)$)[\p{L}_]/iu;

const isWords = (value: unknown): boolean => typeof value === "string" && !/^[-+\d]/.test(value);

/** At every depth. Dialects differ on keys that are numbers, booleans or collections. */
function hasWordKeys(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return true;
  if (Array.isArray(value)) return value.every(hasWordKeys);
  return Object.keys(value).every((key) => WORD.test(key)) && Object.values(value).every(hasWordKeys);
}

/** Frontmatter that skillz has already parsed. */
export interface PortableBlock extends FrontmatterBlock {
  readonly data: Fields;
}

/** The manifest's own reading, if every host finds the same block, and the same name and description in it. */
export function portableReading({
  frontmatter,
  problems,
  bytes,
  text,
  body,
  data,
}: Manifest): PortableBlock | undefined {
  // The first byte rules out a byte order mark.
  if (!frontmatter || problems.length > 0 || bytes[0] !== 0x2d || !/^---\r?\n/.test(text)) return undefined;
  const source = text.slice(frontmatter.range[0], frontmatter.range[1]).replaceAll("\r\n", "\n").slice(0, -1);
  const agreed =
    /^---(?:\r?\n|$)/.test(text.slice(frontmatter.range[1], frontmatter.bodyStart)) &&
    isWords(data.name) &&
    isWords(data.description) &&
    hasWordKeys(data) &&
    (data.metadata === undefined || isFields(data.metadata)) &&
    !isSensitive(source);
  return agreed ? { source, body, closed: true, data } : undefined;
}
