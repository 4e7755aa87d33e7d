import { AsyncLocalStorage } from "node:async_hooks";
import { format } from "node:util";
import { isHeld } from "./failures.ts";

export interface CaptureResult {
  stdout: string;
  stderr: string;
  /** All of stdout parsed as one JSON value, or undefined. */
  json: unknown;
  /** The exit code that the function set, or 0. */
  exitCode: number;
}

interface ExitCodeOwner {
  exitCode: typeof process.exitCode;
}

interface Capture extends ExitCodeOwner {
  stdout: Buffer[];
  stderr: Buffer[];
  /** What mocks threw meanwhile. */
  failures: Error[];
}

type StreamName = "stdout" | "stderr";

// The test runner's reporter writes to the same stdout while a test waits, so only the async context tells whose a
// write is.
const context = /* @__PURE__ */ new AsyncLocalStorage<Capture>();
const running = new Set<Capture>();
const outside: ExitCodeOwner = { exitCode: undefined };
let exitCodeOwner = outside;
let undoPatches: (() => void)[] = [];

/** Runs `fn` and collects what it prints and the exit code that it sets. Neither reaches the real process. */
export async function captureOutput(fn: () => unknown): Promise<CaptureResult> {
  const parent = currentCapture();
  const capture: Capture = { stdout: [], stderr: [], exitCode: 0, failures: [] };
  if (running.size === 0) undoPatches = [patchStream("stdout"), patchStream("stderr"), ...patchBunConsole()];
  running.add(capture);
  passExitCodeTo(capture);
  try {
    await context.run(capture, fn);
  } catch (error) {
    // What a skill throws after a request went unanswered is only a consequence.
    throw capture.failures.find(isHeld) ?? error;
  } finally {
    running.delete(capture);
    passExitCodeTo(parent && running.has(parent) ? parent : ([...running].at(-1) ?? outside));
    if (running.size === 0) for (const undo of undoPatches) undo();
  }
  const failure = capture.failures.find(isHeld);
  if (failure) throw failure;

  const stdout = Buffer.concat(capture.stdout).toString();
  const stderr = Buffer.concat(capture.stderr).toString();
  return { stdout, stderr, json: parseJson(stdout), exitCode: Number(capture.exitCode ?? 0) };
}

/** @internal The unfinished capture that the calling code runs in. */
export function currentCapture(): Capture | undefined {
  const capture = context.getStore();
  return capture && running.has(capture) ? capture : undefined;
}

/** A process has one exit code, which cannot be intercepted. It belongs to the capture that last started or wrote. */
function passExitCodeTo(next: ExitCodeOwner): void {
  exitCodeOwner.exitCode = process.exitCode;
  // Bun ignores an assignment of undefined.
  process.exitCode = next.exitCode ?? (process.versions.bun ? 0 : undefined);
  exitCodeOwner = next;
}

function patchStream(name: StreamName): () => void {
  return divert(process[name], "write", (capture, [chunk, ...rest]) => {
    const encoding = rest.find((item) => typeof item === "string") as BufferEncoding | undefined;
    capture[name].push(chunk instanceof Uint8Array ? Buffer.from(chunk) : Buffer.from(String(chunk), encoding));
    const callback = rest.find((item) => typeof item === "function");
    if (callback) process.nextTick(callback);
    return true;
  });
}

/** Bun's console writes straight to the file descriptors. */
function patchBunConsole(): (() => void)[] {
  if (!process.versions.bun) return [];
  return (["log", "info", "debug", "warn", "error"] as const).map((method) =>
    divert(console, method, (capture, args) => {
      capture[method === "warn" || method === "error" ? "stderr" : "stdout"].push(Buffer.from(`${format(...args)}\n`));
    }),
  );
}

/** Sends the calls made inside a capture to `receive`, and returns the way to undo that. */
function divert(target: object, method: string, receive: (capture: Capture, args: unknown[]) => unknown): () => void {
  const original = Reflect.get(target, method);
  Reflect.set(target, method, (...args: unknown[]): unknown => {
    const capture = currentCapture();
    if (!capture) return Reflect.apply(original, target, args);
    passExitCodeTo(capture);
    return receive(capture, args);
  });
  return () => Reflect.set(target, method, original);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
