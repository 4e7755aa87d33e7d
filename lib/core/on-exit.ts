// process.exit() runs no `finally`, so what must not outlive this process is also listed here.
const pending = new Set<() => void>();

/** The latest first: a program ends before its folder goes. */
function runPending(): void {
  for (const tidy of [...pending].reverse()) {
    try {
      tidy();
    } catch {
      // The others still have to run.
    }
  }
}

/** Runs `tidy` if the process exits before the returned function is called. */
export function onExit(tidy: () => void): () => void {
  if (pending.size === 0) process.on("exit", runPending);
  pending.add(tidy);
  return () => {
    pending.delete(tidy);
    if (pending.size === 0) process.off("exit", runPending);
  };
}
