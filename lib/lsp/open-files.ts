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
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}

/** Also under their real paths, by which a skill reads what lies around it. */
export function unsavedFilesOf(documents: readonly TextDocument[]): UnsavedFiles {
  const files = new Map<string, Uint8Array>();
  for (const document of documents) {
    const path = pathOf(document.uri);
    if (path === undefined) continue;
    try {
      const bytes = bytesWhenSaved(document.getText(), path);
      files.set(path, bytes).set(resolveRealPath(path), bytes);
    } catch {
      // Reading the file then meets the same fault, which becomes a finding.
    }
  }
  return files;
}

/** An editor hides a file's byte order mark and writes it back, and hosts drop a skill for it. So it is kept here. */
function bytesWhenSaved(text: string, path: string): Uint8Array {
  const [start] = isFile(path) ? chunksOf(diskFile(path)) : [];
  const mark = Buffer.from(start?.subarray(0, 3) ?? []).toString("hex");
  const marked = `\uFEFF${text.replace(/^\uFEFF/, "")}`;
  return mark.startsWith("fffe") ? Buffer.from(marked, "utf16le") : Buffer.from(mark === "efbbbf" ? marked : text);
}
