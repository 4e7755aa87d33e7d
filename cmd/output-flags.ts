import { replacedFolder } from "../lib/core/platform.ts";
import type { Context, Flags, FlagValues } from "./cli/command.ts";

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

export interface OutputOptions {
  readonly out: string | undefined;
  /** Where to save a user's file that is in the way. Without it, such a file is refused. */
  readonly keepIn: string | undefined;
}

/** A skill's own dist/ may hold another tool's output, which has to give way without a question. */
export function outputOptions(
  { env, resolvePath }: Context,
  { out, force }: FlagValues<typeof OUTPUT_FLAGS>,
): OutputOptions {
  return { out: out && resolvePath(out), keepIn: force || !out ? replacedFolder(env) : undefined };
}
