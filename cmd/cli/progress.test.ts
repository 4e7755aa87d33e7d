import { expect, test } from "bun:test";
import { verbatim } from "../../lib/core/locale.ts";
import type { Context } from "./command.ts";
import { withProgress } from "./progress.ts";
import { createTerminal } from "./terminal.ts";

async function drawn(isTTY: boolean, quiet: boolean, columns = 80): Promise<string> {
  let written = "";
  const stream = { isTTY, columns, on() {}, write: (chunk: unknown) => (written += chunk) };
  const terminal = createTerminal({ stdout: stream, stderr: stream }, { locale: "en", quiet, env: {} });
  const listeners = process.listenerCount("SIGINT");
  const context = { terminal, quiet, env: {} } as Context;
  await withProgress(context, { label: verbatim("Runs") }, async ({ onProgress }) => onProgress(1, 2));
  expect(process.listenerCount("SIGINT")).toBe(listeners);
  return written;
}

test("the bar fits the terminal, and is wiped at the end", async () => {
  expect(await drawn(true, false, 14)).toBe("\r\x1b[K██░░ Runs 1/2\r\x1b[K");
});

test("a pipe and --quiet get no bar", async () => {
  expect([await drawn(false, false), await drawn(true, true)]).toEqual(["", ""]);
});
