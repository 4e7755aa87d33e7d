import { posix } from "node:path";
import ignore, { type Ignore } from "ignore";
import { realPath } from "../core/disk.ts";
import { relativePosix } from "../core/paths.ts";
import type { LintSettings } from "./lint-settings.ts";

/** Tells whether `lint.ignore` covers a file of one skill, or with ".", the skill itself. */
export type IgnoreTest = (file: string) => boolean;

const matchers = new WeakMap<readonly string[], Ignore>();

/** The patterns are those of .gitignore, from the folder of the configuration. `skillFolder` is absolute. */
export function ignoreTestFor(
  { folder, lint }: { readonly folder: string | undefined; readonly lint: LintSettings },
  skillFolder: string,
): IgnoreTest {
  if (folder === undefined || lint.ignore.length === 0) return () => false;
  // Unlike Git, this also takes a pattern as a path is typed: after ./ or with backslashes.
  const patterns = (): string[] => lint.ignore.map((text) => text.replaceAll("\\", "/").replace(/^(!?)\.\//, "$1/"));
  const matcher = matchers.get(lint.ignore) ?? ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns());
  matchers.set(lint.ignore, matcher);
  const prefix = relativePosix(folder, realPath(skillFolder));
  return (file) => {
    const path = posix.join(prefix, file);
    return path !== "." && matcher.ignores(file === "." ? `${path}/` : path);
  };
}
