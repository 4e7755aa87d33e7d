import type { Stats } from "node:fs";
import { join } from "node:path";
import { realPath, statIfExists } from "../core/disk.ts";
import { textOf } from "../core/files.ts";
import { diskFile } from "../core/folder.ts";
import { LIMITS } from "../core/limits.ts";
import type { Outside, Travel } from "../skill/outside.ts";
import { findGitIgnored } from "./git-ignored.ts";

/** Answers from the disk, and goes there only when it is asked. */
export function outsideOnDisk(folder: string, findTravel: () => Travel): Outside {
  let real: string | undefined;
  let travel: Travel | undefined;

  /** What cannot be read is as good as absent. */
  function read<Result>(path: string, take: (place: string, stats: Stats) => Result): Result | undefined {
    try {
      // The system takes `..` from where a linked folder really lies.
      real ??= realPath(folder);
      const place = join(real, path);
      const stats = statIfExists(place);
      return stats && take(place, stats);
    } catch {
      return undefined;
    }
  }

  const outside: Outside = {
    travel: () => (travel ??= findTravel()),
    kindAt: (path) => read(path, (_, stats) => (stats.isDirectory() ? "folder" : "file")),
    textAt: (path) =>
      read(path, (place, stats) =>
        stats.isFile() && stats.size <= LIMITS.entryBytes ? textOf(diskFile(place, stats)) : undefined,
      ),
    gitIgnored: (paths) => findGitIgnored(folder, paths, outside),
  };
  return outside;
}
