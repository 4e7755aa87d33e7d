import { spawn } from "node:child_process";
import { constants } from "node:os";
import type { Environment } from "../../core/platform.ts";

/** Of a long output, this much of the start is kept, and as much of the end. */
const KEPT_BYTES = 16 * 1024;
const FLOOD_BYTES = 64 * 2 ** 20;
const DRAIN_MS = 500;
/** A shorter key is a local server's placeholder, such as `ollama`, which the PATH may well hold. */
const SECRET = /\S{12,}/;

export interface ProcessOptions {
  readonly cwd: string;
  readonly env: Environment;
  readonly timeoutMs: number;
  readonly signal?: AbortSignal | undefined;
  /** The program is a command line for the system's shell. */
  readonly shell?: boolean;
}

export interface Finished {
  /** As a shell reports it: 128 and the signal's number for a process that was killed. */
  readonly code: number;
  /** Both streams, without the middle of a long output. */
  readonly output: string;
  /** The limit that ended it, if one did. */
  readonly stopped?: "time" | "output" | undefined;
}

/** Runs a program with no input, within limits, and ends its process group with it. Rejects when aborted. */
export function runWithinLimits(program: string, args: readonly string[], options: ProcessOptions): Promise<Finished> {
  const { cwd, env, timeoutMs, signal, shell } = options;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const grouped = process.platform !== "win32";
    const child = spawn(program, args, { cwd, env, shell, detached: grouped, stdio: ["ignore", "pipe", "pipe"] });
    const output = new Excerpt();
    let stopped: Finished["stopped"];

    const kill = (): void => {
      try {
        if (child.pid !== undefined) process.kill(grouped ? -child.pid : child.pid, "SIGKILL");
      } catch {
        // Nothing was left of it.
      }
    };
    const stop = (limit: Finished["stopped"]): void => {
      stopped ??= limit;
      kill();
    };
    let timer = setTimeout(stop, timeoutMs, "time");
    const release = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", kill);
    };

    signal?.addEventListener("abort", kill);
    const streams = [child.stdout, child.stderr];
    for (const stream of streams) {
      stream.on("data", (chunk: Buffer) => {
        if (output.add(chunk) > FLOOD_BYTES) stop("output");
      });
    }
    child.on("error", (error) => {
      release();
      reject(error);
    });
    child.on("exit", () => {
      kill();
      release();
      // Unconfined, a daemon can leave the group and hold the pipes open for good.
      timer = setTimeout(() => streams.map((stream) => stream.destroy()), DRAIN_MS);
    });
    child.on("close", (code, killer) => {
      release();
      if (signal?.aborted) reject(signal.reason);
      else resolve({ code: code ?? 128 + constants.signals[killer ?? "SIGKILL"], output: output.text(), stopped });
    });
  });
}

/** The two ends of a stream, in constant memory. */
class Excerpt {
  #head = Buffer.alloc(0);
  #tail = Buffer.alloc(0);
  #bytes = 0;

  /** Gives the number of bytes seen so far. */
  add(chunk: Buffer): number {
    const room = KEPT_BYTES - this.#head.length;
    if (room > 0) this.#head = Buffer.concat([this.#head, chunk.subarray(0, room)]);
    this.#tail = Buffer.concat([this.#tail, chunk.subarray(room).subarray(-KEPT_BYTES)]).subarray(-KEPT_BYTES);
    this.#bytes += chunk.length;
    return this.#bytes;
  }

  text(): string {
    const missing = this.#bytes - this.#head.length - this.#tail.length;
    const gap = Buffer.from(missing > 0 ? `\n[${missing} bytes left out]\n` : "");
    return Buffer.concat([this.#head, gap, this.#tail]).toString();
  }
}

/** For the user's own programs, which may need the rest. CI often holds a key under a second name too. */
export function withoutModelKeys(env: Environment): Environment {
  const keys = [env.ANTHROPIC_API_KEY, env.OPENAI_API_KEY].flatMap((key) => key?.match(SECRET) ?? []);
  const isClean = ([name, value]: [string, string | undefined]): boolean =>
    !/^(?:ANTHROPIC|OPENAI)_/i.test(name) && !keys.some((key) => value?.includes(key));
  return Object.fromEntries(Object.entries(env).filter(isClean));
}
