// The first step: finds a skillz. The user's own, else a release, else one compiled from this action's checkout.
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { annotate, input, runLogged, say, setOutputs, step, variable } from "./runner.mjs";

const PROJECT = resolve(variable("GITHUB_ACTION_PATH"), "..");
const SUFFIX = process.platform === "win32" ? ".exe" : "";

/** @param {string} typed */
function named(typed) {
  const folders = /[/\\]/.test(typed) ? [""] : [...variable("PATH").split(delimiter), ""];
  const found = folders
    .map((folder) => resolve(variable("GITHUB_WORKSPACE"), folder, typed))
    .flatMap((path) => [path + SUFFIX, path])
    .find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  if (found) return found;
  throw new Error(
    say({
      en: `The input skillz names "${typed}", which is no file in the workspace or on the PATH.`,
      zh: `输入 skillz 指定了“${typed}”，但工作区和 PATH 中都没有这个文件。`,
    }),
  );
}

/**
 * From the repository that this action came from, so that both are trusted alike.
 * @param {string} version
 * @param {string} program
 */
async function download(version, program) {
  const repository = variable("SKILLZ_ACTION_REPOSITORY");
  const releases = repository && `${variable("GITHUB_SERVER_URL")}/${repository}/releases`;
  const env = { SKILLZ_BASE_URL: releases, ...process.env };
  const args = [join(PROJECT, "install.sh"), `--version=${version}`, `--dir=${dirname(program)}`];
  const { code, complaint } = await runLogged("sh", args, { env });
  return code === 0 ? undefined : complaint;
}

/** @param {string} program */
async function compile(program) {
  const { code, complaint } = await runLogged(process.execPath, ["scripts/bun.mjs", "scripts/compile.ts"], {
    cwd: PROJECT,
  });
  if (code !== 0) throw new Error(complaint);
  mkdirSync(dirname(program), { recursive: true });
  copyFileSync(join(PROJECT, "dist", `skillz${SUFFIX}`), `${program}.part`);
  renameSync(`${program}.part`, program);
}

/** @param {string} version Empty for this action's own. */
async function obtained(version) {
  // The runner empties this folder for each job, so only a second use in the same job finds it.
  const key = createHash("sha256").update(`${PROJECT}\n${version}`).digest("hex").slice(0, 16);
  const program = join(variable("RUNNER_TEMP"), `skillz-${key}`, `skillz${SUFFIX}`);
  if (existsSync(program)) return program;
  // A branch or a commit may be ahead of the release that its package.json names.
  const isTag = /^v\d+(?:\.\d+)*(?:-[\w.]+)?$/.test(variable("SKILLZ_ACTION_REF"));
  const release = version || (isTag && JSON.parse(readFileSync(join(PROJECT, "package.json"), "utf8")).version);
  if (release) {
    const complaint = await download(release, program);
    if (!complaint) return program;
    if (version) throw new Error(complaint);
    annotate(
      "notice",
      say({ en: `Compiling skillz instead. ${complaint}`, zh: `改为从源码编译 skillz。${complaint}` }),
    );
  }
  await compile(program);
  return program;
}

await step(async () => {
  const [typed, version] = [input("skillz"), input("version")];
  if (typed && version) {
    throw new Error(
      say({ en: "Give the input skillz or version, not both.", zh: "输入 skillz 和 version 只能指定一个。" }),
    );
  }
  setOutputs({ skillz: typed ? named(typed) : await obtained(version) });
});
