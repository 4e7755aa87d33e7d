// The declarations of Node 18 and of the runtime, for editors and for the type check, and the JSON Schemas beside them.
import { join } from "node:path";
import { TYPES_DIGEST, typeFiles } from "skillz:types";
import { readTextIfExists } from "../core/disk.ts";
import { type Files, fileOf, filesOf } from "../core/files.ts";
import { writeOutput } from "../place/output.ts";
import { wasInterrupted } from "../place/receipt.ts";
import { CONFIG_FILE } from "../source/config.ts";

const OWN_FOLDER = ".skillz";
const TYPES = "types";
const DIGEST_FILE = "digest.txt";

/** A type root that holds `node` (version 18) and `skillz`. */
export async function loadTypeRoot(): Promise<Files> {
  const texts = { ...(await typeFiles()), [DIGEST_FILE]: TYPES_DIGEST };
  return filesOf(Object.entries(texts).map(([path, text]) => [path, fileOf(text)]));
}

/** Keeps the types current in each workspace whose tsconfig.json or configuration asks for them. They are not committed. */
export async function refreshEditorTypes(workspaces: readonly (string | undefined)[]): Promise<void> {
  for (const workspace of new Set(workspaces)) {
    if (workspace === undefined) continue;
    try {
      const parent = join(workspace, OWN_FOLDER);
      const folder = join(parent, TYPES);
      if (readTextIfExists(join(folder, DIGEST_FILE)) === TYPES_DIGEST && !wasInterrupted(folder)) continue;
      const asks = (file: string): boolean =>
        readTextIfExists(join(workspace, file)).includes(`${OWN_FOLDER}/${TYPES}`);
      if (!asks("tsconfig.json") && !asks(CONFIG_FILE)) continue;
      writeOutput({ name: TYPES, files: await loadTypeRoot() }, parent, join(parent, "replaced"));
    } catch {
      // Only an editor needs them, so a read-only checkout must still build.
    }
  }
}
