import { embeddedBun, findNode } from "../build/node.ts";
import type { Environment } from "../core/platform.ts";
import { type Executable, runProcess } from "../core/process.ts";
import { withScratch } from "../core/scratch.ts";

export interface ScriptRunner {
  /** Stops the last run, and starts another. */
  restart(script: string): Promise<void>;
  stop(): Promise<void>;
}

export interface RunnerOptions {
  /** As the user typed it, for their shell to read. */
  readonly args: string;
  readonly cwd: string;
  readonly env: Environment;
  onExit(code: number): void;
}

export function scriptRunner({ args, cwd, env, onExit }: RunnerOptions): ScriptRunner {
  let running: { controller: AbortController; done: Promise<void> } | undefined;
  async function stop(): Promise<void> {
    running?.controller.abort();
    await running?.done;
  }
  return {
    stop,
    async restart(script) {
      await stop();
      const controller = new AbortController();
      const { signal } = controller;
      const done = withScratch(async (scratch) => {
        const { code } = await runProcess(inShell(findNode(env) ?? embeddedBun(env, scratch), script, args), [], {
          cwd,
          signal,
        });
        if (!signal.aborted) onExit(code);
      });
      running = { controller, done };
    },
  };
}

/** The shell interprets what the user typed. The paths are passed as parameters, so it leaves them alone. */
function inShell({ program, args, env }: Executable, script: string, typed: string): Executable {
  const words = [program, ...(args ?? []), script];
  if (process.platform === "win32")
    return {
      program: process.execPath,
      args: ["exec", `${words.map((word) => Bun.$.escape(word)).join(" ")} ${typed}`],
      env: { ...env, BUN_BE_BUN: "1" },
    };
  // `exec` replaces the shell, which would otherwise print "Terminated" at each restart. Where the line has more
  // commands the shell must stay, and the trap makes it end quietly.
  const start = /[;&|\n]/.test(typed) ? "trap exit TERM;" : "exec";
  return { program: "/bin/sh", args: ["-c", `${start} "$@" ${typed}`, "sh", ...words], env };
}
