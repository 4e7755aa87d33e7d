// Where a skill's build goes when no folder is named. Both the binary and packSkill, on Node, look here.
import { dirname, join } from "node:path";
import { isFolder, resolveRealPath } from "../core/disk.ts";
import { sha256 } from "../core/files.ts";
import { cacheFolder, type Environment } from "../core/platform.ts";
import type { Target } from "./targets.ts";

/** Gets `<name>.zip`, and the unpacked `<name>/` too unless a host would load that as a second skill. */
export function distFolder({ kind, path }: Target): string {
  return join(kind === "folder" ? path : dirname(path), "dist");
}

/** Gets the unpacked `<name>/` of a skill whose dist/ a host would scan. */
export function cachedBuildFolder({ path }: Target, env: Environment): string {
  return join(cacheFolder(env), "builds", sha256(resolveRealPath(path)).slice(0, 16));
}

/** The unpacked skill that the last build left. Where there was no build, the place in dist/. */
export function findLastBuild(target: Target, name: string, env: Environment): string {
  const cached = join(cachedBuildFolder(target, env), name);
  return isFolder(cached) ? cached : join(distFolder(target), name);
}
