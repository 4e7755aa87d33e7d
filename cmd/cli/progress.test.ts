import { expect, test } from "bun:test";
import { verbatim } from "../../lib/core/locale.ts";
import type { Context } from "./command.ts";
import { withProgress } from "./progress.ts";
import { createTerminal } from "./terminal.ts";

async function drawn(isTTY: boolean, quiet: boolean, columns = 80, said?: string): Promise<string> {
  let written = "";
  const stream = { isTTY, columns, on() {}, write: (chunk: unknown) => (written += chunk) };
  const terminal = createTerminal({ stdout: stream, stderr: stream }, { locale: "en", quiet, env: {} });
  const listeners = process.listenerCount("SIGINT");
  const context = { terminal, quiet, env: {} } as Context;
  await withProgress(context, { label: verbatim("Runs") }, async ({ onProgress, note }) => {
    onProgress(1, 2);
    if (said) note(verbatim(said));
  });
  expect(process.listenerCount("SIGINT")).toBe(listeners);
  return written;
}

test("the bar fits the terminal, and is wiped at the end", async () => {
  expect(await drawn(true, false, 14)).toBe("\r\x1b[K██░░ Runs 1/2\r\x1b[K");
});

test("a note does not run on from the bar", async () => {
  const written = await drawn(true, false, 14, "Costs little.");
  expect(written).toContain("Runs 1/2\r\x1b[KCosts little.\n");
});

test("a pipe and --quiet get no bar", async () => {
  expect([await drawn(false, false), await drawn(true, true)]).toEqual(["", ""]);
});
