// The one way to run the user's own git. Its configuration and credentials apply, but no hook does.
import { SkillzError, systemCode, UsageError } from "./errors.ts";
import { GIT_SETTINGS, type GitOptions, gitEnvironment } from "./git-settings.ts";
import { type ProcessOptions, type ProcessResult, runProcess } from "./process.ts";

export { type GitOptions, gitEnvironment };

export interface GitRepository extends GitOptions {
  /** Absolute. Named to git outright, so that it never searches for another. */
  readonly gitDir: string;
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
    const git = { program: "git", args: GIT_SETTINGS, env: gitEnvironment(options) };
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
