// How far a symbolic link in a skill may lead.
import { homedir } from "node:os";
import { join } from "node:path";
import { realPath } from "../core/disk.ts";
import type { Message } from "../core/locale.ts";
import { isWithin, relativePosix } from "../core/paths.ts";
import { isEntryName } from "../skill/manifest.ts";
import type { Travel } from "../skill/outside.ts";
import { askGitForIgnored } from "./git-ignored.ts";

export interface LinkBoundary {
  /** A real path. */
  readonly root: string;
  readonly name: Message;
  /** Whether a real path below the root is on this machine only, as what Git ignores is. */
  isPrivate?(target: string): boolean;
}

/**
 * Gives the boundary for the link at a path: the workspace, else the repository, else the plugin, else the skill.
 * Nothing goes to the disk before the first link is met.
 */
export function linkBoundaries(
  folder: string,
  workspace: string | undefined,
  findTravel: (() => Travel) | undefined,
): (path: string) => LinkBoundary {
  let narrow: LinkBoundary | undefined;
  let wide: LinkBoundary | undefined;
  return (path) => {
    narrow ??=
      workspace === undefined
        ? { root: realPath(folder), name: { en: "skill", zh: "技能" } }
        : { root: realPath(workspace), name: { en: "workspace", zh: "工作区" } };
    // Hosts drop a skill whose SKILL.md leads out of its folder, unless a workspace's build has copied it in.
    if (workspace !== undefined || !findTravel || isEntryName(path)) return narrow;
    wide ??= boundaryAround(narrow.root, findTravel()) ?? narrow;
    return wide;
  };
}

function boundaryAround(skill: string, { kind, root, repository }: Travel): LinkBoundary | undefined {
  if (repository === undefined) {
    const plugin = join(skill, root);
    const counts = kind === "plugin" && !isWithin(plugin, homedir());
    return counts ? { root: plugin, name: { en: "plugin", zh: "插件" } } : undefined;
  }
  const top = join(skill, repository);
  // One question covers a linked folder and all that it holds.
  const ignoredBelow = new Map<string, Set<string>>();
  return {
    root: top,
    name: { en: "repository", zh: "仓库" },
    isPrivate(target) {
      if (isWithin(skill, target)) return false;
      const asked = [...ignoredBelow.keys()].find((above) => isWithin(above, target)) ?? target;
      if (!ignoredBelow.has(asked))
        ignoredBelow.set(asked, new Set(askGitForIgnored(top, [relativePosix(top, asked)])));
      return ignoredBelow.get(asked)?.has(relativePosix(top, target)) ?? false;
    },
  };
}
