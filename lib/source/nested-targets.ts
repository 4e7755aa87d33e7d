import { join, sep } from "node:path";
import { realPath } from "../core/disk.ts";
import { nestedSkillsIn } from "../lint/nested.ts";
import type { Skill } from "../skill/skill.ts";
import { resolveTargets, type Target } from "./targets.ts";

/** Codex and OpenCode load these too. One behind a link is a skill of some other place. */
export function nestedTargets({ kind, path, searched = path }: Target, { files }: Skill): Target[] {
  return (kind === "folder" ? nestedSkillsIn(files) : [])
    .filter((folder) => realPath(join(path, folder)) + sep === join(realPath(path), folder))
    .flatMap((folder) => resolveTargets([join(path, folder)], path))
    .map((nested) => ({ ...nested, searched }));
}
