// Keeps the editor's findings current: those of the file being typed at once, and all others when typing pauses.
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { Connection, TextDocuments } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Locale } from "../core/locale.ts";
import { withUnsavedFiles } from "../core/unsaved.ts";
import { carryOver, type Difference, differenceOf } from "./carry-over.ts";
import { type EditorFinding, findingsAround, type Reach } from "./findings.ts";
import { Neighbours } from "./neighbours.ts";
import { type OpenFile, openFileOf, unsavedFilesOf } from "./open-files.ts";
import { protocolDiagnostic } from "./to-protocol.ts";

const PAUSE_MS = 400;

/** What was found for one open file. */
interface Result {
  readonly findings: readonly EditorFinding[];
  /** Only where a keystroke leaves files unread. */
  readonly difference?: Difference;
}

export class FindingsPublisher {
  readonly #connection: Connection;
  readonly #documents: TextDocuments<TextDocument>;
  readonly #neighbours = new Neighbours();
  /** These three go by URI. The result of the file that was typed in last comes last. */
  readonly #files = new Map<string, OpenFile>();
  readonly #results = new Map<string, Result>();
  readonly #changed = new Set<string>();
  /** What the editor shows for each path, and under which URI. */
  readonly #shown = new Map<string, { readonly uri: string; readonly json: string }>();
  /** The open files that have been judged in full since anything last changed. */
  readonly #settled = new Set<string>();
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
    this.#files.clear();
    this.#neighbours.forgetDisk();
    this.#afterPause();
  }

  closed(uri: string): void {
    this.#results.delete(uri);
    this.diskChanged();
    this.#publish();
  }

  /** For its text as it is now. */
  findingsIn(uri: string): EditorFinding[] {
    this.#judgeChanged();
    const own = this.#fileAt(uri)?.path;
    return (this.#results.get(uri)?.findings ?? []).filter(({ path }) => path === own);
  }

  #fileAt(uri: string): OpenFile | undefined {
    const [document, known] = [this.#documents.get(uri), this.#files.get(uri)];
    const file = document && (known?.version === document.version ? known : openFileOf(document));
    if (file) this.#files.set(uri, file);
    return file;
  }

  #openFiles(): OpenFile[] {
    return this.#documents.keys().flatMap((uri) => this.#fileAt(uri) ?? []);
  }

  #judgeChanged(): void {
    const uris = [...this.#changed];
    this.#changed.clear();
    for (const uri of uris) this.#judge(uri, "file");
    if (uris.length > 0) this.#publish(uris);
  }

  #judge(uri: string, reach: Reach): void {
    const file = this.#fileAt(uri);
    if (!file) return;
    const { path, document } = file;
    const unsaved = unsavedFilesOf(this.#openFiles());
    const find = (reach: Reach) => withUnsavedFiles(unsaved, () => findingsAround(path, this.#neighbours, reach));
    const text = document.getText().replace(/^\uFEFF/, "");
    const difference = reach === "file" ? this.#results.get(uri)?.difference : undefined;
    const { findings, isLarge } = find(difference ? "file" : "all");
    if (!difference || !isLarge) this.#settled.add(uri);
    if (reach === "file") this.#results.delete(uri);
    if (!isLarge) this.#results.set(uri, { findings });
    else if (difference) this.#results.set(uri, { findings: carryOver(path, text, findings, difference), difference });
    else this.#results.set(uri, { findings, difference: differenceOf(path, text, findings, find("file").findings) });
  }

  /** An edit also changes the findings of other open files, and of a skill among its neighbours. */
  #afterPause(): void {
    this.#settled.clear();
    clearTimeout(this.#pause);
    const pause = setTimeout(async () => {
      const isOver = (): boolean => this.#pause !== pause;
      try {
        await this.#judgeAll(isOver);
        if (isOver() || !(await this.#neighbours.compare())) return;
        this.#settled.clear();
        await this.#judgeAll(isOver);
      } catch (error) {
        this.#connection.console.error(String(error));
      }
    }, PAUSE_MS);
    this.#pause = pause;
  }

  /** The file that was typed in last comes first, and a keystroke waits for one file at most. */
  async #judgeAll(isOver: () => boolean): Promise<void> {
    for (const uri of [...this.#results.keys()].reverse()) {
      if (isOver()) return;
      if (this.#settled.has(uri)) continue;
      this.#judge(uri, "all");
      this.#publish();
      await setImmediate();
    }
  }

  /** Sends what has changed. A file that was typed in always gets an answer, for its new version. */
  #publish(typedIn: readonly string[] = []): void {
    const files = this.#openFiles();
    // A finding may name an open file by its real path.
    const open = new Map(files.map((file) => [file.realPath, file]));
    for (const file of files) open.set(file.path, file);
    const byPath = new Map<string, EditorFinding[]>();
    // An open file shows what was found for itself. Any other shows what the last of the open files has found in it.
    for (const [uri, { findings }] of this.#results) {
      for (const [path, own] of Map.groupBy(findings, (finding) => finding.path)) {
        const file = open.get(path);
        if (!file || (file.document.uri === uri && file.path === path)) byPath.set(path, own);
      }
    }
    const typedPaths = typedIn.flatMap((uri) => this.#fileAt(uri)?.path ?? []);
    for (const path of new Set([...typedPaths, ...byPath.keys(), ...this.#shown.keys()])) {
      const document = open.get(path)?.path === path ? open.get(path)?.document : undefined;
      // Its findings are those of an earlier text, and new ones are on their way.
      if (document && this.#changed.has(document.uri)) continue;
      const shown = this.#shown.get(path);
      const uri = document?.uri ?? shown?.uri ?? pathToFileURL(path).href;
      const diagnostics = (byPath.get(path) ?? []).map((finding) => protocolDiagnostic(finding, this.locale, document));
      const json = JSON.stringify(diagnostics);
      if (json === (shown?.json ?? "[]") && !typedIn.includes(uri)) continue;
      if (diagnostics.length > 0) this.#shown.set(path, { uri, json });
      else this.#shown.delete(path);
      void this.#connection.sendDiagnostics({ uri, diagnostics, ...(document && { version: document.version }) });
    }
  }
}
