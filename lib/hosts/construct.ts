import { type Document, isAlias, isCollection, isMap, isScalar, type Scalar, type YAMLMap } from "yaml";
import { isRecord } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";
import type { Dialect } from "./dialects.ts";

export type Fields = Readonly<Record<string, unknown>>;
export type FaultKind =
  "syntax" | "quote" | "duplicate-key" | "alias" | "tag" | "tab" | "control" | "number" | "escape" | "limit";

export const CONTROL = /[^\t\n\r\x20-\x7E\x85\xA0-\uFFFD]/;
/** Between quotes JSON's rule holds, which lets more through. */
const QUOTED_CONTROL = /[^\t\n\r\x20-\uFFFF]/;
const SURROGATE_ESCAPE = /(?<!\\)\\ud[89a-f]/i;
const DATE =
  /^\d{4}-(?:\d\d-\d\d|\d\d?-\d\d?(?:[Tt]|[ \t]+)\d\d?:\d\d:\d\d(?:\.\d*)?(?:[ \t]*(?:Z|[-+]\d\d?(?::\d\d)?))?)$/;

export function isFields(data: unknown): data is Fields {
  return isRecord(data) && !(data instanceof Date);
}

/** YAML that the `yaml` package accepts and the host's library does not. */
export class YamlRefusal extends Error {
  readonly kind: FaultKind;
  readonly offset: number;

  constructor(kind: FaultKind, offset: number) {
    super(kind);
    this.kind = kind;
    this.offset = offset;
  }
}

interface NodePosition {
  /** The top-level key whose value this is, or "" for the whole document. */
  readonly topKey: string | undefined;
  readonly depth: number;
  readonly inBrackets: boolean;
}

function oldScannerRefuses(node: Scalar, written: string, after: string, place: NodePosition): boolean {
  return (
    node.type === "PLAIN" && place.inBrackets && written !== "" && (/^[:?]/.test(written) || /^:[,\]}]/.test(after))
  );
}

function plainValue(value: unknown, written: string, dialect: Dialect): unknown {
  if (typeof value !== "string") return value !== null && dialect.text?.test(written) ? written : value;
  if (dialect.dates && DATE.test(value)) return new Date(value);
  if (!dialect.numbers?.test(value)) return value;
  return value.includes("x") ? Number.parseInt(value, 16) : Number.parseFloat(value.replaceAll("_", ""));
}

function scalarValue(node: Scalar, place: NodePosition, source: string, dialect: Dialect): unknown {
  const [start = 0, end = 0] = node.range ?? [];
  const written = source.slice(start, end);
  const control = node.type?.startsWith("QUOTE") ? QUOTED_CONTROL : CONTROL;
  if (dialect.refusesControls === "in-values" && control.test(written)) throw new YamlRefusal("control", start);
  if (dialect.oldScanner) {
    if (node.type === "QUOTE_DOUBLE" && SURROGATE_ESCAPE.test(written)) throw new YamlRefusal("escape", start);
    if (oldScannerRefuses(node, written, source.slice(end, end + 2), place)) throw new YamlRefusal("syntax", start);
    const endsWithoutBreak = node.type?.startsWith("BLOCK") && end === source.length && !source.endsWith("\n");
    if (endsWithoutBreak) return String(node.value).replace(/\n$/, "");
  }
  if (node.type !== "PLAIN" || node.tag) return node.value;
  if (dialect.refusesHugeIntegers && /^-?[1-9]\d{18,37}$/.test(written)) {
    if (BigInt(written) >= 2n ** 64n || BigInt(written) < -(2n ** 63n)) throw new YamlRefusal("number", start);
  }
  // A record may be left empty, but a written `null` is no record.
  if (written !== "" && place.topKey && dialect.records?.has(place.topKey)) return written;
  return plainValue(node.value, written, dialect);
}

/** Empty, or not on one line with its colon although no `?` announces it. */
function isOddKey(source: string, start: number, end: number): boolean {
  if (
    source
      .slice(Math.max(start - 8, 0), start)
      .trimEnd()
      .endsWith("?")
  )
    return false;
  return start === end || source.slice(start, source.indexOf(":", end)).includes("\n");
}

/** `{{name}}` is a map whose key is the map `{ name }`. */
function keyText(key: unknown): string {
  if (Array.isArray(key)) return `[ ${key.map(keyText).join(", ")} ]`;
  return isFields(key) ? `{ ${Object.keys(key).join(", ")} }` : String(key);
}

/**
 * Builds a document's data as the dialect would, and throws a `YamlRefusal` where it would not.
 * @internal The published declarations do without the types of `yaml`.
 */
export function construct(document: Document, source: string, dialect: Dialect): unknown {
  const anchors = new Map<string, { readonly value: unknown; readonly aliases: number }>();
  let aliases = 0;

  function mapValue(node: YAMLMap, topKey: string | undefined, inside: NodePosition): Fields {
    const fields: Record<string, unknown> = Object.create(null);
    const record = topKey === undefined ? undefined : dialect.records?.get(topKey);
    const seen = new Set<unknown>();
    let merged: unknown[] = [];
    for (const pair of node.items) {
      const [offset = 0, end = 0] = (pair.key as Scalar | null)?.range ?? [];
      const keyValue = nodeValue(pair.key, inside);
      const isOdd = dialect.refusesOddKeys && pair.value !== null && isOddKey(source, offset, end);
      if (isOdd || (record && isCollection(pair.key))) throw new YamlRefusal("syntax", offset);
      const key = keyText(keyValue);
      const value = nodeValue(pair.value, inside.depth === 1 ? { ...inside, topKey: key } : inside);
      const isUnique = dialect.records ? record?.includes(key) : !isCollection(pair.key);
      const identity = dialect.textKeys ? key : keyValue;
      if (dialect.merges && key === "<<" && (dialect.merges === true || [value].flat().every(isFields))) {
        merged = [value].flat();
        if (!merged.every(isFields)) throw new YamlRefusal("syntax", offset);
      } else if (!isUnique || !seen.has(identity) || dialect.repeatedKey === "last") fields[key] = value;
      else if (!dialect.repeatedKey) throw new YamlRefusal("duplicate-key", offset);
      seen.add(identity);
    }
    return merged.length > 0 ? Object.assign(Object.create(null), ...[...merged].reverse(), fields) : fields;
  }

  function nodeValue(node: unknown, place: NodePosition): unknown {
    if (isAlias(node)) {
      const target = anchors.get(node.source);
      if (!target) throw new YamlRefusal("alias", node.range?.[0] ?? 0);
      aliases += 1 + target.aliases;
      if (aliases > LIMITS.frontmatterAliases) throw new YamlRefusal("limit", 0);
      return target.value;
    }
    if (!isScalar(node) && !isCollection(node)) return null;
    if (place.depth > LIMITS.frontmatterDepth) throw new YamlRefusal("limit", 0);
    if (dialect.oldScanner && /[^\w-]/.test(node.anchor ?? "")) throw new YamlRefusal("syntax", node.range?.[0] ?? 0);
    const aliasesBefore = aliases;
    let value: unknown;
    if (isScalar(node)) value = scalarValue(node, place, source, dialect);
    else {
      const inside = { topKey: undefined, depth: place.depth + 1, inBrackets: node.flow === true };
      value = isMap(node) ? mapValue(node, place.topKey, inside) : node.items.map((item) => nodeValue(item, inside));
    }
    if (node.anchor) anchors.set(node.anchor, { value, aliases: aliases - aliasesBefore });
    return value;
  }

  return nodeValue(document.contents, { topKey: "", depth: 0, inBrackets: false });
}
