import type { Document } from "yaml";
import { parseYamlDocument } from "../skill/yaml-document.ts";
import { CONTROL, construct, type FaultKind, YamlRefusal } from "./construct.ts";
import type { Dialect } from "./dialects.ts";
import { type Layout, standardLayout } from "./layout.ts";

export interface YamlFault {
  readonly kind: FaultKind;
  /** Counted from 0 at the first line of the frontmatter. */
  readonly line: number;
  /** The error is at the line's end, where something was left open, not on what the line says. */
  readonly pastLineEnd?: boolean;
}

export type YamlReading = { readonly data: unknown; readonly fault?: undefined } | { readonly fault: YamlFault };

function faultAt(kind: FaultKind, lines: readonly string[], offset: number): YamlReading {
  let end = -1;
  const line = lines.findIndex((text) => {
    end += text.length + 1;
    return end >= offset;
  });
  return {
    fault: { kind, line: line < 0 ? lines.length - 1 : line, pastLineEnd: end === offset && line < lines.length - 1 },
  };
}

/** Throws a `YamlRefusal` where the dialect's library would fail. */
function dataOf(document: Document, source: string, dialect: Dialect): unknown {
  if (document.errors.some(({ code }) => code === "RESOURCE_EXHAUSTION")) throw new YamlRefusal("limit", 0);
  const error = document.errors.find(({ message }) => !dialect.forgives?.test(message));
  if (error) throw new YamlRefusal(error.code === "TAB_AS_INDENT" ? "tab" : "syntax", error.pos[0]);
  const badTag = document.warnings.find(
    ({ code, pos }) => code === "TAG_RESOLVE_FAILED" && dialect.checkedTags?.test(source.slice(...pos)),
  );
  if (badTag) throw new YamlRefusal("tag", badTag.pos[0]);
  return construct(document, source, dialect);
}

function layoutOf(written: string, dialect: Dialect): Layout {
  // To the old scanner a stray byte order mark at the start of a line is a column of indentation.
  const scanned = dialect.oldScanner ? written.replace(/[\x85\u2028\u2029]/g, "\n").replace(/^\uFEFF/gm, " ") : written;
  return dialect.looseLayout ? standardLayout(scanned, dialect) : { lines: scanned.split("\n") };
}

/** Most hosts parse the same text, and parsing is the costly step, so the latest few documents are kept. */
const documents = new Map<string, Document>();
const MAX_KEPT = 8;

function documentOf(source: string): Document {
  const document = documents.get(source) ?? parseYamlDocument(source);
  if (documents.size === MAX_KEPT) documents.clear();
  documents.set(source, document);
  return document;
}

export function readInDialect(written: string, dialect: Dialect): YamlReading {
  const { refusesControls } = dialect;
  const nul = refusesControls === "nul" ? written.indexOf("\0") : -1;
  const control = refusesControls === "anywhere" ? written.search(CONTROL) : nul;
  if (control >= 0) return faultAt("control", written.split("\n"), control);
  const { lines, refusedTab, openQuote } = layoutOf(written, dialect);
  if (refusedTab !== undefined) return { fault: { kind: "tab", line: refusedTab } };
  if (openQuote !== undefined) return { fault: { kind: "quote", line: openQuote } };
  const source = lines.join("\n");
  try {
    return { data: dataOf(documentOf(source), source, dialect) };
  } catch (refusal) {
    if (refusal instanceof YamlRefusal) return faultAt(refusal.kind, lines, refusal.offset);
    throw refusal;
  }
}
