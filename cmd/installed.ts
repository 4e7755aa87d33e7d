// What list, show, search and catalog share: where they look, and what they find there.

import type { PlaceOptions, SkillRoot } from "../lib/compat/clarvis/config.ts";
import { type Finding, located } from "../lib/compat/clarvis/findings.ts";
import type { ResolvedSkill } from "../lib/compat/clarvis/merge.ts";
import { hostSkillRoots } from "../lib/compat/clarvis/presets.ts";
import { type Scan, scanRoots } from "../lib/compat/clarvis/scan.ts";
import type { Survey } from "../lib/compat/clarvis/survey.ts";
import { isFolder } from "../lib/core/disk.ts";
import { UsageError } from "../lib/core/errors.ts";
import { isWithin, relativePosix } from "../lib/core/paths.ts";
import { homeFolder } from "../lib/core/platform.ts";
import { type HostId, parseHostIds } from "../lib/hosts/table.ts";
import { assertReadsFolders, projectWithSkills } from "../lib/install/destinations.ts";
import type { Context, Flags, FlagValues } from "./cli/command.ts";

export const PLACE_FLAGS = {
  root: {
    value: "DIR",
    repeatable: true,
    description: {
      en: "Look here, not in the agents' folders; the last root wins",
      zh: "在此处查找，而不是各智能体的文件夹；靠后的优先",
    },
  },
  host: { value: "ID", description: { en: "Take the skills as this host loads them", zh: "以该宿主加载到的技能为准" } },
} as const satisfies Flags;

export interface Available extends ResolvedSkill {
  /** The host has the skill, but does not tell its model. */
  readonly hidden?: boolean;
}

const placesOf = ({ cwd, env }: Context): PlaceOptions => ({ cwd: projectWithSkills(cwd), home: homeFolder(env) });

export function rootsOf({ resolvePath }: Context, words: readonly string[]): SkillRoot[] | undefined {
  const missing = words.find((word) => !isFolder(resolvePath(word)));
  if (missing !== undefined) {
    throw new UsageError("bad_usage", {
      en: `--root: ${missing} is not a folder.`,
      zh: `--root：${missing} 不是文件夹。`,
    });
  }
  if (words.length === 0) return undefined;
  return words.map((word) => ({ path: resolvePath(word), scope: "workspace", source: "" }));
}

export async function survey(
  context: Context,
  hosts: readonly HostId[],
  roots: readonly string[] = [],
): Promise<Survey> {
  const { surveyHosts } = await import("../lib/compat/clarvis/survey.ts");
  return surveyHosts({ ...placesOf(context), hosts, roots: rootsOf(context, roots) });
}

/** In these roots or else in every host's folders, as the library reads them. */
export function installedSkills(context: Context, roots: readonly string[] = []): Scan {
  return scanRoots({ roots: rootsOf(context, roots) ?? hostSkillRoots(placesOf(context)), followSymlinks: true });
}

export function hostOf({ host }: FlagValues<typeof PLACE_FLAGS>): HostId | undefined {
  const [first, second] = parseHostIds(host === undefined ? [] : [host]);
  if (second)
    throw new UsageError("bad_usage", { en: "--host takes one host here.", zh: "此处的 --host 只接受一个宿主。" });
  return first;
}

/** The skills that an agent would have. Warns of those that it would not. */
export async function availableSkills(context: Context, flags: FlagValues<typeof PLACE_FLAGS>): Promise<Available[]> {
  const host = hostOf(flags);
  if (!host) {
    const { skills, findings } = installedSkills(context, flags.root);
    warnOfSkipped(context, findings);
    return [...skills];
  }
  if (flags.root.length === 0) assertReadsFolders(host);
  const { copies, skipped } = await survey(context, [host], flags.root);
  warnOfSkipped(context, skipped);
  return copies.flatMap(({ dir, standings }) => {
    const standing = standings.get(host);
    if (standing?.status === "dropped") {
      const [{ en, zh }, place] = [standing.reason, homePath(context, dir)];
      context.terminal.warn({ en: `${host} drops ${place}: ${en}.`, zh: `${host} 不会加载 ${place}：${zh}。` });
    }
    return standing?.status === "loads" ? [{ ...standing.skill, hidden: standing.hidden }] : [];
  });
}

export function warnOfSkipped(context: Context, findings: readonly Finding[]): void {
  for (const finding of findings) {
    if (finding.severity !== "error" && finding.rule !== "limit") continue;
    const { en, zh } = located({ ...finding, file: homePath(context, finding.file) });
    context.terminal.warn({ en: `Skipped ${en}`, zh: `已跳过 ${zh}` });
  }
}

/** For people: what lies in the home folder but not in the current one starts with `~`. */
export function homePath({ cwd, env, showPath }: Context, path: string): string {
  const home = homeFolder(env);
  return !isWithin(cwd, path) && isWithin(home, path) ? `~/${relativePosix(home, path)}` : showPath(path);
}
