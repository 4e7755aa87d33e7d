import type { OutputOptions } from "../../lib/build/destination.ts";
import type { Context, Flags, FlagValues } from "../cli/command.ts";

/** Of build, pack and dev. */
export const OUTPUT_FLAGS = {
  out: {
    value: "DIR",
    description: {
      en: "The folder of the output; by default, each skill's dist/",
      zh: "产物所在的文件夹，默认为各技能的 dist/",
    },
  },
  force: {
    description: {
      en: "Replace files there that skillz did not write; saves a copy first",
      zh: "替换其中并非 skillz 写入的文件；会先保存副本",
    },
  },
} as const satisfies Flags;

export function outputOptions(
  { cwd, env, resolvePath }: Context,
  { out, force }: FlagValues<typeof OUTPUT_FLAGS>,
): OutputOptions {
  return { cwd, env, out: out ? resolvePath(out) : undefined, force };
}
