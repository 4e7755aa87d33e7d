// For the commands that run until Ctrl-C.
import type { Executable } from "../../lib/core/process.ts";
import type { Context } from "./command.ts";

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
export function ownExecutable({ cwd, locale, env }: Context, flags: readonly string[] = []): Executable {
  return { program: process.execPath, args: [`--cwd=${cwd}`, `--locale=${locale}`, ...flags], env };
}
