import { isDeepStrictEqual } from "node:util";
import { describeFiles } from "../../place/receipt.ts";
import { readSkillFolder } from "../../source/read-folder.ts";

/** Tells whether two skill folders ship the same files, so that it makes no difference which one wins. */
export function sameFilesTest(): (one: string, other: string) => boolean {
  const known = new Map<string, unknown>();

  function contentOf(folder: string): unknown {
    if (!known.has(folder)) known.set(folder, read(folder));
    return known.get(folder);
  }

  return (one, other) => one === other || isDeepStrictEqual(contentOf(one), contentOf(other));
}

/** A folder that cannot be read in full equals no other. */
function read(folder: string): unknown {
  const { files, problems } = readSkillFolder(folder);
  try {
    return problems.length > 0 ? folder : describeFiles(files);
  } catch {
    return folder;
  }
}
