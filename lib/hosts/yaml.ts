import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  parseDocument,
  type Scalar,
  stringify,
  type YAMLMap,
} from "yaml";
import { LIMITS } from "../core/limits.ts";
import type { Dialect } from "./dialects.ts";
import { standardLayout } from "./layout.ts";

export type Fields = Readonly<Record<string, unknown>>;

export interface YamlFault {
  readonly kind: "syntax" | "duplicate-key" | "alias" | "tag" | "tab" | "control" | "limit";
  /** Counted from 0 at the first line of the frontmatter. */
  readonly line: number;
  /** The error is at the line's end, where something was left open, not on what the line says. */
  readonly pastLineEnd?: boolean;
}

export type Reading = { readonly data: unknown; readonly fault?: undefined } | { readonly fault: YamlFault };
export type ReadYaml = (source: string, dialect: Dialect) => Reading;

const CONTROL = /[^\t\n\r\x20-\x7E\x85\xA0-\uFFFD]/;
const SURROGATE_ESCAPE = /(?<!\\)\\ud[89a-f]/i;
const DATE =
  /^\d{4}-(?:\d\d-\d\d|\d\d?-\d\d?(?:[Tt]|[ \t]+)\d\d?:\d\d:\d\d(?:\.\d*)?(?:[ \t]*(?:Z|[-+]\d\d?(?::\d\d)?))?)$/;

export function isFields(data: unknown): data is Fields {
  return typeof data === "object" && data !== null && !Array.isArray(data) && !(data instanceof Date);
}

class Refusal extends Error {
  readonly kind: YamlFault["kind"];
  readonly offset: number;

  constructor(kind: YamlFault["kind"], offset: number) {
    super(kind);
    this.kind = kind;
    this.offset = offset;
  }
}

function scalarValue(node: Scalar, source: string, dialect: Dialect): unknown {
  const [start = 0, end = 0] = node.range ?? [];
  const written = source.slice(start, end);
  if (dialect.refusesControls && CONTROL.test(written)) throw new Refusal("control", start);
  if (dialect.refusesSurrogateEscapes && node.type === "QUOTE_DOUBLE" && SURROGATE_ESCAPE.test(written)) {
    throw new Refusal("syntax", start);
  }
  const { value } = node;
  if (dialect.noFinalBreak && node.type?.startsWith("BLOCK") && end === source.length && !source.endsWith("\n")) {
    return String(value).replace(/\n$/, "");
  }
  if (node.type !== "PLAIN" || node.tag || value === null) return value;
  if (typeof value !== "string") return dialect.text?.test(written) ? written : value;
  if (dialect.dates && DATE.test(value)) return new Date(value);
  return dialect.numbers?.test(value) ? Number.parseFloat(value.replaceAll("_", "")) : value;
}

/** Builds the data as the dialect would, and throws a `Refusal` where it would not. */
function construct(document: Document, source: string, dialect: Dialect): unknown {
  const anchors = new Map<string, { readonly value: unknown; readonly aliases: number }>();
  let aliases = 0;

  function mapValue(node: YAMLMap, path: readonly string[]): Fields {
    const fields: Record<string, unknown> = Object.create(null);
    let merged: unknown[] = [];
    for (const pair of node.items) {
      const offset = (pair.key as Scalar | null)?.range?.[0] ?? 0;
      const keyValue = nodeValue(pair.key, [...path, "?"]);
      if (dialect.refusesEmptyKeys && keyValue === null && source[offset] === ":") throw new Refusal("syntax", offset);
      const isCollection = isMap(pair.key) || isSeq(pair.key);
      const key = isCollection
        ? stringify(keyValue, { collectionStyle: "flow", nullStr: "" })
            .replace(/:( }|,)/g, "$1")
            .trim()
        : String(keyValue);
      const value = nodeValue(pair.value, [...path, key]);
      if (dialect.merges && key === "<<") {
        merged = [value].flat();
        if (!merged.every(isFields)) throw new Refusal("syntax", offset);
      } else if (!isCollection && key in fields && (dialect.uniqueKeys?.includes([...path, key].join(".")) ?? true)) {
        throw new Refusal("duplicate-key", offset);
      } else fields[key] = value;
    }
    return merged.length > 0 ? Object.assign(Object.create(null), ...merged.toReversed(), fields) : fields;
  }

  function nodeValue(node: unknown, path: readonly string[]): unknown {
    if (isAlias(node)) {
      const target = anchors.get(node.source);
      if (!target) throw new Refusal("alias", node.range?.[0] ?? 0);
      aliases += 1 + target.aliases;
      if (aliases > LIMITS.frontmatterAliases) throw new Refusal("limit", 0);
      return target.value;
    }
    if (!isScalar(node) && !isMap(node) && !isSeq(node)) return null;
    if (path.length > LIMITS.frontmatterDepth) throw new Refusal("limit", 0);
    const aliasesBefore = aliases;
    let value: unknown;
    if (isScalar(node)) value = scalarValue(node, source, dialect);
    else value = isMap(node) ? mapValue(node, path) : node.items.map((item) => nodeValue(item, [...path, "-"]));
    if (node.anchor) anchors.set(node.anchor, { value, aliases: aliases - aliasesBefore });
    return value;
  }

  return nodeValue(document.contents, []);
}

function faultAt(kind: YamlFault["kind"], source: string, offset: number): Reading {
  const line = source.slice(0, offset).split("\n").length - 1;
  return { fault: { kind, line, pastLineEnd: source[offset] === "\n" } };
}

function readDocument(document: Document, source: string, dialect: Dialect): Reading {
  const [error] = document.errors;
  if (error?.code === "RESOURCE_EXHAUSTION") return faultAt("limit", source, 0);
  if (error) return faultAt(error.code === "TAB_AS_INDENT" ? "tab" : "syntax", source, error.pos[0]);
  const badTag = document.warnings.find(
    ({ code, pos }) => code === "TAG_RESOLVE_FAILED" && dialect.checkedTags?.test(source.slice(...pos)),
  );
  if (badTag) return faultAt("tag", source, badTag.pos[0]);
  try {
    return { data: construct(document, source, dialect) };
  } catch (refusal) {
    if (refusal instanceof Refusal) return faultAt(refusal.kind, source, refusal.offset);
    throw refusal;
  }
}

/** A reader for one skill. Hosts mostly see the same text, which it parses once. */
export function yamlReader(): ReadYaml {
  const documents = new Map<string, Document>();
  return (written, dialect) => {
    const control = dialect.refusesControls === "anywhere" ? written.search(CONTROL) : -1;
    if (control >= 0) return faultAt("control", written, control);
    const broken = dialect.unicodeBreaks ? written.replace(/[\x85\u2028\u2029]/g, "\n") : written;
    const { source, refusedTab } = dialect.looseLayout ? standardLayout(broken, dialect) : { source: broken };
    if (refusedTab !== undefined) return { fault: { kind: "tab", line: refusedTab } };
    const document = documents.get(source) ?? parseDocument(source, { uniqueKeys: false, prettyErrors: false });
    documents.set(source, document);
    return readDocument(document, source, dialect);
  };
}
