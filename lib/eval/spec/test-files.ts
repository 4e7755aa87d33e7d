import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isFolder, statIfExists } from "../../core/disk.ts";
import type { SkillFile } from "../../core/files.ts";
import { diskFile } from "../../core/folder.ts";
import { compareText } from "../../core/paths.ts";
import { neverContent } from "../../skill/shipping.ts";
import type { Target } from "../../source/targets.ts";

/** The YAML and JSON files that may hold a skill's tests, by their path from the skill. */
export type TestFiles = ReadonlyMap<string, SkillFile>;

/** Lists the skill's own folder, its evals/ and its tests/evals/. Tests do not ship, so they are not among a Skill's files. */
export function listTestFiles({ kind, path }: Pick<Target, "kind" | "path">): TestFiles {
  if (kind === "archive") return new Map();
  const evals = readdirSync(path).filter((name) => name.toLowerCase() === "evals" && isFolder(join(path, name)));
  const nested = isFolder(join(path, "tests/evals")) ? ["tests/evals/"] : [];
  const prefixes = ["", ...evals.map((name) => `${name}/`), ...nested];
  return new Map(prefixes.flatMap((prefix) => listDataFiles(path, prefix)));
}

/** Those directly in `prefix`, which is empty or ends in a slash. */
export function listDataFiles(folder: string, prefix: string): [string, SkillFile][] {
  return readdirSync(join(folder, prefix))
    .filter((name) => /\.(?:json|ya?ml)$/i.test(name) && !neverContent(name))
    .sort(compareText)
    .flatMap((name) => {
      const path = join(folder, prefix, name);
      const stats = statIfExists(path);
      if (!stats?.isFile()) return [];
      return [[prefix + name, diskFile(path, stats)]];
    });
}
