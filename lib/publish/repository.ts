// What Git knows of the published files. A folder that is in no repository, or a machine without git, gives no answer.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isFile } from "../core/disk.ts";
import { SkillzError } from "../core/errors.ts";
import { type GitOptions, runGit, withoutCredentials } from "../core/git.ts";
import { PLUGIN_FORMATS } from "../plugins/formats.ts";
import { type JsonObject, parseJsonFile } from "../plugins/json-file.ts";
import { PUBLISHED_FOLDER } from "../source/published-record.ts";

/** Gives what git printed, or undefined where it failed. */
export type GitQuery = (...args: string[]) => Promise<string | undefined>;

export function gitQueryIn(root: string, options: GitOptions): GitQuery {
  return async (...args) => {
    try {
      const { code, stdout } = await runGit(["--no-optional-locks", ...args], { ...options, cwd: root });
      return code === 0 ? stdout : undefined;
    } catch (error) {
      if (error instanceof SkillzError && error.code === "no_git") return undefined;
      throw error;
    }
  };
}

const pathsIn = (output: string | undefined): string[] => (output ?? "").split("\0").filter((path) => path !== "");

/** The address of `origin`, where other people can use it. */
export async function readOriginUrl(git: GitQuery): Promise<string | undefined> {
  const url = (await git("config", "--get", "remote.origin.url"))?.trim() ?? "";
  if (/^https?:\/\//i.test(url)) return withoutCredentials(url);
  // The user in an SSH address is the host's, such as git, and is needed.
  return /^(?:ssh:\/\/(?:\w+@)?[^@]+|\w+@[\w.-]+:[^@]+)$/.test(url) ? url : undefined;
}

const MANIFEST = PLUGIN_FORMATS.claude.manifest;

/** The manifest as the last commit has it. */
export async function readCommittedManifest(git: GitQuery): Promise<JsonObject | undefined> {
  const text = await git("cat-file", "blob", `HEAD:./${MANIFEST}`);
  return text === undefined ? undefined : parseJsonFile(MANIFEST, text).data;
}

/** The files in skills/ that differ from the commit which brought this version. */
export async function listChangesSinceVersion(git: GitQuery, version: string): Promise<string[]> {
  // A merged branch reaches users all at once, so it counts as one commit.
  const search = ["--first-parent", "-m", "--no-patch", "--no-show-signature", `-S${JSON.stringify(version)}`];
  const commit = (await git("log", "-1", "--format=%H", ...search, "--", MANIFEST))?.trim();
  const [changed, added] = await Promise.all([
    git("diff", "--name-only", "--relative", "--no-renames", "-z", commit || "HEAD", "--", PUBLISHED_FOLDER),
    git("ls-files", "--others", "--exclude-standard", "-z", "--", PUBLISHED_FOLDER),
  ]);
  return [...pathsIn(changed), ...pathsIn(added)];
}

/** Those of `paths`, from `root`, that `git add` would pass over. */
export async function listIgnored(root: string, git: GitQuery, paths: readonly string[]): Promise<string[]> {
  const tops = [...new Set(paths.map((path) => path.split("/", 1)[0] as string))];
  const ignored = await git("ls-files", "--others", "--ignored", "--exclude-standard", "-z", "--", ...tops);
  if (ignored !== undefined) {
    const found = new Set(pathsIn(ignored));
    return paths.filter((path) => found.has(path));
  }
  // Before `git init`, the root's own list still says what will happen.
  const list = join(root, ".gitignore");
  if (!isFile(list)) return [];
  const rules = (await import("ignore")).default().add(readFileSync(list, "utf8"));
  return paths.filter((path) => rules.ignores(path));
}
