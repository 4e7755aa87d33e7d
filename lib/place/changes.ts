import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../core/files.ts";
import { compareText, parentsOf } from "../core/paths.ts";
import type { WrittenFile } from "./receipt.ts";

export interface Change {
  readonly kind: "edited" | "added" | "removed";
  readonly path: string;
}

/** What running a skill, or looking at its folder, leaves behind. An editor's swap file is somebody's work. */
const RESIDUE = /^(?:__pycache__|\.DS_Store|Thumbs\.db)$/;

/** How a folder differs from the files that are expected in it. Follows no link. */
export function changesIn(folder: string, expected: readonly WrittenFile[]): Change[] {
  const unseen = new Map(expected.map((file) => [file.path, file]));
  const knownFolders = new Set(expected.flatMap(({ path }) => parentsOf(path)));
  const changes: Change[] = [];

  function visit(prefix: string): void {
    for (const entry of readdirSync(join(folder, prefix), { withFileTypes: true })) {
      const path = prefix + entry.name;
      const file = unseen.get(path);
      unseen.delete(path);
      if (file) {
        if (!matches(join(folder, path), file)) changes.push({ kind: "edited", path });
      } else if (entry.isDirectory() && knownFolders.has(path)) visit(`${path}/`);
      else if (!RESIDUE.test(entry.name))
        changes.push({ kind: "added", path: entry.isDirectory() ? `${path}/` : path });
    }
  }

  visit("");
  for (const path of unseen.keys()) changes.push({ kind: "removed", path });
  return changes.sort((a, b) => compareText(a.path, b.path));
}

function matches(path: string, file: WrittenFile): boolean {
  const stats = lstatSync(path);
  // Windows has no execute bit to keep.
  const sameMode = process.platform === "win32" || ((stats.mode & 0o100) !== 0) === file.executable;
  return stats.isFile() && sameMode && sha256(readFileSync(path)) === file.sha256;
}
