// Agents give their commands process groups of their own, which the end of the agent's group does not reach.
// Those commands still inherit its environment, so a variable marks them.
import { readdirSync, readFileSync } from "node:fs";

export interface Marker {
  readonly SKILLZ_AGENT_RUN: string;
}

export const newMarker = (): Marker => ({ SKILLZ_AGENT_RUN: crypto.randomUUID() });

/** Kills each process that has the marker. Only Linux shows environments; elsewhere the agent has to end its own. */
export function endStrays({ SKILLZ_AGENT_RUN }: Marker): void {
  if (process.platform !== "linux") return;
  for (const pid of readdirSync("/proc").map(Number).filter(Number.isInteger)) {
    try {
      if (readFileSync(`/proc/${pid}/environ`).includes(SKILLZ_AGENT_RUN)) process.kill(pid, "SIGKILL");
    } catch {
      // It has ended, or is another user's.
    }
  }
}
