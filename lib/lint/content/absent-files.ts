// Files that are not on this disk because Git or iCloud has yet to fetch them.
import { posix } from "node:path";
import { sharedAnalysis } from "../context.ts";
import { pathsOf } from "./paths.ts";

export interface AbsentFile {
  /** Of the file, or of the folder that is empty. */
  readonly path: string;
  readonly cause: "submodule" | "icloud";
  /** What stands in its place. */
  readonly standIn: string;
}

const SUBMODULE_PATH = /^\s*path\s*=\s*"?(.+?)"?\s*$/gm;

export const absentFilesOf = sharedAnalysis((context): readonly AbsentFile[] => {
  const { files, emptyFolders = [] } = context.skill;
  const absent: AbsentFile[] = [];
  for (const standIn of files.keys()) {
    const path = standIn.endsWith(".icloud") ? standIn.replace(/(?<=^|\/)\.([^/]+)\.icloud$/, "$1") : standIn;
    if (path !== standIn && !files.has(path)) absent.push({ path, cause: "icloud", standIn });
  }
  const repository = emptyFolders.length > 0 ? pathsOf(context).travel.repository : undefined;
  if (repository === undefined) return absent;
  const listing = context.skill.outside.textAt(posix.join(repository, ".gitmodules")) ?? "";
  for (const [, written] of listing.matchAll(SUBMODULE_PATH)) {
    const { path } = pathsOf(context).resolve(`${repository}/${written}`);
    if (emptyFolders.includes(path)) absent.push({ path, cause: "submodule", standIn: path });
  }
  return absent;
});
