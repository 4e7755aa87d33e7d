// The ignore files that a host obeys inside a skills folder.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ignore from "ignore";
import { isFile } from "../core/disk.ts";

/** Each pattern is put below the folder of its file, and at the top a leading slash is simply lost, as in pi. */
function readPatterns(file: string, prefix: string): string[] {
  try {
    if (!isFile(file)) return [];
    const lines = readFileSync(file, "utf8").split(/\r?\n/);
    return lines
      .filter((line) => !/^\s*(?:#|$)/.test(line))
      .map((line) => line.replace(/^(!?)\/?/, (_, not) => not + prefix));
  } catch {
    // The host passes over a file that it cannot read.
    return [];
  }
}

/** Gives the file, relative to the root, that hides a skill. It reads the files above the skills once. */
export function ignoreFileFinder(
  names: readonly string[],
): (root: string, route: readonly string[], listed?: readonly string[]) => string | undefined {
  const known = new Map<string, string[]>();
  return (root, route, listed) => {
    const entry = [...route, "SKILL.md"].join("/");
    let matcher: ReturnType<typeof ignore> | undefined;
    let culprit: string | undefined;
    for (let depth = 0; depth <= route.length; depth++) {
      const prefix = route
        .slice(0, depth)
        .map((name) => `${name}/`)
        .join("");
      for (const name of depth === route.length && listed ? names.filter((name) => listed.includes(name)) : names) {
        const file = `${root}/${prefix}${name}`;
        const patterns = known.get(file) ?? readPatterns(join(file), prefix);
        known.set(file, patterns);
        if (patterns.length === 0) continue;
        matcher = (matcher ?? ignore({ allowRelativePaths: true })).add(patterns);
        culprit = matcher.ignores(entry) ? (culprit ?? prefix + name) : undefined;
      }
    }
    return culprit;
  };
}
