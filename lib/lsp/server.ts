// `skillz lsp`: answers an editor's requests. It writes no file, and runs nothing of a skill.
import { basename, dirname } from "node:path";
import { pathToFileURL } from "node:url";
import * as lsp from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { LIMITS } from "../core/limits.ts";
import { type Locale, parseLocale } from "../core/locale.ts";
import { VERSION } from "../core/version.ts";
import { isEntryName } from "../skill/manifest.ts";
import { type FileLink, findFileLinks } from "./file-links.ts";
import { completeFrontmatter, hoverInFrontmatter } from "./frontmatter.ts";
import { findSkillFolder } from "./locate.ts";
import { pathOf } from "./open-files.ts";
import { FindingsPublisher } from "./publisher.ts";
import { quickFix, rangeOf } from "./to-protocol.ts";

export interface EditorServerOptions {
  readonly input: NodeJS.ReadableStream;
  readonly output: NodeJS.WritableStream;
  readonly locale: Locale;
  /** False where the user has chosen the locale, which then outranks the editor's. */
  readonly followsEditorLocale: boolean;
}

const CAPABILITIES: lsp.ServerCapabilities = {
  textDocumentSync: { openClose: true, change: lsp.TextDocumentSyncKind.Incremental, save: true },
  codeActionProvider: { codeActionKinds: [lsp.CodeActionKind.QuickFix] },
  completionProvider: {},
  hoverProvider: true,
  documentLinkProvider: {},
  // Several editors show no document links, but all can go to a definition.
  definitionProvider: true,
};

/** Never settles: the library ends the process when the editor says so, or closes the input. */
export function serveEditor({ input, output, locale, followsEditorLocale }: EditorServerOptions): Promise<never> {
  const connection = lsp.createConnection(input, output);
  const documents = new lsp.TextDocuments(TextDocument);
  const publisher = new FindingsPublisher(connection, documents, locale);
  let client: lsp.ClientCapabilities = {};

  connection.onInitialize(({ capabilities, locale: editorLocale = "" }) => {
    client = capabilities;
    if (followsEditorLocale) publisher.locale = parseLocale(editorLocale) ?? locale;
    return { capabilities: CAPABILITIES, serverInfo: { name: "skillz", version: VERSION } };
  });
  connection.onInitialized(() => {
    if (!client.workspace?.didChangeWatchedFiles?.dynamicRegistration) return;
    const watchers = [{ globPattern: "**/*" }];
    connection.client.register(lsp.DidChangeWatchedFilesNotification.type, { watchers }).catch(() => {
      // Saving a file brings the findings up to date too.
    });
  });

  // Not every editor watches the disk, so opening a file is an occasion to look again.
  documents.onDidOpen(() => publisher.diskChanged());
  documents.onDidChangeContent(({ document }) => publisher.textChanged(document.uri));
  documents.onDidSave(() => publisher.diskChanged());
  documents.onDidClose(({ document }) => publisher.closed(document.uri));
  connection.onDidChangeWatchedFiles(({ changes }) => {
    if (changes.some(({ uri }) => !/\/(?:\.git|node_modules)\//.test(uri))) publisher.diskChanged();
  });

  /** Answers only for a file that is open. */
  const about =
    <Params extends { textDocument: lsp.TextDocumentIdentifier }, Answer>(
      answer: (document: TextDocument, path: string, params: Params) => Answer | undefined,
    ) =>
    (params: Params): Answer | null => {
      const { uri } = params.textDocument;
      const [document, path] = [documents.get(uri), pathOf(uri)];
      return (document && path !== undefined ? answer(document, path, params) : undefined) ?? null;
    };

  connection.onCodeAction(
    about((document, _, { range }: lsp.CodeActionParams) => {
      const canRename = client.workspace?.workspaceEdit?.resourceOperations?.includes("rename") ?? false;
      return publisher
        .findingsIn(document.uri)
        .filter((finding) => {
          const { start, end } = rangeOf(finding, document);
          return start.line <= range.end.line && end.line >= range.start.line;
        })
        .flatMap((finding) => quickFix(finding, document, { locale: publisher.locale, canRename }) ?? []);
    }),
  );
  connection.onCompletion(
    about((document, path, { position }: lsp.CompletionParams) =>
      isEntryName(basename(path))
        ? completeFrontmatter(document, position, basename(dirname(path)), publisher.locale)
        : [],
    ),
  );
  connection.onHover(
    about((document, path, { position }: lsp.HoverParams) =>
      isEntryName(basename(path)) ? hoverInFrontmatter(document, position, publisher.locale) : undefined,
    ),
  );
  connection.onDocumentLinks(
    about((document, path) =>
      linksIn(document, path).map(({ range: [start, end], target }) => ({
        range: { start: document.positionAt(start), end: document.positionAt(end) },
        target: pathToFileURL(target).href,
      })),
    ),
  );
  connection.onDefinition(
    about((document, path, { position }: lsp.DefinitionParams) => {
      const offset = document.offsetAt(position);
      const link = linksIn(document, path).find(({ range: [start, end] }) => start <= offset && offset <= end);
      return link && { uri: pathToFileURL(link.target).href, range: lsp.Range.create(0, 0, 0, 0) };
    }),
  );

  documents.listen(connection);
  connection.listen();
  return new Promise(() => {});
}

function linksIn(document: TextDocument, path: string): FileLink[] {
  const isRead = /\.(?:md|markdown)$/i.test(path) && document.getText().length <= LIMITS.entryBytes;
  const folder = isRead ? findSkillFolder(path) : undefined;
  return folder === undefined ? [] : findFileLinks(document.getText(), path, folder);
}
