// The work of `skillz uninstall`.
import { dirname } from "node:path";
import { SkillzError } from "../core/errors.ts";
import type { Message } from "../core/locale.ts";
import { closest, didYouMean } from "../core/suggest.ts";
import { findInstalled } from "../source/installed.ts";
import { destinationsFor } from "./destinations.ts";
import {
  type PlacementRequest,
  type PlacementResult,
  toPlacementOptions,
  tryPlacing,
  uninstallSkill,
} from "./install.ts";

export interface UninstallRequest extends PlacementRequest {
  /** How an error's message names a folder. */
  showPath(path: string): string;
}

export interface UninstallReport {
  readonly dryRun: boolean;
  readonly skills: readonly PlacementResult[];
}

/** A skill that is refused stops no other. */
export function uninstallSkills(names: readonly string[], request: UninstallRequest): UninstallReport {
  const destinations = destinationsFor(request);
  const skills = [...new Set(names)].map((name) =>
    tryPlacing(name, () => {
      const placements = uninstallSkill(name, destinations, toPlacementOptions(request));
      if (placements.length > 0) return placements;
      const folders = destinations.map((folder) => request.showPath(folder));
      throw new SkillzError(
        "not_installed",
        {
          en: `"${name}" is not installed in ${folders.join(" or ")}.`,
          zh: `${folders.join("、")} 中没有安装“${name}”。`,
        },
        { hint: findElsewhere(name, destinations, request) },
      );
    }),
  );
  return { dryRun: request.dryRun, skills };
}

/** `list` shows more than uninstall takes: other folders, and names that are not their folder's. */
function findElsewhere(
  name: string,
  destinations: readonly string[],
  { cwd, env, showPath }: UninstallRequest,
): Message {
  const { skills } = findInstalled({ cwd, env });
  const skill = skills.find((found) => found.name === name);
  if (!skill) {
    const meant = closest(
      name,
      skills.map((found) => found.name),
    );
    return meant ? didYouMean(meant) : { en: "See skillz list.", zh: "请查看 skillz list。" };
  }
  const copyIn = (folders: readonly string[]): string | undefined =>
    [skill, ...skill.shadowed].find(({ path }) => folders.includes(dirname(path)))?.path;
  const advice = (path: string, { en, zh }: Message): Message => ({
    en: `It is in ${showPath(path)}: ${en}.`,
    zh: `它位于 ${showPath(path)}：${zh}。`,
  });
  const renamed = copyIn(destinations);
  if (renamed) return advice(renamed, { en: "give that folder's name", zh: "请改用该文件夹的名称" });
  const local = copyIn(destinationsFor({ cwd, env }));
  if (local) return advice(local, { en: "leave out --global and --host", zh: "请去掉 --global 和 --host" });
  const global = copyIn(destinationsFor({ cwd, env, global: true }));
  if (global) return advice(global, { en: "pass --global and no --host", zh: "请加上 --global，且不要指定 --host" });
  return advice(skill.path, {
    en: "uninstall takes only what is in .agents/skills or .claude/skills of this folder or of your home folder",
    zh: "uninstall 只处理当前文件夹或主目录下的 .agents/skills 和 .claude/skills",
  });
}
