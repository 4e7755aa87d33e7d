// What install and uninstall share: their flags, and how they report.
import { errorJson, type SkillzError, toSkillzError } from "../lib/core/errors.ts";
import type { Message } from "../lib/core/locale.ts";
import { replacedFolder } from "../lib/core/platform.ts";
import type { PlacementAction as Action, Placement, UninstallOptions } from "../lib/install/install.ts";
import type { Context, Flags, FlagValues } from "./cli/command.ts";
import { homePath } from "./installed.ts";

export const PLACEMENT_FLAGS = {
  host: {
    value: "ID",
    repeatable: true,
    description: { en: "Only the folder that this host reads", zh: "只处理该宿主读取的文件夹" },
  },
  global: {
    short: "g",
    description: { en: "In the home folder, for every project", zh: "作用于主目录，对所有项目生效" },
  },
  force: {
    description: {
      en: "Also a folder that skillz did not write, or that was edited; saves a copy first",
      zh: "对并非 skillz 写入或已被改动的文件夹也执行；会先保存副本",
    },
  },
  "dry-run": { description: { en: "Say what would happen, and change nothing", zh: "只说明将要做什么，不做任何改动" } },
} as const satisfies Flags;

export function placementOptions({ env }: Context, flags: FlagValues<typeof PLACEMENT_FLAGS>): UninstallOptions {
  return { dryRun: flags["dry-run"], force: flags.force ? { keepIn: replacedFolder(env) } : undefined };
}

export interface Outcome {
  readonly name: string;
  readonly placements: readonly Placement[];
  readonly error?: SkillzError;
}

const DONE: Readonly<Record<Action, Message>> = {
  installed: { en: "installed", zh: "已安装" },
  updated: { en: "updated", zh: "已更新" },
  removed: { en: "removed", zh: "已移除" },
  unchanged: { en: "up to date", zh: "已是最新" },
  source: { en: "is the source, left as it is", zh: "即来源本身，保持不变" },
  linked: { en: "is a link to the other copy, left as it is", zh: "是指向另一份副本的链接，保持不变" },
};

const PLANNED: Readonly<Record<Action, Message>> = {
  ...DONE,
  installed: { en: "would be installed", zh: "将安装" },
  updated: { en: "would be updated", zh: "将更新" },
  removed: { en: "would be removed", zh: "将移除" },
};

/** Runs the work for one skill and reports it. A failure stops no other skill. */
export function attempt(context: Context, name: string, dryRun: boolean, work: () => Placement[]): Outcome {
  const { terminal, json, quiet } = context;
  try {
    const placements = work();
    for (const { path, action, savedTo } of json ? [] : placements) {
      if (!quiet) terminal.print(`${homePath(context, path)}  ${terminal.say((dryRun ? PLANNED : DONE)[action])}`);
      const copy = savedTo && homePath(context, savedTo);
      if (copy) terminal.complain({ en: `  What was there is saved in ${copy}`, zh: `  原有内容已保存到 ${copy}` });
    }
    return { name, placements };
  } catch (thrown) {
    const error = toSkillzError(thrown);
    terminal.fail(error);
    return { name, placements: [], error };
  }
}

export function outcomeJson({ name, placements, error }: Outcome, { showPath, locale }: Context): object {
  return {
    name,
    placements: placements.map(({ path, action, savedTo }) => ({ path: showPath(path), action, savedTo })),
    error: error && errorJson(error, locale),
  };
}
