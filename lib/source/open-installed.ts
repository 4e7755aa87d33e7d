import { basename } from "node:path";
import { type Skill, unreadableSkill } from "../skill/skill.ts";
import { configFinder } from "./config.ts";
import { type OpenOptions, openTarget } from "./open.ts";
import type { RootedSkill } from "./roots.ts";
import { workspaceFinder } from "./workspace.ts";

export interface InstalledOpenOptions extends Pick<OpenOptions, "files" | "followLinks" | "only"> {
  /** Takes no link that leaves the skill, not even into its workspace. */
  readonly confined?: boolean;
}

/**
 * Opens skills under a root as a build would, by their workspace and configuration. One opener reads each configuration
 * once. It never throws: with a broken configuration nobody knows what is excluded, so the skill has no files.
 */
export function installedOpener(
  options: InstalledOpenOptions = {},
): (skill: Pick<RootedSkill, "path" | "realPath">) => Skill {
  const [workspaceOf, configFor] = [workspaceFinder(), configFinder()];
  return ({ path, realPath }) => {
    try {
      const workspace = options.confined ? undefined : workspaceOf(realPath);
      return openTarget({ kind: "folder", path, workspace, config: configFor(realPath) }, options);
    } catch (error) {
      return unreadableSkill(basename(path), error);
    }
  };
}
