// The patterns of `lint.ignore`, which start from the folder of the configuration.
import { posix } from "node:path";
import picomatch from "picomatch";
import { parentsOf, relativePosix } from "../core/paths.ts";
import type { FoundTargets, Target } from "./targets.ts";

/** Tells whether a file of one skill is ignored, or with ".", the whole skill. */
export type IgnoreTest = (file: string) => boolean;

export const IGNORES_NOTHING: IgnoreTest = () => false;

/** The skills of one configuration share its compiled patterns. */
const matchers = new WeakMap<readonly string[], (path: string) => boolean>();

export function ignoreTestFor({ config, realPath }: Pick<Target, "config" | "realPath">): IgnoreTest {
  const patterns = config.lint.ignore;
  if (config.folder === undefined || patterns.length === 0) return IGNORES_NOTHING;
  const matches = matchers.get(patterns) ?? compilePatterns(patterns);
  matchers.set(patterns, matches);
  const skillFolder = relativePosix(config.folder, realPath);
  return (file) => matches(posix.join(skillFolder, file));
}

/**
 * As in .gitignore, a pattern with no slash inside matches at any depth, a folder covers its contents, and the last
 * match wins. Unlike there, `{a,b}` works and `!` reaches below an ignored folder, so a .gitignore library will not do.
 */
function compilePatterns(patterns: readonly string[]): (path: string) => boolean {
  const tests = patterns.map((written) => {
    const pattern = written.replace(/^!/, "").replaceAll("\\", "/").replace(/\/$/, "");
    const glob = pattern.includes("/") ? pattern.replace(/^\.?\//, "") : `**/${pattern}`;
    return { ignores: !written.startsWith("!"), matches: glob ? picomatch(glob, { dot: true }) : () => false };
  });
  const lastFirst = tests.reverse();
  return (path) => {
    const places = [path, ...parentsOf(path)];
    return lastFirst.find(({ matches }) => places.some((place) => matches(place)))?.ignores ?? false;
  };
}

/** Moves the skills that `lint.ignore` covers from the targets to the skipped. `applies` can spare some. */
export function withoutIgnored(
  { targets, skipped }: FoundTargets,
  applies: (target: Target) => boolean = () => true,
): FoundTargets {
  const ignored = new Set(targets.filter((target) => ignoreTestFor(target)(".") && applies(target)));
  return {
    targets: targets.filter((target) => !ignored.has(target)),
    skipped: [...skipped, ...[...ignored].map(({ path }) => ({ path, reason: "ignored" as const }))],
  };
}
