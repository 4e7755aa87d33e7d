import { writeResult } from "agent-skillz/runtime";

export function runHello(message: string): void {
  writeResult({ ok: true, echo: message });
}
