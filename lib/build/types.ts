import { readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { TYPES_DIGEST, typeFiles } from "skillz:types";
import { isFile, withDraftFolder } from "../core/disk.ts";
import { fileOf, filesOf } from "../core/files.ts";

const EDITOR_TYPES = ".skillz/types";
const DIGEST_FILE = "digest.txt";

const readTextIfExists = (path: string): string => (isFile(path) ? readFileSync(path, "utf8") : "");

/** Makes `folder` a type root that holds `node` (version 18) and `skillz`. */
export async function writeTypes(folder: string): Promise<void> {
  const texts = { ...(await typeFiles()), [DIGEST_FILE]: TYPES_DIGEST };
  withDraftFolder(folder, filesOf(Object.entries(texts).map(([path, text]) => [path, fileOf(text)])), (draft) => {
    if (isFile(join(folder, DIGEST_FILE))) rmSync(folder, { recursive: true });
    renameSync(draft, folder);
  });
}

/** Keeps the types current in each workspace whose tsconfig.json asks for them. They are not committed. */
export async function refreshEditorTypes(workspaces: readonly (string | undefined)[]): Promise<void> {
  for (const workspace of new Set(workspaces)) {
    if (workspace === undefined) continue;
    try {
      const folder = join(workspace, EDITOR_TYPES);
      if (readTextIfExists(join(folder, DIGEST_FILE)) === TYPES_DIGEST) continue;
      if (readTextIfExists(join(workspace, "tsconfig.json")).includes(EDITOR_TYPES)) await writeTypes(folder);
    } catch {
      // Only an editor needs them, so a read-only checkout must still build.
    }
  }
}
