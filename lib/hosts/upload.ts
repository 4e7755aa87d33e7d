import type { Files } from "../core/files.ts";
import { skillOf } from "../skill/skill.ts";
import { hostVerdicts } from "./load.ts";
import type { Dropped } from "./verdict.ts";

/** Why Claude.ai would refuse a zip that holds these files in a folder of this name. */
export function uploadRefusal(name: string, files: Files): Dropped | undefined {
  const verdict = hostVerdicts(["claude-ai"], skillOf(files, { folderName: name })).get("claude-ai");
  return verdict?.loads ? undefined : verdict;
}
