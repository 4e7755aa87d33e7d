import { isDeepStrictEqual } from "node:util";
import { describeFiles } from "../place/receipt.ts";
import { openTarget } from "./open.ts";

/**
 * Gives a test of whether two skill folders hold the same files. An install writes such twins for several hosts, and
 * one that shadows the other is no conflict. Each folder is hashed once.
 */
export function sameFilesChecker(): (one: string, other: string) => boolean {
  const known = new Map<string, unknown>();

  function contents(folder: string): unknown {
    if (!known.has(folder)) known.set(folder, hashFolder(folder));
    return known.get(folder);
  }

  return (one, other) => one === other || isDeepStrictEqual(contents(one), contents(other));
}

/** A folder that cannot be read in full gives its path, and so equals no other. */
function hashFolder(path: string): unknown {
  const { files, problems } = openTarget({ kind: "folder", path });
  try {
    return problems.some(({ severity }) => severity === "error") ? path : describeFiles(files);
  } catch {
    return path;
  }
}
