// The third step: one run of `skillz check`. It leaves the verdict to the last, which has to report a failure too.
import { existsSync, mkdtempSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import {
  booleanInput,
  input,
  pathsInput,
  reasonOf,
  repositoryOf,
  runLogged,
  say,
  setOutputs,
  variable,
} from "./runner.mjs";

/** The runner's own credentials, and the files through which a process can steer the steps after it. */
const PRIVATE_NAME = /^(?:INPUT_|ACTIONS_|(?:GH|GITHUB)_(?:\w*TOKEN|ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)$)/i;
const GITHUB_TOKEN = /\b(?:gh[opsur]|github_pat)_\w{20}/;

function environment() {
  const inherited = Object.entries(process.env).filter(
    ([name, value = ""]) => !PRIVATE_NAME.test(name) && !GITHUB_TOKEN.test(value),
  );
  const keys = { ANTHROPIC_API_KEY: input("anthropic-api-key"), OPENAI_API_KEY: input("openai-api-key") };
  // Colour codes would reach the comment with an error.
  return Object.fromEntries([...inherited, ...Object.entries(keys).filter(([, key]) => key), ["NO_COLOR", "1"]]);
}

async function check() {
  const workspace = variable("GITHUB_WORKSPACE");
  const paths = pathsInput();
  const cwd = repositoryOf(workspace, paths);
  const reports = mkdtempSync(join(variable("RUNNER_TEMP"), "skillz-reports-"));
  const since = variable("SKILLZ_ACTION_SINCE");
  const args = [
    ...["strict", "cheap"].filter((name) => booleanInput(name, false)).map((name) => `--${name}`),
    ...["model", "locale"].filter(input).map((name) => `--${name}=${input(name)}`),
    ...(since ? [`--since=${since}`] : []),
    `--reports=${reports}`,
    "--",
    ...paths.map((path) => relative(cwd, resolve(workspace, path)) || "."),
  ];
  const program = variable("SKILLZ_ACTION_PROGRAM");
  const { code, complaint } = await runLogged(program, ["check", ...args], { cwd, env: environment() });
  const json = join(reports, "skillz.json");
  if (!existsSync(json)) {
    throw new Error(
      code === 0 ? say({ en: `${program} wrote no report.`, zh: `${program} 没有写出报告。` }) : complaint,
    );
  }
  const { failed, failedFiles } = JSON.parse(readFileSync(json, "utf8")).summary;
  // Where nothing has failed, only a fault of the run itself explains another code.
  if (code !== 0 && !failed && !failedFiles) throw new Error(complaint);
  process.stdout.write(readFileSync(join(reports, "skillz.github.txt")));
  return { reports };
}

setOutputs(await check().catch((error) => ({ problem: reasonOf(error) })));
