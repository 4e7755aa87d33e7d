import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { realPath } from "./disk.ts";
import type { Environment } from "./platform.ts";

/** A way to run JavaScript. */
export interface Engine {
  readonly program: string;
  readonly args: readonly string[];
  readonly env: Environment;
}

const GRACE_MS = 3000;

export interface RunOptions {
  readonly cwd: string;
  /** Gives back what it prints, where the default is to share this process's streams. */
  readonly capture?: boolean | undefined;
  /** Asks it, and all that it has started, to end; after three seconds, insists. */
  readonly signal?: AbortSignal | undefined;
}

export interface Ended {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

export function runProcess(
  engine: Engine,
  args: readonly string[],
  { cwd, capture, signal }: RunOptions,
): Promise<Ended> {
  const ownGroup = signal !== undefined && process.platform !== "win32";
  const stdio = capture ? (["ignore", "pipe", "pipe"] as const) : (["inherit", "inherit", "inherit"] as const);
  const child = spawn(engine.program, [...engine.args, ...args], {
    cwd,
    env: engine.env,
    stdio: [...stdio],
    detached: ownGroup,
  });
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name]?.setEncoding("utf8").on("data", (text: string) => {
      printed[name] += text;
    });
  }

  function send(name: NodeJS.Signals): void {
    try {
      if (child.pid) process.kill(ownGroup ? -child.pid : child.pid, name);
    } catch {
      // It has ended already.
    }
  }

  let timer: ReturnType<typeof setTimeout> | undefined;
  const stop = (): void => {
    send("SIGTERM");
    timer = setTimeout(send, GRACE_MS, "SIGKILL");
  };
  if (signal?.aborted) stop();
  signal?.addEventListener("abort", stop);
  return new Promise<Ended>((resolve, reject) => {
    child.on("error", reject).on("close", (code) => resolve({ code: code ?? 1, ...printed }));
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
    if (signal?.aborted) send("SIGKILL");
  });
}

export async function withScratch<T>(job: (folder: string) => Promise<T>): Promise<T> {
  const folder = realPath(mkdtempSync(join(tmpdir(), "skillz-")));
  try {
    return await job(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
