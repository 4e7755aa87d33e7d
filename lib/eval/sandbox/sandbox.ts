import { existsSync, lstatSync, readlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { realPath, resolveRealPath } from "../../core/disk.ts";
import { toSkillzError, UsageError } from "../../core/errors.ts";
import { oneLine } from "../../core/escape.ts";
import { findProgram } from "../../core/find-program.ts";
import { joinSentences, type Message } from "../../core/locale.ts";
import { isWithin } from "../../core/paths.ts";
import { type Environment, homeFolder } from "../../core/platform.ts";
import type { TreeLimits } from "../../core/process-tree.ts";
import { BUBBLEWRAP } from "./bubblewrap.ts";
import type { Confinement, SandboxPolicy } from "./confinement.ts";
import { findInterpreters, type Interpreter } from "./interpreters.ts";
import { SEATBELT } from "./seatbelt.ts";
import { findGitBash } from "./windows-shell.ts";
import { WorkFolder } from "./work-folder.ts";

const CONFINEMENTS: Partial<Record<NodeJS.Platform, Confinement>> = { linux: BUBBLEWRAP, darwin: SEATBELT };
const SYSTEM_PATH = "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin:/run/current-system/sw/bin";
const COMMAND_LIMITS: TreeLimits = { memoryBytes: 4 * 2 ** 30, processes: 256 };
const MEMORY_FOLDER_BYTES = 2 ** 30;

/** How commands are started on this machine. */
export interface Sandbox {
  readonly confined: boolean;
  readonly ownLoopback: boolean;
  readonly interpreters: readonly Interpreter[];
  /** For all the processes of one command together. */
  readonly limits: TreeLimits;
  readonly standIns?: Confinement["standIns"] | undefined;
  /** On Windows, the bash that runs commands. Without one, cmd.exe does. */
  readonly gitBash?: string | undefined;
  /** The user's own environment, for what is prepared outside the sandbox. No command sees it. */
  readonly userEnv: Environment;
  /** PATH, and what else no program of this system starts without. */
  readonly env: Environment;
  /** The words that go before a command to hold it to a work folder's paths. */
  prefix(
    folders: Pick<SandboxPolicy, "readable" | "writable" | "cwd" | "port">,
    interpreters: readonly Interpreter[],
  ): string[];
}

export interface SandboxOptions {
  readonly env: Environment;
  readonly cwd: string;
  /** The user's folders, beside the home folder and `cwd`. */
  readonly projects: readonly string[];
  /** What the caller offers on a machine with no sandbox. It ends the hint of that error. */
  readonly alternative?: Message | undefined;
}

/** Throws a UsageError, "no_sandbox", where this machine has none that starts. */
export async function openSandbox({ env, cwd, projects, alternative }: SandboxOptions): Promise<Sandbox> {
  const noSandbox = (why: Message, remedy: Message): UsageError => {
    const wording = { en: `No sandbox: ${why.en}.`, zh: `没有可用的沙箱：${why.zh}。` };
    return new UsageError("no_sandbox", wording, { hint: joinSentences(remedy, alternative) });
  };
  const confinement = CONFINEMENTS[process.platform];
  if (!confinement) {
    throw noSandbox(
      { en: `skillz has none for ${process.platform}`, zh: `skillz 不支持 ${process.platform} 上的沙箱` },
      { en: "Use Linux (WSL 2 will do) or macOS.", zh: "请使用 Linux（WSL 2 亦可）或 macOS。" },
    );
  }
  const name = confinement.program;
  const program = findProgram(name, env);
  if (!program) throw noSandbox({ en: `${name} is not installed`, zh: `未安装 ${name}` }, confinement.install);

  const interpreters = await findInterpreters(env, cwd);
  const hidden = [homeFolder(env), cwd, ...projects].map(resolveRealPath);
  const memoryFolderBytes = (await confinement.limitsFolders?.(program).catch(() => false))
    ? MEMORY_FOLDER_BYTES
    : undefined;
  const sandbox: Sandbox = {
    confined: true,
    ownLoopback: confinement.ownLoopback,
    standIns: confinement.standIns,
    interpreters,
    limits: COMMAND_LIMITS,
    userEnv: env,
    env: { PATH: SYSTEM_PATH },
    prefix(own, used) {
      const { readable, links } = findInterpreterPaths(used, hidden);
      return [
        program,
        ...confinement.arguments({
          ...own,
          hidden,
          links,
          memoryFolderBytes,
          readable: [...readable, ...own.readable],
        }),
      ];
    },
  };
  const trial = await WorkFolder.with(sandbox, { inputs: new Map() }, (workFolder) =>
    workFolder.run("true", { timeoutMs: 30_000 }).catch((error) => ({ code: 1, output: toSkillzError(error).message })),
  );
  if (trial.code === 0) return sandbox;
  const said = oneLine(trial.output) || `exit ${trial.code}`;
  throw noSandbox(
    { en: `${name} cannot start here (${said})`, zh: `${name} 无法在此启动（${said}）` },
    confinement.repair,
  );
}

/** For --no-sandbox. The folder is still fresh and the environment empty, but a command can do all that the user can. */
export async function withoutSandbox({ env, cwd }: Pick<SandboxOptions, "env" | "cwd">): Promise<Sandbox> {
  const { PATH = SYSTEM_PATH, SYSTEMROOT: SystemRoot, PATHEXT } = env;
  return {
    confined: false,
    ownLoopback: false,
    interpreters: await findInterpreters(env, cwd),
    limits: COMMAND_LIMITS,
    gitBash: process.platform === "win32" ? findGitBash(PATH) : undefined,
    userEnv: env,
    env: { PATH, SystemRoot, PATHEXT },
    prefix: () => [],
  };
}

/** What the interpreters need in order to start, and no more: their prefix may be ~/.local, or the home folder. */
function findInterpreterPaths(
  interpreters: readonly Interpreter[],
  hidden: readonly string[],
): Pick<SandboxPolicy, "readable" | "links"> {
  const holdsNoneHidden = (path: string): boolean => !hidden.some((folder) => isWithin(resolveRealPath(path), folder));
  const readable = interpreters.flatMap(({ executable, prefixes, libraries }) => [
    realPath(executable),
    ...libraries,
    ...prefixes.map((prefix) => join(prefix, "pyvenv.cfg")),
    ...prefixes.filter(holdsNoneHidden).flatMap((prefix) => [join(prefix, "lib"), join(prefix, "lib64")]),
  ]);
  return {
    readable: readable.filter((path) => existsSync(path)).flatMap((path) => [path, realPath(path)]),
    links: [...new Set(interpreters.flatMap(({ executable }) => linksFrom(executable)))],
  };
}

/** Each name on the way from `path` to the real file. A virtual environment's Python is often a link to a link. */
function linksFrom(path: string): string[] {
  if (realPath(path) === path) return [];
  return [
    path,
    ...(lstatSync(path).isSymbolicLink() ? linksFrom(resolve(realPath(dirname(path)), readlinkSync(path))) : []),
  ];
}
