// The skill under test may catch the error that a mock throws. So each one is also held here until it has failed the
// test (through `captureOutput`, `restore` or the end of the run), or `assert.rejects` shows that it was expected.
import assert from "node:assert";
import { writeSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { markMockFailure } from "../runtime/mock-failure.ts";

const held = new Set<unknown>();
let watching = false;

export function holdFailure(error: Error): Error {
  held.add(markMockFailure(error));
  return error;
}

export function isHeld(error: unknown): boolean {
  return held.has(error);
}

/** Stops holding these failures, and throws the first that nothing had accounted for. */
export function throwHeld(errors: readonly Error[]): void {
  const [first] = errors.filter((error) => held.delete(error));
  if (first) throw first;
}

/** Sets up, once, the two ends that do not depend on what the test calls. */
export function watchFailures(): void {
  if (watching) return;
  watching = true;
  process.on("exit", failRun);
  const rejects = releasing(assert.rejects);
  assert.rejects = rejects;
  assert.strict.rejects = rejects;
  syncBuiltinESMExports();
}

function failRun(): void {
  if (held.size === 0) return;
  for (const error of held) writeSync(2, `${(error as Error).stack}\n`);
  process.exitCode = 1;
}

/** The same assertion, which also releases a held failure when it is the very rejection that was asserted. */
function releasing(rejects: typeof assert.rejects): typeof assert.rejects {
  return async (subject: (() => Promise<unknown>) | Promise<unknown>, ...rest: unknown[]): Promise<void> => {
    let outcome: unknown = subject;
    const observed = typeof subject === "function" ? (): unknown => (outcome = subject()) : subject;
    await Reflect.apply(rejects, assert, [observed, ...rest]);
    // A string there is the assertion's own message: it checks nothing, though its author meant some other error.
    if (typeof rest[0] !== "string") await Promise.resolve(outcome).catch((reason) => held.delete(reason));
  };
}
