import { isMap, isNode, isScalar } from "yaml";
import type { Range } from "../core/diagnostic.ts";
import { LIMITS } from "../core/limits.ts";
import { readCommonYaml } from "./common-yaml.ts";
import { parseYamlDocument, repeatedKeyIn, yamlErrorsIn } from "./yaml-document.ts";
import { entriesIn } from "./yaml-entries.ts";

/** One top-level entry. Ranges are offsets into the whole file's text. */
export interface Field {
  readonly key: string;
  readonly value: unknown;
  readonly keyRange: Range;
  readonly valueRange: Range;
  /** The entry is not valid YAML, and `value` is its source text, as tolerant hosts read it. */
  readonly recovered?: boolean;
}

export interface YamlError {
  /** A code of the `yaml` library, or NOT_A_MAP, TOO_LARGE, TOO_DEEP, TOO_MANY_ALIASES or BAD_ALIAS. */
  readonly code: string;
  readonly text: string;
  readonly range: Range;
}

export interface Frontmatter {
  /** Where the opening fence starts: 0, unless something stands above it. */
  readonly opensAt: number;
  /** The YAML between the fences. */
  readonly range: Range;
  readonly bodyStart: number;
  /** In source order, repeated keys included. */
  readonly fields: readonly Field[];
  /** Empty where a strict parser accepts the block. */
  readonly errors: readonly YamlError[];
}

/** Never throws. Where the YAML is invalid, the fields hold what can be recovered. */
export function parseFrontmatter(text: string): Frontmatter | "missing" | "unclosed" {
  const opensAt = skipPreamble(text);
  const opening = /---[ \t]*\r?\n/y;
  opening.lastIndex = opensAt;
  if (!opening.test(text)) return "missing";
  const start = opening.lastIndex;
  const closing = /\n---[ \t]*\r?(?:\n|$)/g;
  closing.lastIndex = start - 1;
  const fence = closing.exec(text);
  if (!fence) return "unclosed";
  const range: Range = [start, fence.index + 1];
  const source = text.slice(...range);
  return { opensAt, range, bodyStart: closing.lastIndex, ...readBlock(source, start) };
}

/** Blank lines and HTML comments above the fence break every host, but leave no doubt about what was meant. */
function skipPreamble(text: string): number {
  const filler = /\s+|<!--[\s\S]*?-->/y;
  let offset = 0;
  while (filler.test(text)) offset = filler.lastIndex;
  return offset;
}

type Block = Pick<Frontmatter, "fields" | "errors">;

function readBlock(source: string, offset: number): Block {
  if (Buffer.byteLength(source) > LIMITS.frontmatterBytes) return refused("TOO_LARGE", "", offset);
  const common = readCommonYaml(source, offset);
  if (common) return { fields: common, errors: [] };
  const strict = readYaml(source, offset);
  if (strict.errors.length === 0 || strict.errors[0]?.code.startsWith("TOO_")) return strict;
  return { fields: recoverFields(source, offset), errors: strict.errors };
}

const refused = (code: string, text: string, offset: number): Block => ({
  fields: [],
  errors: [{ code, text, range: [offset, offset] }],
});

/** Reads a block, or one entry of it, as a strict parser does. */
export function readYaml(source: string, offset = 0): Block {
  const shift = ([start, end]: readonly [number, number, ...number[]]): Range => [offset + start, offset + end];
  const document = parseYamlDocument(source);
  if (document.errors.some(({ code }) => code === "RESOURCE_EXHAUSTION")) return refused("TOO_DEEP", "", offset);
  // Only the first document counts. Hosts differ on a second, which their verdicts show.
  const faults = yamlErrorsIn(document).filter(({ code }) => code !== "MULTIPLE_DOCS");
  if (faults.length > 0) {
    return { fields: [], errors: faults.map(({ code, message, pos }) => ({ code, text: message, range: shift(pos) })) };
  }
  const repeated = repeatedKeyIn(document)?.range;
  if (repeated)
    return { fields: [], errors: [{ code: "DUPLICATE_KEY", text: "a key appears twice", range: shift(repeated) }] };
  if (document.contents === null) return { fields: [], errors: [] };
  if (!isMap(document.contents)) return refused("NOT_A_MAP", "", offset);
  try {
    const fields = document.contents.items.map(({ key, value }): Field => {
      const keyRange = shift(key.range);
      return {
        key: String(isScalar(key) ? key.value : key),
        value: isNode(value) ? value.toJS(document, { maxAliasCount: LIMITS.frontmatterAliases }) : null,
        keyRange,
        valueRange: value ? shift(value.range) : [keyRange[1], keyRange[1]],
      };
    });
    const tooDeep = fields.some(({ value }) => isDeeperThan(value, LIMITS.frontmatterDepth - 1));
    return tooDeep ? refused("TOO_DEEP", "", offset) : { fields, errors: [] };
  } catch (error) {
    const said = error instanceof Error ? error.message : "";
    return refused(said.startsWith("Excessive") ? "TOO_MANY_ALIASES" : "BAD_ALIAS", said, offset);
  }
}

function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((child) => isDeeperThan(child, depth - 1));
}

/** Parses each top-level entry alone, so that one broken value costs no other. */
function recoverFields(source: string, offset: number): Field[] {
  const shift = ([start, end]: Range): Range => [offset + start, offset + end];
  return entriesIn(source, [0, source.length]).flatMap(({ key, range, keyRange, valueRange }): Field[] => {
    if (key === "") return [];
    const entry = `${source.slice(...range)}\n`;
    const alone = readCommonYaml(entry, offset + range[0]) ?? readYaml(entry, offset + range[0]).fields;
    if (alone.length > 0) return [...alone];
    const lines = source.slice(...valueRange).split("\n");
    // What follows a name on later lines is some other mistake.
    const folded = (key === "name" ? lines.slice(0, 1) : lines)
      .map((line) => line.trim())
      .filter(Boolean)
      .join(" ");
    const value = folded.replace(/^(["'])(.*)\1$/, "$2");
    return [{ key, value, keyRange: shift(keyRange), valueRange: shift(valueRange), recovered: true }];
  });
}
