// Which skills one host would be given together. Only among those do names clash and descriptions compete.
import { basename, dirname, join } from "node:path";
import { ancestorsOf } from "../core/disk.ts";
import type { Target } from "../source/targets.ts";

export interface RootPlace {
  readonly path: string;
  /** Equal for the skills of one root. Plugins that share a folder are still apart, each with its own namespace. */
  readonly key: string;
}

const SKILLS_FOLDER_NAME = /skills$/i;
/** Holds the copies that are made for one host. */
const HOST_FOLDER_NAME =
  /^\.?(?:claude|codex|gemini|copilot|cursor|opencode|openclaw|pi|windsurf|kiro)(?:-(?:code|cli))?$/i;
/** Each folder in it is a project of its own. */
const PROJECTS_FOLDER_NAME = /^(?:examples?|samples?|demos?|apps|templates|starters)$/i;

export function rootPlaceOf(target: Target): RootPlace {
  const travel = target.findTravel?.();
  const parent = dirname(travel?.kind === "nested" ? join(target.path, travel.root) : target.path);
  const path = rootAbove(parent, target.searched ?? parent);
  return { path, key: travel?.kind === "plugin" ? `${path}\0${travel.plugins[0]}` : path };
}

/** The nearest folder with a name such as `skills` or `team-skills`, else the one that was searched. */
function rootAbove(parent: string, searched: string): string {
  for (const folder of ancestorsOf(parent)) {
    const name = basename(folder);
    if (folder.length <= searched.length || SKILLS_FOLDER_NAME.test(name) || HOST_FOLDER_NAME.test(name)) return folder;
    if (PROJECTS_FOLDER_NAME.test(name) || PROJECTS_FOLDER_NAME.test(basename(dirname(folder)))) return folder;
  }
  return searched;
}
