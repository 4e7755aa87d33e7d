// Keeps the editor's findings current: those of the file being typed at once, and all others when typing pauses.
import { pathToFileURL } from "node:url";
import type { Connection, TextDocuments } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Locale } from "../core/locale.ts";
import { withUnsavedFiles } from "../core/unsaved.ts";
import { type EditorFinding, findingsAround } from "./findings.ts";
import { Neighbours } from "./neighbours.ts";
import { pathOf, unsavedFilesOf } from "./open-files.ts";
import { protocolDiagnostic } from "./to-protocol.ts";

const PAUSE_MS = 400;

export class FindingsPublisher {
  readonly #connection: Connection;
  readonly #documents: TextDocuments<TextDocument>;
  readonly #neighbours = new Neighbours();
  /** By the URI of the open file for which they were made. */
  readonly #findings = new Map<string, readonly EditorFinding[]>();
  /** What the editor shows for each file, as JSON. */
  readonly #shown = new Map<string, string>();
  readonly #changed = new Set<string>();
  #pause: NodeJS.Timeout | undefined;
  locale: Locale;

  constructor(connection: Connection, documents: TextDocuments<TextDocument>, locale: Locale) {
    this.#connection = connection;
    this.#documents = documents;
    this.locale = locale;
  }

  /** Keystrokes that have queued up are judged once. */
  textChanged(uri: string): void {
    if (this.#changed.size === 0) setTimeout(() => this.#judgeChanged());
    this.#changed.add(uri);
    this.#afterPause();
  }

  diskChanged(): void {
    this.#neighbours.forgetDisk();
    this.#afterPause();
  }

  closed(uri: string): void {
    this.#findings.delete(uri);
    this.#publish();
    this.diskChanged();
  }

  /** For its text as it is now. */
  findingsIn(uri: string): EditorFinding[] {
    this.#judgeChanged();
    return (this.#findings.get(uri) ?? []).filter(({ path }) => path === pathOf(uri));
  }

  withOpenFiles<Result>(work: () => Result): Result {
    return withUnsavedFiles(unsavedFilesOf(this.#documents.all()), work);
  }

  #judgeChanged(): void {
    const uris = [...this.#changed];
    this.#changed.clear();
    if (uris.length > 0) this.#judge(uris, uris);
  }

  #judge(uris: readonly string[], typedIn: readonly string[] = []): void {
    this.withOpenFiles(() => {
      for (const uri of uris) {
        const path = this.#documents.get(uri) && pathOf(uri);
        if (path !== undefined) this.#findings.set(uri, findingsAround(path, this.#neighbours));
      }
    });
    this.#publish(typedIn);
  }

  /** An edit also changes the findings of other open files, and of a skill among its neighbours. */
  #afterPause(): void {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(async () => {
      this.#judge(this.#documents.keys());
      const hasCompared = await this.#neighbours
        .compare()
        .catch((error) => this.#connection.console.error(String(error)));
      if (hasCompared) this.#judge(this.#documents.keys());
    }, PAUSE_MS);
  }

  /** Sends what has changed. A file that was typed in always gets an answer, for its new version. */
  #publish(typedIn: readonly string[] = []): void {
    const open = new Map(this.#documents.all().map((document) => [pathOf(document.uri), document]));
    const byPath = new Map<string, EditorFinding[]>();
    // An open file shows what was found for itself. Any other shows what the last open file near it has found.
    for (const [uri, findings] of this.#findings) {
      for (const [path, own] of Map.groupBy(findings, (finding) => finding.path)) {
        if ((open.get(path)?.uri ?? uri) === uri) byPath.set(path, own);
      }
    }
    const paths = [...byPath.keys(), ...this.#shown.keys(), ...typedIn.flatMap((uri) => pathOf(uri) ?? [])];
    for (const path of new Set(paths)) {
      const document = open.get(path);
      const uri = document?.uri ?? pathToFileURL(path).href;
      const diagnostics = (byPath.get(path) ?? []).map((finding) => protocolDiagnostic(finding, this.locale, document));
      const json = JSON.stringify(diagnostics);
      if (json === (this.#shown.get(path) ?? "[]") && !typedIn.includes(uri)) continue;
      if (diagnostics.length > 0) this.#shown.set(path, json);
      else this.#shown.delete(path);
      void this.#connection.sendDiagnostics({ uri, diagnostics, ...(document && { version: document.version }) });
    }
  }
}
