import { posix } from "node:path";
import picomatch from "picomatch";
import { parentsOf } from "../core/paths.ts";
import type { LintSettings } from "./settings.ts";

const matchers = new WeakMap<readonly string[], (path: string) => boolean>();

/** As in .gitignore: a pattern with no slash inside matches at any depth, a folder covers its contents, `!` excepts. */
function matcherOf(patterns: readonly string[]): (path: string) => boolean {
  const tests = patterns.map((written) => {
    const pattern = written.replace(/^!/, "").replaceAll("\\", "/").replace(/\/$/, "");
    const glob = pattern.includes("/") ? pattern.replace(/^\.?\//, "") : `**/${pattern}`;
    return { ignores: !written.startsWith("!"), matches: glob ? picomatch(glob, { dot: true }) : () => false };
  });
  return (path) => {
    const places = [path, ...parentsOf(path)];
    return tests.findLast(({ matches }) => places.some((place) => matches(place)))?.ignores ?? false;
  };
}

/** Whether `lint.ignore` covers a file of the skill, or with no file, the skill itself. */
export function isIgnored({ ignore, skillPath = "." }: LintSettings, file = "."): boolean {
  if (ignore.length === 0) return false;
  const matches = matchers.get(ignore) ?? matcherOf(ignore);
  matchers.set(ignore, matches);
  return matches(posix.join(skillPath, file));
}
