// Finds the user's own copy of an agent.

import { statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readTextIfExists } from "../../core/disk.ts";
import { toSkillzError, UsageError } from "../../core/errors.ts";
import { oneLine, shorten } from "../../core/escape.ts";
import { sha256 } from "../../core/files.ts";
import { findProgram } from "../../core/find-program.ts";
import { joinMessages, joinSentences, type Message } from "../../core/locale.ts";
import type { Environment } from "../../core/platform.ts";
import { runProcess } from "../../core/process.ts";
import { closest } from "../../core/suggest.ts";
import { HOSTS } from "../../hosts/table.ts";
import { writeAtomic } from "../../place/file.ts";
import type { Driver } from "./driver.ts";
import { DRIVERS } from "./drivers.ts";

export interface InstalledCli {
  readonly driver: Driver;
  readonly title: string;
  /** Absolute. */
  readonly program: string;
  readonly version: string;
  readonly env: Environment;
}

const VERSION = /\d+\.\d+\.\d+(?:-[\w.]*\w)?/;

/** Says which agents are on the PATH. It starts none. */
export function installedAgentsHint(env: Environment): Message | undefined {
  const flags = DRIVERS.filter((driver) => findProgram(driver.program, env)).map(({ host }) => `--agent ${host}`);
  if (flags.length === 0) return undefined;
  const { en, zh } = joinMessages(flags, { en: " or ", zh: " 或 " });
  return { en: `An agent that you have installed needs no key: ${en}.`, zh: `使用已安装的智能体则无需密钥：${zh}。` };
}

const INSTALL_HINT: Message = {
  en: "Install it and log in, or leave out --agent to use a model's key.",
  zh: "请安装并登录，或去掉 --agent，改用模型的密钥。",
};

function findDriver(typed: string): Driver {
  const word = typed.trim().toLowerCase();
  const driver = DRIVERS.find(({ host }) => host === word);
  if (driver) return driver;
  const ids = DRIVERS.map(({ host }) => host);
  const meant = DRIVERS.find(({ program }) => program === word)?.host ?? closest(word, ids);
  const hint = meant
    ? { en: `Did you mean ${meant}?`, zh: `你是指 ${meant} 吗？` }
    : { en: `It can start ${ids.join(", ")}.`, zh: `可以启动的有：${ids.join("、")}。` };
  const wording = { en: `skillz cannot start an agent "${typed}".`, zh: `skillz 无法启动智能体“${typed}”。` };
  throw new UsageError("unknown_host", wording, { hint });
}

/** Throws a UsageError for an agent that is unknown, is missing or does not start. */
export async function findCli(typed: string, env: Environment, cacheFolder?: string): Promise<InstalledCli> {
  const driver = findDriver(typed);
  const { title } = HOSTS[driver.host];
  const program = findProgram(driver.program, env);
  if (!program) {
    const wording = {
      en: `${title} is not installed: there is no ${driver.program} on the PATH.`,
      zh: `未安装 ${title}：PATH 中没有 ${driver.program}。`,
    };
    throw new UsageError("no_agent", wording, { hint: joinSentences(INSTALL_HINT, installedAgentsHint(env)) });
  }
  // Only cmd.exe can start such a launcher, and it would read the arguments as its own.
  if (/\.(?:cmd|bat)$/i.test(program)) {
    const wording = {
      en: `skillz cannot start the launcher ${program}.`,
      zh: `skillz 无法启动 ${program} 这样的启动脚本。`,
    };
    const hint = { en: `Install ${title} as an .exe, or use WSL.`, zh: `请安装 ${title} 的 .exe 版本，或使用 WSL。` };
    throw new UsageError("no_agent", wording, { hint });
  }
  return { driver, title, program, env, version: await readVersion(program, env, cacheFolder) };
}

/**
 * Some agents take seconds to say it, and a rerun is to start none, so it is kept until the program's file changes.
 * A version manager's launcher never changes, so it is also asked for anew each day.
 */
async function readVersion(program: string, env: Environment, cacheFolder: string | undefined): Promise<string> {
  const { ino, size, ctimeMs } = statSync(program);
  const stamp = `${ino} ${size} ${ctimeMs} ${new Date().toDateString()}\n`;
  const file = cacheFolder && join(cacheFolder, "agents", sha256(program));
  const kept = file ? readTextIfExists(file) : "";
  if (kept.startsWith(stamp)) return kept.slice(stamp.length);

  const asked = runProcess({ program, env }, ["--version"], { cwd: tmpdir(), capture: true });
  const { code, stdout, output } = await asked.catch((error) => ({
    code: 1,
    stdout: "",
    output: toSkillzError(error).message,
  }));
  if (code !== 0) {
    const said = shorten(oneLine(output), 300) || `exit ${code}`;
    throw new UsageError("no_agent", { en: `${program} does not start: ${said}`, zh: `${program} 无法启动：${said}` });
  }
  const version = VERSION.exec(stdout)?.[0] ?? shorten(oneLine(stdout), 40);
  try {
    if (file) writeAtomic(file, stamp + version);
  } catch {
    // The cache of results reports an unwritable folder.
  }
  return version;
}
