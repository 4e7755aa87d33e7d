import type { Message } from "../../lib/core/locale.ts";
import type { Engine } from "../../lib/core/process.ts";
import type { Context } from "./command.ts";

export const WATCHING: Message = {
  en: "Watching for changes. Press Ctrl-C to stop.",
  zh: "正在监听文件变动，按 Ctrl-C 退出。",
};

export const NO_NODE: Message = {
  en: "Node 18 or later was not found, so the Bun inside skillz runs the code. A built skill needs Node, which may behave differently.",
  zh: "未找到 Node 18 或更高版本，改用 skillz 内置的 Bun 运行。构建后的技能需要 Node，其行为可能有所不同。",
};

/** For a job whose ordinary end is Ctrl-C. */
export async function untilInterrupted<T>(job: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  const names = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  for (const name of names) process.on(name, stop);
  try {
    return await job(controller.signal);
  } finally {
    for (const name of names) process.off(name, stop);
  }
}

/** This binary again, in the same folder and language. */
export function selfOf({ cwd, locale, env }: Context): Engine {
  return { program: process.execPath, args: [`--cwd=${cwd}`, `--locale=${locale}`], env };
}
