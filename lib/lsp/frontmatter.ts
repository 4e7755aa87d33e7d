// Completion and hover in the frontmatter of SKILL.md.
import { type CompletionItem, CompletionItemKind, type Hover, type Position, Range } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { LIMITS } from "../core/limits.ts";
import { type Locale, translate } from "../core/locale.ts";
import { KNOWN_KEYS } from "../lint/manifest/fields.ts";
import { hostsOfKey, keyHelp, valuesOfKey } from "./key-help.ts";

const FENCE = /^\uFEFF?---\s*$/;

/**
 * The lines between the fences, and the one at the cursor if it is among them. Half-typed YAML does not parse, so this
 * goes by lines, and a frontmatter that is not closed yet counts too.
 */
function frontmatterAt(document: TextDocument, { line }: Position): { lines: string[]; current: string } | undefined {
  const [first = "", ...rest] = document
    .getText()
    .slice(0, LIMITS.frontmatterBytes)
    .split(/\r\n?|\n/);
  const end = rest.findIndex((text) => FENCE.test(text));
  const lines = end === -1 ? rest : rest.slice(0, end);
  const current = lines[line - 1];
  return FENCE.test(first) && current !== undefined ? { lines, current } : undefined;
}

const keyOf = (line: string): string | undefined => /^([\w-]+)\s*:/.exec(line)?.[1];

export function completeFrontmatter(
  document: TextDocument,
  position: Position,
  folderName: string,
  locale: Locale,
): CompletionItem[] {
  const frontmatter = frontmatterAt(document, position);
  if (!frontmatter) return [];
  const { lines, current } = frontmatter;
  const { line, character } = position;
  const [, key, space, typed = ""] = /^(?:([\w-]+):( *))?([\w-]*)$/.exec(current.slice(0, character)) ?? [];
  const range = Range.create(
    line,
    character - typed.length,
    line,
    character + (/^[\w-]*/.exec(current.slice(character))?.[0].length ?? 0),
  );
  if (key !== undefined) {
    return (key === "name" ? [folderName] : valuesOfKey(key)).map((label) => {
      return { label, kind: CompletionItemKind.Value, textEdit: { range, newText: space ? label : ` ${label}` } };
    });
  }
  if (typed.length !== character) return [];
  const taken = new Set(lines.filter((_, index) => index !== line - 1).map(keyOf));
  return [...KNOWN_KEYS]
    .filter((label) => !taken.has(label))
    .map((label, index) => ({
      label,
      kind: CompletionItemKind.Property,
      detail: translate(hostsOfKey(label), locale),
      documentation: { kind: "markdown", value: keyHelp(label, locale) ?? "" },
      // The keys of the specification come first.
      sortText: String(index).padStart(3, "0"),
      textEdit: { range, newText: keyOf(current) === undefined ? `${label}: ` : label },
    }));
}

export function hoverInFrontmatter(document: TextDocument, position: Position, locale: Locale): Hover | undefined {
  const key = keyOf(frontmatterAt(document, position)?.current ?? "");
  const help = key !== undefined && position.character <= key.length ? keyHelp(key, locale) : undefined;
  if (key === undefined || help === undefined) return undefined;
  return {
    contents: { kind: "markdown", value: help },
    range: Range.create(position.line, 0, position.line, key.length),
  };
}
