import { spawn } from "node:child_process";
import { constants } from "node:os";
import { LineSplitter } from "./lines.ts";
import { onExit } from "./on-exit.ts";
import type { Environment } from "./platform.ts";
import { exceededLimit, type TreeLimits } from "./process-tree.ts";

/** A program, with the arguments that always come first and its whole environment. */
export interface Executable {
  readonly program: string;
  readonly args?: readonly string[];
  readonly env: Environment;
}

export interface ProcessOptions {
  readonly cwd: string;
  /** Collects what it prints. Without this, it shares this process's streams. */
  readonly capture?: boolean | undefined;
  /** Under `capture`: keeps only this much of the start of a long output, and as much of its end. */
  readonly keptBytes?: number | undefined;
  /** Under `capture`: its standard input, which is otherwise empty. */
  readonly input?: string | Uint8Array | undefined;
  /** Under `capture`: gets each line as it arrives. A line then has a limit, in place of the whole output. */
  readonly onLine?: ((line: string, stream: "stdout" | "stderr") => void) | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly timeoutMs?: number | undefined;
  /** For it and all that it starts, together. They are checked ten times a second, on Linux only. */
  readonly limits?: TreeLimits | undefined;
  /** When it is stopped, the time between SIGTERM and SIGKILL. */
  readonly graceMs?: number | undefined;
  /** The program is a command line for the system's shell. */
  readonly shell?: boolean | undefined;
}

export interface ProcessResult {
  /** As a shell reports it: 128 and the signal's number for a process that was killed. */
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
  /** Both streams, in the order in which they arrived. */
  readonly output: string;
  /** Why it was stopped, if it was. */
  readonly stopped?: "abort" | "time" | "output" | "memory" | "processes" | undefined;
}

/** A captured process that prints more is stopped. */
const MAX_OUTPUT_BYTES = 64 * 2 ** 20;
const LIMIT_CHECK_MS = 100;
const MAX_LINE_BYTES = 32 * 2 ** 20;
const DEFAULT_GRACE_MS = 3000;
/** A daemon can leave the process group and hold the pipes open for good, so they are closed this long after the exit. */
const DRAIN_MS = 500;

/**
 * Runs a program to its end, and rejects only where it cannot be started. With a `signal` or a timeout it gets a
 * process group of its own, so that all it has started ends with it. Without them it stays in this process's group,
 * where Ctrl-C reaches it.
 */
export function runProcess(
  { program, args: leading = [], env }: Executable,
  args: readonly string[],
  options: ProcessOptions,
): Promise<ProcessResult> {
  const { cwd, capture, input, signal, timeoutMs, shell, onLine } = options;
  const { keptBytes = MAX_OUTPUT_BYTES / 2, graceMs = DEFAULT_GRACE_MS } = options;
  const hasOwnGroup = (signal !== undefined || timeoutMs !== undefined) && process.platform !== "win32";
  const timers: ReturnType<typeof setTimeout>[] = [];
  const listening = new AbortController();

  return new Promise<ProcessResult>((resolve, reject) => {
    const child = spawn(program, [...leading, ...args], {
      cwd,
      env,
      shell,
      detached: hasOwnGroup,
      stdio: capture ? [input === undefined ? "ignore" : "pipe", "pipe", "pipe"] : "inherit",
    });
    let stopped: ProcessResult["stopped"];

    function send(name: NodeJS.Signals): void {
      try {
        if (hasOwnGroup && child.pid) process.kill(-child.pid, name);
        else child.kill(name);
      } catch {
        // Nothing is left of the group.
      }
    }
    // A group of its own would outlive this process.
    if (hasOwnGroup)
      listening.signal.addEventListener(
        "abort",
        onExit(() => send("SIGKILL")),
      );
    function stop(why: ProcessResult["stopped"]): void {
      if (stopped) return;
      stopped = why;
      send(graceMs > 0 ? "SIGTERM" : "SIGKILL");
      timers.push(setTimeout(send, graceMs, "SIGKILL"));
    }
    if (signal?.aborted) stop("abort");
    signal?.addEventListener("abort", () => stop("abort"), { signal: listening.signal });
    const deadline = timeoutMs === undefined ? undefined : setTimeout(stop, timeoutMs, "time");
    if (deadline) timers.push(deadline);
    function checkLimits(limits: TreeLimits): void {
      const exceeded = child.pid && exceededLimit(child.pid, limits);
      if (exceeded) stop(exceeded);
    }
    if (options.limits) timers.push(setInterval(checkLimits, LIMIT_CHECK_MS, options.limits));

    const [stdout, stderr, output] = [new StreamEnds(keptBytes), new StreamEnds(keptBytes), new StreamEnds(keptBytes)];
    const collectInto = (own: StreamEnds) => (chunk: Buffer) => {
      own.add(chunk);
      output.add(chunk);
      if (!onLine && output.bytes > MAX_OUTPUT_BYTES) stop("output");
    };
    child.stdout?.on("data", collectInto(stdout));
    child.stderr?.on("data", collectInto(stderr));
    for (const name of onLine ? (["stdout", "stderr"] as const) : []) {
      const lines = new LineSplitter(MAX_LINE_BYTES, (line) => onLine?.(line, name));
      child[name]?.on("data", (chunk: Buffer) => lines.add(chunk) || stop("output")).on("end", () => lines.flush());
    }
    // A program may exit without reading its input.
    child.stdin?.on("error", () => {}).end(input);

    child.on("error", reject);
    child.on("exit", () => {
      clearTimeout(deadline);
      if (hasOwnGroup) send("SIGKILL");
      const closePipes = (): void => {
        for (const stream of child.stdio) stream?.destroy();
      };
      // By way of setImmediate, so that output which waited while this process was busy is read first.
      timers.push(setTimeout(setImmediate, DRAIN_MS, closePipes));
    });
    child.on("close", (code, killer) => {
      const texts = { stdout: stdout.text(), stderr: stderr.text(), output: output.text() };
      resolve({ code: code ?? 128 + constants.signals[killer ?? "SIGKILL"], ...texts, stopped });
    });
  }).finally(() => {
    listening.abort();
    for (const timer of timers) clearTimeout(timer);
  });
}

/** The start and the end of a stream, in bounded memory. */
class StreamEnds {
  bytes = 0;
  readonly #kept: number;
  readonly #head: Buffer[] = [];
  #tail: Buffer[] = [];
  #tailBytes = 0;

  constructor(keptBytes: number) {
    this.#kept = keptBytes;
  }

  add(chunk: Buffer): void {
    const forHead = Math.max(0, this.#kept - this.bytes);
    this.bytes += chunk.length;
    if (forHead > 0) this.#head.push(chunk.subarray(0, forHead));
    if (chunk.length <= forHead) return;
    this.#tail.push(chunk.subarray(forHead));
    this.#tailBytes += chunk.length - forHead;
    // Trimming only at twice the size keeps the copying linear.
    if (this.#tailBytes <= 2 * this.#kept) return;
    this.#tail = [this.#end()];
    this.#tailBytes = this.#kept;
  }

  #end(): Buffer {
    return Buffer.concat(this.#tail).subarray(-this.#kept);
  }

  text(): string {
    const missing = this.bytes - 2 * this.#kept;
    const gap = Buffer.from(missing > 0 ? `\n[${missing} bytes left out]\n` : "");
    return Buffer.concat([...this.#head, gap, this.#end()]).toString();
  }
}
