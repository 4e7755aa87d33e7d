import { isDeepStrictEqual } from "node:util";
import { fileOf, MAX_WHOLE_BYTES, type SkillFile } from "../core/files.ts";
import { bytesAsText, textAsBytes, withLineEnds } from "../place/line-endings.ts";
import { describeFile } from "../place/receipt.ts";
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

/** A checkout by Git may have given one copy other line ends. */
function withLfLineEnds(file: SkillFile): SkillFile {
  if (file.size > MAX_WHOLE_BYTES) return file;
  const bytes = file.read();
  const text = bytes.includes(13) ? bytesAsText(bytes) : undefined;
  return fileOf(text === undefined ? bytes : textAsBytes(withLineEnds(text, "\n")), file.executable);
}

/** A folder that cannot be read in full gives its path, and so equals no other. */
function hashFolder(path: string): unknown {
  const { files, problems } = openTarget({ kind: "folder", path });
  try {
    if (problems.some(({ severity }) => severity === "error")) return path;
    return [...files].map(([name, file]) => describeFile(name, withLfLineEnds(file)));
  } catch {
    return path;
  }
}
