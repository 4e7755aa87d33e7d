import type { Files } from "../core/files.ts";
import { ENTRY_FILE } from "../skill/manifest.ts";
import { isSample } from "./content/documents.ts";

/** The folders of the skills inside a skill, each with its slash. One that is shown as a sample is only content. */
export function nestedSkillsIn(files: Files): string[] {
  return [...files.keys()]
    .filter((path) => path.endsWith(`/${ENTRY_FILE}`) && !isSample(path) && !/^references?\//.test(path))
    .map((path) => path.slice(0, -ENTRY_FILE.length));
}
