import { readFileSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { isAbsolute, join } from "node:path";

export type Environment = Readonly<Record<string, string | undefined>>;

export function homeFolder(env: Environment): string {
  return (process.platform === "win32" ? env.USERPROFILE : env.HOME) || homedir();
}

/** The login name. A container may run under a user who has none. */
export function userName(env: Environment): string | undefined {
  try {
    const name = env.USER || env.USERNAME || env.LOGNAME || userInfo().username;
    if (name !== "unknown") return name;
    // Bun looks no further than USER, which containers and CI often lack.
    return new RegExp(`^([^:\\n]+):[^:]*:${process.getuid?.()}:`, "m").exec(readFileSync("/etc/passwd", "utf8"))?.[1];
  } catch {
    return undefined;
  }
}

/** Where skillz keeps what must last: the store. */
export function dataFolder(env: Environment): string {
  return ownFolder(env, env.XDG_DATA_HOME, ".local/share", "Library/Application Support");
}

/** Where a user's files are saved before skillz replaces them. */
export const replacedFolder = (env: Environment): string => join(dataFolder(env), "replaced");

/** Where skillz keeps what it can make again. */
export function cacheFolder(env: Environment): string {
  const folder = ownFolder(env, env.XDG_CACHE_HOME, ".cache", "Library/Caches");
  // Windows has one folder for both, and clearing the cache must not take the store along.
  return folder === dataFolder(env) ? join(folder, "cache") : folder;
}

function ownFolder(env: Environment, xdg: string | undefined, linux: string, macos: string): string {
  if (xdg && isAbsolute(xdg)) return join(xdg, "skillz");
  if (process.platform === "win32") return join(env.LOCALAPPDATA || join(homeFolder(env), "AppData/Local"), "skillz");
  return join(homeFolder(env), process.platform === "darwin" ? macos : linux, "skillz");
}
