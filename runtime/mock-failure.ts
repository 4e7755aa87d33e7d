// The mark is on the error and not in a module, since the runtime and the testing helpers may be separate bundles.
const MARK = "skillz.mockFailure";

/** Marks an error as a mistake in a test, which the HTTP helpers must not report as a network failure. */
export function markMockFailure(error: Error): Error {
  return Object.defineProperty(error, Symbol.for(MARK), { value: true });
}

export function isMockFailure(error: unknown): boolean {
  return typeof error === "object" && error !== null && Symbol.for(MARK) in error;
}
