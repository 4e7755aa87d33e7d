// The files that are open in the editor, as paths and bytes.
import { fileURLToPath } from "node:url";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { isFile, resolveRealPath } from "../core/disk.ts";
import { chunksOf } from "../core/files.ts";
import { diskFile } from "../core/folder.ts";
import type { UnsavedFiles } from "../core/unsaved.ts";

/** Undefined for what is no file on this machine, such as a new buffer or a side of a diff. */
export function pathOf(uri: string): string | undefined {
  try {
    // VS Code sends a drive's letter in lower case, and Windows gives it in upper case.
    return fileURLToPath(uri).replace(/^[a-z](?=:)/, (drive) => drive.toUpperCase());
  } catch {
    return undefined;
  }
}

export interface OpenFile {
  readonly document: TextDocument;
  /** The one that `bytes` are of. */
  readonly version: number;
  readonly path: string;
  readonly realPath: string;
  readonly bytes: Uint8Array;
}

export function openFileOf(document: TextDocument): OpenFile | undefined {
  const path = pathOf(document.uri);
  if (path === undefined) return undefined;
  const [text, { version }] = [document.getText(), document];
  try {
    return { document, version, path, realPath: resolveRealPath(path), bytes: bytesWhenSaved(text, path) };
  } catch {
    // Reading the file then meets the same fault, which becomes a finding.
    return { document, version, path, realPath: path, bytes: Buffer.from(text) };
  }
}

/** Also under their real paths, by which a skill reads what lies around it. A file's own path outranks that. */
export function unsavedFilesOf(files: readonly OpenFile[]): UnsavedFiles {
  return new Map((["realPath", "path"] as const).flatMap((kind) => files.map((file) => [file[kind], file.bytes])));
}

/** An editor hides a file's byte order mark and writes it back, and hosts drop a skill for it. So it is kept here. */
function bytesWhenSaved(text: string, path: string): Uint8Array {
  const [start] = isFile(path) ? chunksOf(diskFile(path)) : [];
  const hasMark = Buffer.from(start?.subarray(0, 3) ?? []).toString("hex") === "efbbbf";
  return Buffer.from(hasMark ? `\uFEFF${text.replace(/^\uFEFF/, "")}` : text);
}
