// Findings and their fixes, in the shapes of the Language Server Protocol.
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import * as lsp from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { diagnosticMessage, type Position, type Range } from "../core/diagnostic.ts";
import { joinSentences, type Locale, translate } from "../core/locale.ts";
import type { EditorFinding } from "./findings.ts";

const SEVERITIES = {
  error: lsp.DiagnosticSeverity.Error,
  warn: lsp.DiagnosticSeverity.Warning,
  info: lsp.DiagnosticSeverity.Information,
} as const;

/** The protocol clips a position to its line's end. */
const LINE_END = 2 ** 31 - 1;

const positionOf = ({ line, column }: Position): lsp.Position => ({ line: line - 1, character: column - 1 });

/** A finding with no end runs to the end of its line, and one with no place marks the first line. */
export function rangeOf({ range, start: from, end }: EditorFinding, document: TextDocument | undefined): lsp.Range {
  if (range && document) return protocolRange(document, range);
  const start = positionOf(from ?? { line: 1, column: 1 });
  const lineEnd = { line: start.line, character: LINE_END };
  return { start, end: end ? positionOf(end) : (document?.positionAt(document.offsetAt(lineEnd)) ?? lineEnd) };
}

export function protocolDiagnostic(finding: EditorFinding, locale: Locale, document?: TextDocument): lsp.Diagnostic {
  return {
    range: rangeOf(finding, document),
    severity: SEVERITIES[finding.severity],
    source: "skillz",
    code: finding.rule,
    message: translate(joinSentences(diagnosticMessage(finding), finding.hint), locale),
  };
}

/** Our offsets do not count a byte order mark, which a few editors send. */
function protocolRange(document: TextDocument, [start, end]: Range): lsp.Range {
  const mark = document.getText().startsWith("\uFEFF") ? 1 : 0;
  return { start: document.positionAt(start + mark), end: document.positionAt(end + mark) };
}

export interface FixSupport {
  readonly locale: Locale;
  readonly canRename: boolean;
}

/** Undefined where the finding has no fix, or one that an editor cannot make, as of the file's encoding. */
export function quickFix(
  finding: EditorFinding,
  document: TextDocument,
  { locale, canRename }: FixSupport,
): lsp.CodeAction | undefined {
  const { fix, rule, hint, path } = finding;
  if (!fix || fix.recodeFrom || (fix.renameTo !== undefined && !canRename)) return undefined;
  const { uri } = document;
  const edits = fix.edits.map(({ range, text }) => lsp.TextEdit.replace(protocolRange(document, range), text));
  const renamed = fix.renameTo && pathToFileURL(join(dirname(path), fix.renameTo.replace(/.*\//, ""))).href;
  const edit = renamed
    ? {
        documentChanges: [
          lsp.TextDocumentEdit.create({ uri, version: null }, edits),
          lsp.RenameFile.create(uri, renamed),
        ],
      }
    : { changes: { [uri]: edits } };
  const title = translate(joinSentences({ en: `Fix ${rule}.`, zh: `修复 ${rule}。` }, hint), locale);
  const diagnostics = [protocolDiagnostic(finding, locale, document)];
  return { title, kind: lsp.CodeActionKind.QuickFix, isPreferred: true, diagnostics, edit };
}
