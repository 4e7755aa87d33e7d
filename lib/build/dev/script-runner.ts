import type { Environment } from "../../core/platform.ts";
import { type Engine, runProcess, withScratch } from "../../core/process.ts";
import { embeddedBun, findNode } from "../node.ts";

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

/** The paths go in as parameters, so that no character of them is the shell's to read. */
function inShell({ program, args, env }: Engine, script: string, typed: string): Engine {
  const words = [program, ...args, script];
  if (process.platform === "win32")
    return {
      program: process.execPath,
      args: ["exec", `${words.map((word) => Bun.$.escape(word)).join(" ")} ${typed}`],
      env: { ...env, BUN_BE_BUN: "1" },
    };
  // A shell that stays prints "Terminated" at each restart. Where more commands need it, the trap has it wait for them.
  const start = /[;&|\n]/.test(typed) ? "trap exit TERM;" : "exec";
  return { program: "/bin/sh", args: ["-c", `${start} "$@" ${typed}`, "sh", ...words], env };
}
