import { statSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder } from "../../lib/core/platform.ts";
import { VERSION } from "../../lib/core/version.ts";
import type { CacheOptions } from "../../lib/source/result-cache.ts";
import type { Context, Flags, FlagValues } from "../cli/command.ts";

/** Of lint and build. */
export const CACHE_FLAGS = {
  "no-cache": {
    description: { en: "Neither use nor keep results of other runs", zh: "不使用也不保存其他运行的结果" },
  },
} as const satisfies Flags;

/** Run from its sources, skillz could change with nothing to show it, so only the compiled binary has a cache. */
export function cacheOptions({ env }: Context, flags: FlagValues<typeof CACHE_FLAGS>): CacheOptions | undefined {
  if (flags["no-cache"] || !Bun.isStandaloneExecutable) return undefined;
  const { size, mtimeMs, ctimeMs } = statSync(process.execPath);
  // The bundler looks for packages in NODE_PATH too.
  const program = JSON.stringify([VERSION, size, mtimeMs, ctimeMs, env.NODE_PATH]);
  return { folder: join(cacheFolder(env), "results"), program };
}
