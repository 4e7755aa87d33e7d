// Reads Python without a parser. Imports are found by their lines. Only a file with an import that is about to be
// reported is also scanned for its strings and blocks, so a skill with no finding costs little more than reading it.
import type { Range } from "../../core/diagnostic.ts";
import { documentsOf } from "../content/documents.ts";
import { sharedAnalysis } from "../context.ts";
import { type InlineMetadata, parseInlineMetadata } from "./inline-metadata.ts";
import { STANDARD_LIBRARY } from "./standard-library.ts";

export interface PythonImport {
  /** As written: `a.b`, or `.sibling`. */
  readonly module: string;
  /** Its first name, which is empty for a relative import. */
  readonly top: string;
  readonly range: Range;
}

/**
 * - `always`: whenever the file loads.
 * - `called`: whenever its function is called.
 * - `sometimes`: under a condition.
 * - `checked`: in a `try` whose handler ends the script.
 * - `optional`: the script does without it, or it is no code at all.
 */
export type ImportNeed = "always" | "called" | "sometimes" | "checked" | "optional";

const IMPORT = /^[ \t]*(?:from +(\.*[\w.]*) +import\b|import +([\w., \t]+))/;
const MAX_BEFORE_IMPORT = 200;
const MAX_AFTER_IMPORT = 500;
const STRING_OR_COMMENT = /#.*|"""|'''|"(?:[^"\\\n]|\\\r?\n|\\.)*"|'(?:[^'\\\n]|\\\r?\n|\\.)*'/g;

export class PythonFile {
  readonly file: string;
  readonly text: string;
  readonly metadata: InlineMetadata | undefined;
  #imports: PythonImport[] | undefined;
  #code: string | undefined;
  #needs: Map<number, ImportNeed> | undefined;

  constructor(file: string, text: string) {
    this.file = file;
    this.text = text;
    this.metadata = parseInlineMetadata(text, (offset) => this.code[offset] === "#");
  }

  /** The lines that look like an import of something outside the standard library. `needOf` tells the real ones. */
  get imports(): readonly PythonImport[] {
    this.#imports ??= importsIn(this.text);
    return this.#imports;
  }

  /** The text at the same offsets, with the insides of strings and all of a comment but its `#` blanked out. */
  get code(): string {
    this.#code ??= codeOf(this.text);
    return this.#code;
  }

  needOf({ range }: PythonImport): ImportNeed {
    this.#needs ??= needsByLineStart(this.code);
    return this.#needs.get(this.text.lastIndexOf("\n", range[0]) + 1) ?? "optional";
  }
}

function importsIn(text: string): PythonImport[] {
  const imports: PythonImport[] = [];
  const add = (module: string, start: number): void => {
    const [top = ""] = module.split(".");
    if (!STANDARD_LIBRARY.has(top) && !/^__\w+__$/.test(top))
      imports.push({ module, top, range: [start, start + module.length] });
  };
  // A search for the word is several times faster than a pattern that is tried at every line.
  for (let word = text.indexOf("import"); word !== -1; word = text.indexOf("import", word + 1)) {
    const near = text.slice(Math.max(0, word - MAX_BEFORE_IMPORT), word);
    const index = word - near.length + Math.max(near.lastIndexOf("\n"), near.lastIndexOf(";")) + 1;
    const { 0: line, 1: from, 2: list = "" } = IMPORT.exec(text.slice(index, word + MAX_AFTER_IMPORT)) ?? [];
    if (!line) continue;
    word = Math.max(word, index + line.length - 1);
    if (from) add(from, index + line.indexOf(from, line.indexOf("from") + 4));
    for (const { 0: item, 1: module = "", index: at } of list.matchAll(/(?:^|,\s*)([\w.]+)/g))
      add(module, index + line.length - list.length + at + item.length - module.length);
  }
  return imports;
}

