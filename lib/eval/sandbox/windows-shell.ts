import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { findProgram } from "../../core/find-program.ts";

/** The bash of Git for Windows, which agents use there too. The `bash` on the PATH may be WSL's, with other paths. */
export function findGitBash(PATH: string): string | undefined {
  const git = findProgram("git", { PATH });
  // git.exe lies in cmd/, bin/ or mingw64/bin/.
  const candidates = git ? ["..", "../.."].map((up) => join(dirname(git), up, "bin/bash.exe")) : [];
  return candidates.find((path) => existsSync(path));
}
