import { Zip, ZipDeflate, ZipPassThrough } from "fflate";
import { type Files, modeOf } from "./files.ts";
import { parentsOf } from "./paths.ts";

const UNIX = 3;
const REGULAR_FILE = 0o100000;
const FOLDER_ATTRIBUTES = (0o40755 << 16) | 0x10;

/** The same files give the same bytes, whatever the clock or time zone. Everything sits under `top/`. */
export function writeZip(top: string, files: Files): Uint8Array {
  const chunks: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  const add = (entry: ZipDeflate | ZipPassThrough, attrs: number, bytes: Uint8Array): void => {
    // A zip stores local time, so a local date is the one that is equal everywhere.
    zip.add(Object.assign(entry, { os: UNIX, attrs, mtime: new Date(2000, 0, 1, 12) }));
    entry.push(bytes, true);
  };
  const folders = new Set<string>();
  for (const [path, file] of files) {
    for (const folder of parentsOf(`${top}/${path}`).reverse()) {
      if (!folders.has(folder)) add(new ZipPassThrough(`${folder}/`), FOLDER_ATTRIBUTES, new Uint8Array());
      folders.add(folder);
    }
    add(new ZipDeflate(`${top}/${path}`), (REGULAR_FILE | modeOf(file)) << 16, file.read());
  }
  zip.end();
  return Buffer.concat(chunks);
}
