// The patterns of `lint.ignore`, which are those of .gitignore, from the folder of the configuration.
import { posix } from "node:path";
import ignore, { type Ignore } from "ignore";
import { relativePosix } from "../core/paths.ts";
import type { FoundTargets, Target } from "./targets.ts";

/** Tells whether a file of one skill is ignored, or with ".", the whole skill. */
export type IgnoreTest = (file: string) => boolean;

export const IGNORES_NOTHING: IgnoreTest = () => false;

/** No file has this name, so only a pattern that takes every name matches it. */
const ANY_NAME = "\0";

/** The skills of one configuration share its compiled patterns. */
const matchers = new WeakMap<readonly string[], Ignore>();

export function ignoreTestFor({ config, realPath }: Pick<Target, "config" | "realPath">): IgnoreTest {
  const patterns = config.lint.ignore;
  if (config.folder === undefined || patterns.length === 0) return IGNORES_NOTHING;
  const matcher =
    matchers.get(patterns) ?? ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns.map(toGitPattern));
  matchers.set(patterns, matcher);
  const skillFolder = relativePosix(config.folder, realPath);
  return (file) => {
    // A whole skill is ignored where a file of any name in it would be, as with `drafts/` and with `drafts/**`.
    return matcher.ignores(posix.join(skillFolder, file === "." ? ANY_NAME : file));
  };
}

/** A pattern may be typed as a path is: after `./`, or with backslashes. */
const toGitPattern = (written: string): string => written.replaceAll("\\", "/").replace(/^(!?)\.\//, "$1/");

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
