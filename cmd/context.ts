import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { isFolder } from "../lib/core/disk.ts";
import { UsageError } from "../lib/core/errors.ts";
import { type Locale, parseLocale } from "../lib/core/locale.ts";
import { expandHome, relativePosix } from "../lib/core/paths.ts";
import { type Environment, homeFolder } from "../lib/core/platform.ts";
import { configFinder } from "../lib/workspace/config.ts";
import type { Context, FlagValues, GLOBAL_FLAGS } from "./command.ts";
import { createTerminal, type Streams } from "./terminal.ts";

/** What skillz takes from its process. */
export interface System extends Streams {
  readonly env: Environment;
  cwd(): string;
}

/** A context that can at least report an error, and the error if the flags or the configuration give one. */
export function createContext(
  system: System,
  flags: FlagValues<typeof GLOBAL_FLAGS>,
): { context: Context; problem: unknown } {
  // In the environment, --no-color also reaches the tests and scripts that skillz starts.
  const env: Environment = flags["no-color"] ? { ...system.env, NO_COLOR: "1", FORCE_COLOR: undefined } : system.env;
  const expand = (from: string, path: string): string => resolve(from, expandHome(path, homeFolder(env)));
  let cwd = ".";
  let configured: Locale | undefined;
  let problem: unknown;
  try {
    cwd = existingFolder(expand(system.cwd(), flags.cwd ?? "."));
    if (flags.locale !== undefined && !parseLocale(flags.locale)) throw unknownLocale(flags.locale);
    configured = configFinder()(cwd).locale;
  } catch (error) {
    problem = error;
  }
  const locale =
    parseLocale(flags.locale) ??
    parseLocale(env.SKILLZ_LOCALE) ??
    parseLocale(env.SKILL_KITS_LOCALE) ??
    configured ??
    parseLocale(env.LC_ALL || env.LANG) ??
    "en";
  const { json, quiet } = flags;
  const context: Context = {
    cwd,
    env,
    locale,
    json,
    quiet,
    terminal: createTerminal(system, { locale, quiet, env }),
    resolvePath: (path) => expand(cwd, path),
    showPath: (path) => relativePosix(cwd, path),
  };
  return { context, problem };
}

function existingFolder(path: string): string {
  if (isFolder(path)) return realpathSync(path);
  throw new UsageError("bad_usage", { en: `--cwd: ${path} is not a folder.`, zh: `--cwd：${path} 不是文件夹。` });
}

function unknownLocale(tag: string): UsageError {
  return new UsageError("bad_usage", {
    en: `--locale must be en or zh-CN, not "${tag}".`,
    zh: `--locale 只能是 en 或 zh-CN，而不是“${tag}”。`,
  });
}
