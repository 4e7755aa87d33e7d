// The flags that install and uninstall share.
import { parseAnyHostIds } from "../../lib/hosts/folders.ts";
import type { PlacementRequest } from "../../lib/install/install.ts";
import type { Context, Flags, FlagValues } from "../cli/command.ts";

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

export function placementRequest({ cwd, env }: Context, flags: FlagValues<typeof PLACEMENT_FLAGS>): PlacementRequest {
  return {
    cwd,
    env,
    hosts: parseAnyHostIds(flags.host),
    global: flags.global,
    force: flags.force,
    dryRun: flags["dry-run"],
  };
}
