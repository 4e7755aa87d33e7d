import { isUtf8 } from "node:buffer";
import type { Fix, TextEdit } from "../core/diagnostic.ts";
import { oneLine } from "../core/escape.ts";
import { manifestVerdicts, type Verdict } from "../hosts/load.ts";
import { HOST_IDS } from "../hosts/table.ts";
import { type Manifest, parseManifest } from "../skill/manifest.ts";
import { remarkAt } from "../skill/yaml-text.ts";

/** A file's bytes after fixes whose edits do not overlap. Undefined where writing them would lose something. */
export function repaired(bytes: Uint8Array, fixes: readonly Fix[]): Uint8Array | undefined {
  const edits = fixes.flatMap((fix) => fix.edits).sort((a, b) => a.range[0] - b.range[0] || a.range[1] - b.range[1]);
  const encoding = fixes.find((fix) => fix.recodeFrom)?.recodeFrom;
  if (encoding && encoding !== "utf-8") return Buffer.from(new TextDecoder(encoding as "utf-16").decode(bytes));
  const mark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
  const kept = bytes.subarray(0, encoding ? 0 : mark);
  if (edits.length === 0) return Buffer.concat([kept, bytes.subarray(mark)]);
  // Bytes that are not UTF-8 would not survive the way through text.
  return isUtf8(bytes) ? Buffer.concat([kept, Buffer.from(edited(new TextDecoder().decode(bytes), edits))]) : undefined;
}

function edited(text: string, edits: readonly TextEdit[]): string {
  const parts = edits.map((edit, index) => text.slice(edits[index - 1]?.range[1] ?? 0, edit.range[0]) + edit.text);
  return parts.join("") + text.slice(edits.at(-1)?.range[1]);
}

/** Tells whether fixes to an entry file leave every known host, chosen or not, at least as well off. */
export function harmlessFixes(folderName: string, manifest: Manifest): (fixes: readonly Fix[]) => boolean {
  const before = [...manifestVerdicts(HOST_IDS, folderName, manifest)];
  return (fixes) => {
    const bytes = repaired(manifest.bytes, fixes);
    if (!bytes) return false;
    const entryName = fixes.find((fix) => fix.renameTo)?.renameTo ?? manifest.file;
    const after = manifestVerdicts(HOST_IDS, folderName, parseManifest(bytes, entryName));
    return before.every(([host, verdict]) => !isWorse(verdict, after.get(host)));
  };
}

function isWorse(before: Verdict, after: Verdict | undefined): boolean {
  if (!before.loads) return false;
  if (!after?.loads) return true;
  const [was, is] = [oneLine(before.description), oneLine(after.description)];
  // A line reader takes a comment for text, and it is no loss when that stops.
  return was !== is && was.startsWith(is) && remarkAt(was) !== is.length;
}
