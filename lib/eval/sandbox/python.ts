// Installs what a skill's Python scripts declare, while there is still a network.

import { dirname, join } from "node:path";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { resolveRealPath } from "../../core/disk.ts";
import { SkillzError, toSkillzError } from "../../core/errors.ts";
import { oneLine, quoteShell, shorten } from "../../core/escape.ts";
import { type Files, textOf } from "../../core/files.ts";
import { findProgram } from "../../core/find-program.ts";
import { joinSentences, type Message } from "../../core/locale.ts";
import { runProcess } from "../../core/process.ts";
import { parseInlineMetadata } from "../../lint/python/inline-metadata.ts";
import { isRequirement } from "../../lint/python/requirements.ts";
import { withoutModelKeys } from "../../model/keys.ts";
import { writeAtomic } from "../../place/file.ts";
import { ENTRY_FILE } from "../../skill/manifest.ts";
import { findPython, type Interpreter } from "./interpreters.ts";
import type { Sandbox } from "./sandbox.ts";

const INSTALL_MS = 600_000;

export interface PythonNeeds {
  readonly requirements: readonly string[];
  /** Such as `>=3.10`. */
  readonly versions: readonly string[];
}

/** The packages of a requirements.txt. Its options are left out: a skill must not choose the index, or name local files. */
function parseRequirements(text: string): string[] {
  const lines = text.replace(/\\\r?\n/g, " ").split(/\r?\n/);
  return lines.map((line) => line.replace(/(?:^|\s)(?:#|--hash).*/, "").trim()).filter(isRequirement);
}

/** From each PEP 723 block and requirements.txt. Undefined where the skill has neither. */
function pythonNeedsOf(files: Files): PythonNeeds | undefined {
  const texts = (name: RegExp): string[] => [...files].flatMap(([path, file]) => (name.test(path) ? textOf(file) : []));
  const blocks = texts(/\.py$/i)
    .flatMap((text) => parseInlineMetadata(text) ?? [])
    .filter(({ problem }) => !problem);
  // One that lies deeper belongs to a template or an example.
  const listed = texts(/^(?:scripts\/)?requirements\.txt$/i).flatMap(parseRequirements);
  if (blocks.length + listed.length === 0) return undefined;
  return {
    requirements: [...new Set([...blocks.flatMap(({ dependencies }) => dependencies), ...listed])],
    versions: [...new Set(blocks.flatMap(({ requiresPython }) => requiresPython || []))],
  };
}

/** The sandbox for a skill's tasks. A failed install is only a warning, since the user's own Python may have the packages. */
export async function withSkillPackages(
  sandbox: Sandbox,
  files: Files,
  scratch: string,
  signal: AbortSignal,
): Promise<{ sandbox: Sandbox; problems: Diagnostic[] }> {
  const needs = pythonNeedsOf(files);
  const folder = join(scratch, crypto.randomUUID());
  try {
    return { sandbox: needs ? await withPythonPackages(sandbox, needs, folder, signal) : sandbox, problems: [] };
  } catch (error) {
    signal.throwIfAborted();
    const { wording: message, hint } = toSkillzError(error);
    return { sandbox, problems: [{ rule: "task-error", severity: "warn", file: ENTRY_FILE, message, hint }] };
  }
}

/**
 * The sandbox with a new virtual environment at `folder` as its Python. uv runs unconfined, with the user's own index
 * and cache, so it takes only wheels: building a package would run its code. Throws "python_install".
 */
async function withPythonPackages(
  sandbox: Sandbox,
  { requirements, versions }: PythonNeeds,
  folder: string,
  signal: AbortSignal,
): Promise<Sandbox> {
  const env = withoutModelKeys(sandbox.userEnv);
  const program = findProgram("uv", env);
  if (!program && requirements.length === 0) return sandbox;
  if (!program) throw notInstalled({ en: "uv is not on the PATH.", zh: "PATH 中没有 uv。" });
  const byAddress = requirements.find((requirement) => /^[^;]*@|\.(?:whl|zip|gz)$/.test(requirement));
  if (byAddress) {
    throw notInstalled({ en: `"${byAddress}" does not come from an index.`, zh: `“${byAddress}”并非来自软件包索引。` });
  }

  const uv = async (args: readonly string[], input = ""): Promise<string> => {
    const options = { cwd: dirname(folder), capture: true, input, signal, timeoutMs: INSTALL_MS };
    const { code, stdout, stderr } = await runProcess({ program, env }, ["--color=never", ...args], options);
    signal.throwIfAborted();
    if (code === 0) return stdout.trim();
    const said = shorten(oneLine(stderr), 500);
    throw notInstalled({ en: `uv says: ${said}`, zh: `uv 报告：${said}` });
  };
  const own = sandbox.interpreters.find(({ names }) => names.includes("python3"));
  const version = versions.join(",") || own?.executable;
  await uv([
    "venv",
    "--quiet",
    "--no-project",
    "--system-site-packages",
    ...(version ? [`--python=${version}`] : []),
    folder,
  ]);
  await uv(["pip", "install", "--quiet", "--no-build", `--python=${folder}`, "-r", "-"], requirements.join("\n"));

  const programs = join(folder, process.platform === "win32" ? "Scripts" : "bin");
  const [python] = await findPython(join(programs, "python"), env, dirname(folder));
  if (!python) throw notInstalled({ en: "Its Python does not start.", zh: "其中的 Python 无法启动。" });
  const kept = own ? shareOwnPackages(own, python) : [];
  return {
    ...sandbox,
    interpreters: [
      ...sandbox.interpreters.filter((interpreter) => interpreter !== own),
      { ...python, libraries: [...python.libraries, ...kept, folder], programs },
      ...offlineInstallers(program, folder),
    ],
  };
}

/** A task's checks may import what the user has installed. That comes last, and only into the same Python. */
function shareOwnPackages(own: Interpreter, created: Interpreter): string[] {
  const [ownStandard = "", ...ownPackages] = own.libraries;
  const [standard = "", packages = ""] = created.libraries;
  if (resolveRealPath(ownStandard) !== resolveRealPath(standard)) return [];
  writeAtomic(join(packages, "user.pth"), ownPackages.join("\n"));
  return ownPackages;
}

/** Skills say `uv run x.py` and `pip install …`. Pointed at the environment, both find their packages already there. */
function offlineInstallers(executable: string, folder: string): Interpreter[] {
  const settings = `export VIRTUAL_ENV=${quoteShell(folder)} UV_OFFLINE=1 UV_NO_CACHE=1`;
  const uv = { executable, prefixes: [], libraries: [] };
  return [
    { ...uv, names: ["uv"], prelude: `${settings}\nif [ "$1" = run ]; then shift; set -- run --active "$@"; fi` },
    { ...uv, names: ["pip", "pip3"], prelude: `${settings}\nset -- pip "$@"` },
  ];
}

function notInstalled(why: Message): SkillzError {
  const wording = { en: "The skill's Python packages were not installed.", zh: "未能安装该技能的 Python 软件包。" };
  const hint = {
    en: "The tasks use your own Python instead, with the packages of its active virtual environment.",
    zh: "任务将改用你自己的 Python，以及当前虚拟环境中的软件包。",
  };
  return new SkillzError("python_install", joinSentences(wording, why), { hint });
}
