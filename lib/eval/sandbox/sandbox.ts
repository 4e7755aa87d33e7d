import { existsSync } from "node:fs";
import { join } from "node:path";
import { realPath, resolveRealPath } from "../../core/disk.ts";
import { toSkillzError, UsageError } from "../../core/errors.ts";
import { oneLine } from "../../core/escape.ts";
import type { Message } from "../../core/locale.ts";
import { isWithin } from "../../core/paths.ts";
import { type Environment, homeFolder } from "../../core/platform.ts";
import { BUBBLEWRAP } from "./bubblewrap.ts";
import type { Confinement, Policy } from "./confinement.ts";
import { findInterpreters, type Interpreter } from "./interpreters.ts";
import { Room, type Sandbox } from "./room.ts";
import { SEATBELT } from "./seatbelt.ts";

const CONFINEMENTS: Partial<Record<NodeJS.Platform, Confinement>> = { linux: BUBBLEWRAP, darwin: SEATBELT };
const SYSTEM_PATH = "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin:/run/current-system/sw/bin";

export interface Surroundings {
  readonly env: Environment;
  readonly cwd: string;
  /** The user's folders, beside the home folder and `cwd`. */
  readonly projects: readonly string[];
}

/** Throws a UsageError, "no_sandbox", where this machine has none that starts. */
export async function openSandbox({ env, cwd, projects }: Surroundings): Promise<Sandbox> {
  const confinement = CONFINEMENTS[process.platform];
  if (!confinement) {
    throw noSandbox(
      { en: `skillz has none for ${process.platform}`, zh: `skillz 不支持 ${process.platform} 上的沙箱` },
      { en: "Use Linux (WSL 2 will do) or macOS.", zh: "请使用 Linux（WSL 2 亦可）或 macOS。" },
    );
  }
  const name = confinement.program;
  const program = Bun.which(name, { PATH: env.PATH ?? "" });
  if (!program) throw noSandbox({ en: `${name} is not installed`, zh: `未安装 ${name}` }, confinement.install);

  const interpreters = await findInterpreters(env, cwd);
  const hidden = [homeFolder(env), cwd, ...projects].map(resolveRealPath);
  const { readable, links } = partsOf(interpreters, hidden);
  const sandbox: Sandbox = {
    confined: true,
    interpreters,
    env: { PATH: SYSTEM_PATH },
    prefix: (own) => [
      program,
      ...confinement.arguments({ ...own, hidden, links, readable: [...readable, ...own.readable] }),
    ],
  };
  const trial = await Room.with(sandbox, { inputs: new Map() }, (room) =>
    room.run("true", { timeoutMs: 30_000 }).catch((error) => ({ code: 1, output: toSkillzError(error).message })),
  );
  if (trial.code === 0) return sandbox;
  const said = oneLine(trial.output) || `exit ${trial.code}`;
  throw noSandbox(
    { en: `${name} cannot start here (${said})`, zh: `${name} 无法在此启动（${said}）` },
    confinement.repair,
  );
}

/** For --no-sandbox. The folder is still fresh and the environment empty, but a command can do all that the user can. */
export async function withoutSandbox({ env, cwd }: Surroundings): Promise<Sandbox> {
  const { PATH = SYSTEM_PATH, SystemRoot, PATHEXT } = env;
  const interpreters = await findInterpreters(env, cwd);
  return { confined: false, interpreters, env: { PATH, SystemRoot, PATHEXT }, prefix: () => [] };
}

/** What the interpreters need in order to start, and no more: their prefix may be ~/.local, or the home folder. */
function partsOf(interpreters: readonly Interpreter[], hidden: readonly string[]): Pick<Policy, "readable" | "links"> {
  const holdsNoneHidden = (path: string): boolean => !hidden.some((folder) => isWithin(resolveRealPath(path), folder));
  const readable = interpreters.flatMap(({ executable, prefixes, libraries }) => [
    realPath(executable),
    ...libraries,
    ...prefixes.map((prefix) => join(prefix, "pyvenv.cfg")),
    ...prefixes.filter(holdsNoneHidden).flatMap((prefix) => [join(prefix, "lib"), join(prefix, "lib64")]),
  ]);
  return {
    readable: readable.filter((path) => existsSync(path)).flatMap((path) => [path, realPath(path)]),
    links: interpreters.map(({ executable }) => executable).filter((path) => realPath(path) !== path),
  };
}

function noSandbox(why: Message, hint: Message): UsageError {
  return new UsageError("no_sandbox", { en: `No sandbox: ${why.en}.`, zh: `没有可用的沙箱：${why.zh}。` }, { hint });
}
