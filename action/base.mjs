// The second step: the revision for --since. It may need the token to fetch, so it runs before any code of the skills.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { annotate, input, pathsInput, repositoryOf, say, setOutputs, step, variable } from "./runner.mjs";

const FETCH_MINUTES = 5;

/**
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
function git(args, env = {}) {
  const { status, stdout } = spawnSync("git", args, {
    cwd: repositoryOf(variable("GITHUB_WORKSPACE"), pathsInput()),
    env: { ...process.env, GIT_TERMINAL_PROMPT: "0", ...env },
    encoding: "utf8",
    timeout: FETCH_MINUTES * 60_000,
  });
  return status === 0 ? stdout.trim() : undefined;
}

/** @param {string} revision */
const commitOf = (revision) => git(["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);

/** The token as a header for GitHub's own server only. It is in no argument, and is written to no file. */
function tokenSettings() {
  const login = Buffer.from(`x-access-token:${input("github-token")}`).toString("base64");
  return {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: `http.${variable("GITHUB_SERVER_URL")}/.extraheader`,
    GIT_CONFIG_VALUE_0: `AUTHORIZATION: basic ${login}`,
  };
}

/** @param {string} revision */
function fetchCommit(revision) {
  // A depth would cut the history of a whole clone, which later steps may need.
  const depth = git(["rev-parse", "--is-shallow-repository"]) === "true" ? ["--depth=1"] : [];
  const name = revision.replace(/^origin\//, "");
  const args = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", ...depth, "--", "origin", name];
  // A checkout that kept its credentials must not get a second header.
  const fetched = git(args) ?? (input("github-token") ? git(args, tokenSettings()) : undefined);
  return fetched === undefined ? undefined : commitOf("FETCH_HEAD");
}

await step(async () => {
  const asked = input("since");
  const base = JSON.parse(readFileSync(variable("GITHUB_EVENT_PATH"), "utf8")).pull_request?.base?.sha;
  const revision = /^(?:true|)$/i.test(asked) ? base : /^false$/i.test(asked) ? undefined : asked;
  if (!revision) return;
  // With a colon, git would take it for a branch to write.
  const since = commitOf(revision) ?? (revision.includes(":") ? undefined : fetchCommit(revision));
  if (since) return setOutputs({ since });
  annotate(
    "warning",
    say({
      en: `${revision} could not be fetched, so every finding counts. Check out with fetch-depth: 0, or give the job "contents: read".`,
      zh: `无法获取 ${revision}，因此所有问题都会计入。请在检出时设置 fetch-depth: 0，或为作业授予“contents: read”权限。`,
    }),
  );
});
