import { type Zippable, zipSync } from "fflate";
import { type Files, modeOf } from "./files.ts";
import { parentsOf } from "./paths.ts";

const UNIX = 3;
const REGULAR_FILE = 0o100000;
const FOLDER_ATTRIBUTES = (0o40755 << 16) | 0x10;

/** The same files give the same bytes, whatever the clock or time zone. Everything sits under `top/`. */
export function writeZip(top: string, files: Files): Uint8Array {
  const entries: Zippable = {};
  for (const [path, file] of files) {
    for (const folder of parentsOf(`${top}/${path}`).reverse()) {
      entries[`${folder}/`] ??= [new Uint8Array(), { level: 0, attrs: FOLDER_ATTRIBUTES }];
    }
    entries[`${top}/${path}`] = [file.read(), { attrs: (REGULAR_FILE | modeOf(file)) << 16 }];
  }
  // A zip stores local time, so a local date is the one that is equal everywhere.
  return zipSync(entries, { os: UNIX, mtime: new Date(2000, 0, 1, 12) });
}
