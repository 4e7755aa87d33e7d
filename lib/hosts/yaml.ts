import { type Document, parseDocument } from "yaml";
import { readSimpleYaml } from "../skill/frontmatter.ts";
import { CONTROL, construct, type FaultKind, Refusal } from "./construct.ts";
import type { Dialect } from "./dialects.ts";
import { standardLayout } from "./layout.ts";

export interface YamlFault {
  readonly kind: FaultKind;
  /** Counted from 0 at the first line of the frontmatter. */
  readonly line: number;
  /** The error is at the line's end, where something was left open, not on what the line says. */
  readonly pastLineEnd?: boolean;
}

export type Reading = { readonly data: unknown; readonly fault?: undefined } | { readonly fault: YamlFault };
export type ReadYaml = (source: string, dialect: Dialect) => Reading;

function faultAt(kind: FaultKind, source: string, offset: number): Reading {
  const line = source.slice(0, offset).split("\n").length - 1;
  return { fault: { kind, line, pastLineEnd: source[offset] === "\n" } };
}

function readDocument(document: Document, source: string, dialect: Dialect): Reading {
  if (document.errors.some(({ code }) => code === "RESOURCE_EXHAUSTION")) return faultAt("limit", source, 0);
  const error = document.errors.find(({ message }) => !dialect.forgives?.test(message));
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

/** One-line strings and nothing else, on which all dialects agree. */
function readPlain(source: string): Reading | undefined {
  const fields = readSimpleYaml(`${source}\n`);
  return fields && { data: Object.fromEntries(fields.map(({ key, value }) => [key, value])) };
}

/** A reader for one skill. Hosts mostly see the same text, which it parses once. */
export function yamlReader(): ReadYaml {
  const documents = new Map<string, Document>();
  const plain = new Map<string, Reading | undefined>();
  return (written, dialect) => {
    if (!plain.has(written)) plain.set(written, readPlain(written));
    const agreed = plain.get(written);
    if (agreed) return agreed;
    const control = dialect.refusesControls === "anywhere" ? written.search(CONTROL) : -1;
    if (control >= 0) return faultAt("control", written, control);
    // To the old scanner a stray byte order mark at the start of a line is a column of indentation.
    const scanned = dialect.oldScanner
      ? written.replace(/[\x85\u2028\u2029]/g, "\n").replace(/^\uFEFF/gm, " ")
      : written;
    const { source, refusedTab } = dialect.looseLayout ? standardLayout(scanned, dialect) : { source: scanned };
    if (refusedTab !== undefined) return { fault: { kind: "tab", line: refusedTab } };
    // The package's own check for repeated keys is quadratic, and dialects differ on them.
    const document = documents.get(source) ?? parseDocument(source, { uniqueKeys: false, prettyErrors: false });
    documents.set(source, document);
    return readDocument(document, source, dialect);
  };
}
