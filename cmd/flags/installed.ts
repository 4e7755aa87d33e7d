// The flags that say where list, show, search and catalog look.
import { isFolder } from "../../lib/core/disk.ts";
import { UsageError } from "../../lib/core/errors.ts";
import { parseHostIds } from "../../lib/hosts/table.ts";
import type { AvailableOptions } from "../../lib/source/installed.ts";
import type { Root } from "../../lib/source/root-folders.ts";
import type { Context, Flags, FlagValues } from "../cli/command.ts";

export const INSTALLED_FLAGS = {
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

/** The roots that --root names, or undefined where it names none. */
export function checkRoots({ resolvePath }: Context, words: readonly string[]): Root[] | undefined {
  const missing = words.find((word) => !isFolder(resolvePath(word)));
  if (missing !== undefined) {
    throw new UsageError("bad_usage", {
      en: `--root: ${missing} is not a folder.`,
      zh: `--root：${missing} 不是文件夹。`,
    });
  }
  return words.length > 0 ? words.map((word) => ({ path: resolvePath(word), scope: "workspace" })) : undefined;
}

export function availableOptions(context: Context, flags: FlagValues<typeof INSTALLED_FLAGS>): AvailableOptions {
  const [host, second] = parseHostIds(flags.host === undefined ? [] : [flags.host]);
  if (second) {
    throw new UsageError("bad_usage", { en: "--host takes one host here.", zh: "此处的 --host 只接受一个宿主。" });
  }
  return { cwd: context.cwd, env: context.env, host, roots: checkRoots(context, flags.root) };
}
