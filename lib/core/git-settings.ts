// How git is started. It is apart from git.ts, so that using it loads nothing that starts programs.
import { devNull } from "node:os";
import type { Environment } from "./platform.ts";

export interface GitOptions {
  readonly env: Environment;
  readonly signal?: AbortSignal | undefined;
  /** Whether somebody is at the terminal, whom git and ssh may ask for a password. */
  readonly mayPrompt?: boolean | undefined;
}

/** Git sets these for its hooks. Inherited, they would point every command at that hook's repository. */
const REPOSITORY_VARIABLE =
  /^GIT_(?:DIR|(?:IMPLICIT_)?WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|NAMESPACE|PREFIX|(?:SHALLOW|GRAFT)_FILE|CONFIG|DEFAULT_HASH|\w+_PATHSPECS|TRACE\w*|CURL_VERBOSE)$/i;

export function withoutRepositoryVariables(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLE.test(name)));
}

export const GIT_SETTINGS = [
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
    ...withoutRepositoryVariables(env),
    ...(gitDir !== undefined && { GIT_DIR: gitDir }),
    ...(!mayPrompt && { GIT_TERMINAL_PROMPT: "0", GCM_INTERACTIVE: "never" }),
    GIT_LITERAL_PATHSPECS: "1",
    GIT_NO_REPLACE_OBJECTS: "1",
    // Failures are told apart by their English.
    LC_ALL: "C",
  };
}
