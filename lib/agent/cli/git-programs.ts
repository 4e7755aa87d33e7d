// An agent runs `git status` for itself, outside its sandbox, and a repository can have that start a program.
import { join } from "node:path";
import { isFolder, lstatIfExists } from "../../core/disk.ts";
import { type GitOptions, runGit } from "../../core/git.ts";

const HARMLESS_KEY =
  /^(?:core\.(?:repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|eol)|(?:user|init|branch|color|advice|pull|push)\..*|(?:commit|tag)\.gpgsign|remote\..*\.(?:url|pushurl|fetch)|extensions\.(?:objectformat|refstorage))$/;
/** The one hook that a command which only reads can start. */
const INDEX_HOOK = "hooks/post-index-change";

/** The first setting or file, of the repository at `folder`, that is not known to be harmless. */
export async function findGitProgram(folder: string, options: GitOptions): Promise<string | undefined> {
  const gitDir = join(folder, ".git");
  if (!lstatIfExists(gitDir)) return undefined;
  if (!isFolder(gitDir)) return ".git";
  const file = [INDEX_HOOK, "commondir"].find((path) => lstatIfExists(join(gitDir, path)));
  if (file) return `.git/${file}`;
  const git = async (...args: string[]): Promise<string[]> =>
    (await runGit(args, { ...options, gitDir, cwd: folder })).stdout.split("\0").filter(Boolean);
  const keys = await git("config", "--file", join(gitDir, "config"), "--list", "--name-only", "-z");
  const key = keys.find((name) => !HARMLESS_KEY.test(name));
  if (key) return key;
  // A submodule has settings of its own.
  const submodule = (await git("ls-files", "--stage", "-z")).find((entry) => entry.startsWith("160000 "));
  return submodule && `${submodule.slice(submodule.indexOf("\t") + 1)}/.git`;
}
