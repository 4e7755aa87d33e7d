import { resolve } from "node:path";
import { isFolder, realPath } from "../../lib/core/disk.ts";
import { UsageError } from "../../lib/core/errors.ts";
import { type Locale, parseLocale } from "../../lib/core/locale.ts";
import { expandHome, isWithin, relativePosix } from "../../lib/core/paths.ts";
import { type Environment, homeFolder } from "../../lib/core/platform.ts";
import { jsonLine } from "../../lib/report/json.ts";
import type { View } from "../../lib/report/reporter.ts";
import { configFinder } from "../../lib/source/config.ts";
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
    parseLocale(env.LC_ALL || env.LANG || windowsLocale()) ??
    "en";
  const { json, quiet } = flags;
  const terminal = createTerminal(system, { locale, quiet, env });
  const showPath = (path: string): string => relativePosix(cwd, path);
  const homePath = (path: string): string => {
    const home = homeFolder(env);
    return !isWithin(cwd, path) && isWithin(home, path) ? `~/${relativePosix(home, path)}` : showPath(path);
  };
  const view: View = { locale, quiet, paint: terminal.paint, say: terminal.say, showPath, homePath };
  const context: Context = {
    view,
    show(reporter, report) {
      if (json) terminal.document(jsonLine(reporter.json(report, view)));
      else terminal.show(reporter.text(report, view));
      terminal.show(reporter.notices?.(report, view) ?? []);
    },
    cwd,
    env,
    locale,
    json,
    quiet,
    terminal,
    resolvePath: (path) => expand(cwd, path),
    showPath,
  };
  return { context, problem };
}

/** Windows sets no LANG. */
const windowsLocale = (): string | undefined =>
  process.platform === "win32" ? Intl.DateTimeFormat().resolvedOptions().locale : undefined;

function existingFolder(path: string): string {
  if (isFolder(path)) return realPath(path);
  throw new UsageError("bad_usage", { en: `--cwd: ${path} is not a folder.`, zh: `--cwd：${path} 不是文件夹。` });
}

function unknownLocale(tag: string): UsageError {
  return new UsageError("bad_usage", {
    en: `--locale must be en or zh-CN, not "${tag}".`,
    zh: `--locale 只能是 en 或 zh-CN，而不是“${tag}”。`,
  });
}
