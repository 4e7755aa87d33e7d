// Which files a .gitignore keeps out of their repository.
import { createRequire } from "node:module";
import ignore, { type Ignore } from "ignore";
import { GIT_SETTINGS, gitEnvironment } from "../core/git-settings.ts";
import { currentReadLog } from "../core/read-log.ts";
import type { Outside } from "../skill/outside.ts";

const MAX_MATCHERS = 50;
const MAX_ASKED = 100;
const GIT_TIMEOUT_MS = 5000;
/** By the text of the file, since the skills of one repository share theirs. */
const matchers = new Map<string, Ignore>();

function matcherFor(text: string): Ignore {
  if (matchers.size > MAX_MATCHERS) matchers.clear();
  const matcher = matchers.get(text) ?? ignore({ allowRelativePaths: true }).add(text);
  matchers.set(text, matcher);
  return matcher;
}

/**
 * `paths` start from the skill's real folder. A file that matches a pattern may have been added all the same, which
 * only Git knows. Starting it is slow, so it is asked only about the few that match. Without Git the answer is none.
 */
export function findGitIgnored(
  folder: string,
  paths: readonly string[],
  { travel, textAt }: Pick<Outside, "travel" | "textAt">,
): string[] {
  const { repository, route } = travel();
  if (repository === undefined) return [];
  const suspects = new Set<string>();
  const levels = repository === "." ? 0 : repository.split("/").length;
  for (let climb = 0; climb <= levels; climb++) {
    const text = textAt(`${"../".repeat(climb)}.gitignore`);
    if (!text) continue;
    const prefix = route.slice(route.length - climb);
    const matcher = matcherFor(text);
    for (const path of paths) if (matcher.ignores([...prefix, path].join("/"))) suspects.add(path);
  }
  return suspects.size > 0 ? askGitForIgnored(folder, [...suspects].slice(0, MAX_ASKED)) : [];
}

/** Those of `paths` that are ignored and were never added. None where Git gives no answer. */
export function askGitForIgnored(folder: string, paths: readonly string[]): string[] {
  currentReadLog()?.noteUnrepeatable();
  // Loading the module takes longer than linting a skill.
  const { spawnSync }: typeof import("node:child_process") = createRequire(process.execPath)("node:child_process");
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-per-directory=.gitignore", "--", ...paths];
  // biome-ignore lint/style/noProcessEnv: reading a skill takes no environment, and git needs the PATH that it would inherit.
  const env = gitEnvironment({ env: process.env });
  const options = { cwd: folder, env, encoding: "utf8", timeout: GIT_TIMEOUT_MS } as const;
  const { status, stdout } = spawnSync("git", [...GIT_SETTINGS, ...args], options);
  return status === 0 ? stdout.split("\0").filter(Boolean) : [];
}
