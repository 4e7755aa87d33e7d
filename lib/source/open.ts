import { basename } from "node:path";
import picomatch from "picomatch";
import { parentsOf } from "../core/paths.ts";
import { neverContent } from "../skill/shipping.ts";
import type { Skill } from "../skill/skill.ts";
import type { Config } from "./config.ts";
import { readSkillArchive } from "./read-archive.ts";
import { type ReadOptions, readSkillFolder } from "./read-folder.ts";
import type { Target } from "./targets.ts";

/** Never throws: a skill that cannot be read carries the reason. */
export function openTarget({ kind, path, workspace, config }: Target): Skill {
  if (kind === "archive") return readSkillArchive(path);
  return readSkillFolder(path, { boundary: workspace, override: overrideOf(config.build) });
}

function overrideOf({ include, exclude }: Config["build"]): ReadOptions["override"] {
  if (include.length + exclude.length === 0) return undefined;
  const matcher = (patterns: readonly string[]): ((path: string) => boolean) =>
    picomatch(
      patterns.map((pattern) => pattern.replace(/\/$/, "")),
      { dot: true },
    );
  const [included, excluded] = [matcher(include), matcher(exclude)];
  return (path) => {
    if (excluded(path)) return "exclude";
    // Naming a folder ships its contents, but a secret among them has to be named itself.
    if (neverContent(basename(path))) return include.includes(path) ? "include" : undefined;
    return [path, ...parentsOf(path)].some((part) => included(part)) ? "include" : undefined;
  };
}
