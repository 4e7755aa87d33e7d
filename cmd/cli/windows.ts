// What has to differ on Windows, for every command.
import type { System } from "./context.ts";

export function setUpWindows(): System {
  // Windows ignores the letter case of a variable's name, and spells one Path. A copy of the environment does not.
  const env = Object.fromEntries(Object.entries(process.env).map(([name, value]) => [name.toUpperCase(), value]));
  // Windows looks for a program in the current folder first, so a git.exe among a stranger's files would be run. This
  // comes after the copy, since the commands that users write themselves may count on that search.
  process.env.NoDefaultCurrentDirectoryInExePath = "1";
  return { env, stdout: process.stdout, stderr: process.stderr, cwd: () => process.cwd() };
}