function codeOf(text: string): string {
  const pattern = new RegExp(STRING_OR_COMMENT);
  const parts: string[] = [];
  let done = 0;
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    const [token] = found;
    if (token === '"""' || token === "'''") pattern.lastIndex = endOfLongString(text, token, pattern.lastIndex);
    const end = pattern.lastIndex - (token.startsWith("#") ? 0 : 1);
    parts.push(text.slice(done, found.index + 1), " ".repeat(end - found.index - 1));
    done = end;
  }
  return parts.join("") + text.slice(done);
}

function endOfLongString(text: string, quotes: string, from: number): number {
  const pattern = new RegExp(String.raw`\\[^]|${quotes}`, "g");
  pattern.lastIndex = from;
  for (let found = pattern.exec(text); found; found = pattern.exec(text))
    if (found[0] === quotes) return pattern.lastIndex;
  return text.length;
}

/** An indented block. A `try` learns its need only from its handlers, which come after its imports. */
interface Block {
  readonly indent: number;
  readonly parent: Block | undefined;
  need: ImportNeed;
  /** The `try` that this block is, or is a handler or branch of. */
  attempt?: Block | undefined;
  catchesImports?: boolean;
}

const WEAKEST_FIRST: readonly ImportNeed[] = ["optional", "checked", "sometimes", "called", "always"];
const STATEMENT = /^([ \t]*)([A-Za-z_].*)/gm;
const HEADER = /^(?:async +)?(def|class|if|elif|else|for|while|with|try|except|finally|match|case)\b/;
const CATCHES_IMPORTS = /^except *:|\b(?:ImportError|ModuleNotFoundError|(?:Base)?Exception)\b/;
const ENDS_SCRIPT = /^(?:raise|(?:sys\.)?exit)\b/;

function needsByLineStart(code: string): Map<number, ImportNeed> {
  const imports: [start: number, block: Block | undefined][] = [];
  let open: Block | undefined;
  for (const { 1: spaces = "", 2: statement = "", index } of code.matchAll(STATEMENT)) {
    const indent = spaces.length;
    let previous: Block | undefined;
    for (; open && open.indent >= indent; open = open.parent) previous = open;
    if (/^(?:import|from) /.test(statement)) imports.push([index, open]);
    if (open?.catchesImports && open.attempt && ENDS_SCRIPT.test(statement)) open.attempt.need = "checked";
    const keyword = HEADER.exec(statement)?.[1];
    if (!keyword) continue;
    open = { indent, parent: open, need: needInside(keyword, statement) };
    if (keyword === "try") open.attempt = open;
    else if (keyword === "except" || keyword === "else") open.attempt = previous?.attempt;
    if (keyword === "except" && open.attempt && CATCHES_IMPORTS.test(statement)) {
      open.catchesImports = true;
      open.attempt.need = "optional";
    }
  }
  return new Map(imports.map(([start, block]) => [start, weakestNeed(block)]));
}

function needInside(keyword: string, header: string): ImportNeed {
  if (keyword === "def") return "called";
  if (keyword === "except" || /\bTYPE_CHECKING\b|\bsuppress\(|^if False\b/.test(header)) return "optional";
  return ["class", "with", "try", "finally"].includes(keyword) || /^if __name__ *==/.test(header)
    ? "always"
    : "sometimes";
}

function weakestNeed(innermost: Block | undefined): ImportNeed {
  const needs = new Set<ImportNeed>();
  for (let block = innermost; block; block = block.parent) needs.add(block.need);
  return WEAKEST_FIRST.find((need) => needs.has(need)) ?? "always";
}

const PYTHON_SHEBANG = /^#!.{0,80}\b(?:python|uv run)/;

export const pythonFilesOf = sharedAnalysis((context): readonly PythonFile[] =>
  documentsOf(context)
    .filter(({ file, text }) => file.endsWith(".py") || (text.startsWith("#!") && PYTHON_SHEBANG.test(text)))
    .map(({ file, text }) => new PythonFile(file, text)),
);
