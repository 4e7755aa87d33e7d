import { HttpError, lenientJson, messageOf, SkillError } from "./errors.ts";

/** Anything that `JSON.stringify` accepts. */
export type Jsonish = unknown;

export interface WriteErrorOptions {
  /** Defaults to the error's own code, or `UNKNOWN_ERROR`. */
  code?: string;
  /** More keys for the top level of the JSON line. */
  extra?: Record<string, unknown>;
}

/** Prints the command's result on stdout as one line of JSON. */
export function writeResult<T extends Jsonish = Jsonish>(payload: T): void {
  process.stdout.write(`${JSON.stringify(payload) ?? "null"}\n`);
}

/** Prints a failure on stderr as one line of JSON and sets the exit code to 1. The script goes on running. */
export function writeError(errorOrMessage: unknown, options: WriteErrorOptions = {}): void {
  const known = errorOrMessage instanceof SkillError ? errorOrMessage : undefined;
  const report = {
    ok: false,
    code: options.code ?? known?.code ?? "UNKNOWN_ERROR",
    error: messageOf(errorOrMessage),
    ...(known instanceof HttpError && { status: known.status, url: known.url }),
    details: known?.details,
    ...options.extra,
  };
  process.stderr.write(`${lenientJson(report)}\n`);
  process.exitCode = 1;
}

/** Prints a line of progress on stderr, which keeps stdout for the result. */
export function notify(message: string): void {
  process.stderr.write(`ℹ️ ${message}\n`);
}

/** `writeError` for a top-level catch: an error that is not a `SkillError` is a bug, so its stack is printed too. */
export function handleCliError(error: unknown): void {
  const isBug = error instanceof Error && !(error instanceof SkillError);
  writeError(error, isBug ? { extra: { stack: error.stack } } : {});
}
