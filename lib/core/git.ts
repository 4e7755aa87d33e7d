// The one way to run the user's own git. Its configuration and credentials apply, but no hook does.
import { devNull } from "node:os";
import { SkillzError, systemCode, UsageError } from "./errors.ts";
import type { Environment } from "./platform.ts";
import { type ProcessOptions, type ProcessResult, runProcess } from "./process.ts";

export interface GitOptions {
  readonly env: Environment;
  readonly signal?: AbortSignal | undefined;
  /** Whether somebody is at the terminal, whom git and ssh may ask for a password. */
  readonly mayPrompt?: boolean | undefined;
}

export interface GitRepository extends GitOptions {
  /** Absolute. Named to git outright, so that it never searches for another. */
  readonly gitDir: string;
}

/** Git sets these for its hooks. Inherited, they would point every command at that hook's repository. */
const REPOSITORY_VARIABLE =
  /^GIT_(?:DIR|(?:IMPLICIT_)?WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|NAMESPACE|PREFIX|(?:SHALLOW|GRAFT)_FILE|CONFIG|DEFAULT_HASH|\w+_PATHSPECS|TRACE\w*|CURL_VERBOSE)$/i;

const SETTINGS = [
  `core.hooksPath=${devNull}`,
  "core.fsmonitor=false",
  "protocol.ext.allow=never",
  "gc.auto=0",
  "maintenance.auto=false",
].flatMap((setting) => ["-c", setting]);

export function gitEnvironment({ env, mayPrompt, gitDir }: GitOptions & { readonly gitDir?: string }): Environment {
  return {
    // A connection that falls silent is given up after a minute, unless the user says otherwise.
    GIT_HTTP_LOW_SPEED_LIMIT: "1",
    GIT_HTTP_LOW_SPEED_TIME: "60",
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLE.test(name))),
    ...(gitDir !== undefined && { GIT_DIR: gitDir }),
    ...(!mayPrompt && { GIT_TERMINAL_PROMPT: "0", GCM_INTERACTIVE: "never" }),
    GIT_LITERAL_PATHSPECS: "1",
    GIT_NO_REPLACE_OBJECTS: "1",
    // Failures are told apart by their English.
    LC_ALL: "C",
  };
}

/** Throws only where git is missing or the signal was aborted. The caller judges the exit code. */
export async function runGit(
  args: readonly string[],
  options: GitOptions & { readonly gitDir?: string } & Pick<ProcessOptions, "cwd">,
): Promise<ProcessResult> {
  const { cwd, mayPrompt, signal } = options;
  try {
    // A signal gives git a session of its own, in which ssh finds no terminal to wait on.
    const stop = mayPrompt ? undefined : (signal ?? new AbortController().signal);
    const git = { program: "git", args: SETTINGS, env: gitEnvironment(options) };
    const result = await runProcess(git, args, { cwd, capture: true, signal: stop });
    signal?.throwIfAborted();
    return result;
  } catch (error) {
    if (systemCode(error) !== "ENOENT") throw error;
    throw new SkillzError(
      "no_git",
      { en: "This needs git, which is not on the PATH.", zh: "此操作需要 git，但 PATH 中没有找到它。" },
      { hint: { en: "Install Git, and try again.", zh: "请安装 Git 后重试。" } },
    );
  }
}

/** Takes the user and password, and the query, out of every URL in a text. */
export function withoutCredentials(text: string): string {
  return text.replace(/(?<=:\/\/)[^\s/]*@/g, "").replace(/(:\/\/[^\s?'"]*)\?[^\s'"]*/g, "$1");
}

const MAX_QUOTED_LINES = 3;

/** What git said of a failure, on one line and safe to show. */
export function gitComplaint({ stderr, code }: ProcessResult): string {
  const lines = stderr.split(/[\r\n]+/).filter((line) => line.trim() && !/^(?:hint|warning):/i.test(line));
  const said = lines.slice(0, MAX_QUOTED_LINES).map((line) => line.replace(/^(?:fatal|error): /, "").trim());
  return withoutCredentials(said.join(" ")).slice(0, 500) || `exit code ${code}`;
}

export function gitFailure(result: ProcessResult): SkillzError {
  const said = gitComplaint(result);
  return new SkillzError("git_failed", { en: `git failed: ${said}`, zh: `git 执行失败：${said}` });
}

/** The repository around a folder, with the real path of its working tree. */
export async function findGitRepository(
  folder: string,
  options: GitOptions,
): Promise<GitRepository & { readonly root: string }> {
  const result = await runGit(["rev-parse", "--absolute-git-dir", "--show-toplevel"], { ...options, cwd: folder });
  const [gitDir, root] = result.stdout.split("\n");
  if (result.code === 0 && gitDir && root) return { ...options, gitDir, root };
  if (!/not a git repository|work tree/.test(result.stderr)) throw gitFailure(result);
  throw new UsageError("no_repository", {
    en: `${folder} is not in a Git repository.`,
    zh: `${folder} 不在 Git 仓库中。`,
  });
}

/** The full id of the commit that a revision such as `main~2` names, if it names one. */
export async function resolveCommit(repository: GitRepository, revision: string): Promise<string | undefined> {
  if (/^[-^]|\0/.test(revision)) return undefined;
  const args = ["rev-parse", "--verify", "--quiet", `${revision}^{commit}`];
  const { code, stdout } = await runGit(args, { ...repository, cwd: repository.gitDir });
  return code === 0 ? stdout.trim() : undefined;
}
