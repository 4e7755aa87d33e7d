import { notify } from "./output.ts";
import { LONGEST_DELAY_MS } from "./timer.ts";

export interface SleepWithHeartbeatOptions {
  /** The time between two lines. Defaults to 5000. */
  intervalMs?: number;
  /** The line, or a function from the seconds left (rounded up) to the line. */
  message?: string | ((remainingSeconds: number) => string);
}

/** Waits, and prints progress meanwhile so that the agent does not take the script for hung. */
export async function sleepWithHeartbeat(totalMs: number, options: SleepWithHeartbeatOptions = {}): Promise<void> {
  const { intervalMs = 0, message = (seconds: number): string => `Waiting... ${seconds}s left` } = options;
  const interval = intervalMs > 0 ? Math.min(intervalMs, LONGEST_DELAY_MS) : 5000;
  const start = Date.now();
  for (let elapsed = 0; elapsed < totalMs; ) {
    const step = Math.min(interval, totalMs - elapsed);
    elapsed += step;
    // Aiming at the schedule keeps late timers from adding up; the bounds hold if the clock is changed.
    const delay = Math.max(0, Math.min(step, start + elapsed - Date.now()));
    await new Promise((resolve) => setTimeout(resolve, delay));
    if (elapsed < totalMs) {
      notify(typeof message === "function" ? message(Math.ceil((totalMs - elapsed) / 1000)) : message);
    }
  }
}
