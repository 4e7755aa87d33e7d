import { describe, expect, test } from "bun:test";
import { runProcess } from "./process.ts";

const shell = (script, options = {}) =>
  runProcess({ program: "/bin/sh", env: { PATH: process.env.PATH } }, ["-c", script], {
    cwd: ".",
    capture: true,
    ...options,
  });

describe.skipIf(process.platform === "win32")("runProcess", () => {
  test("keeps the two streams apart, and gives the exit code", async () => {
    expect(await shell("echo out; echo err >&2; exit 3")).toMatchObject({ code: 3, stdout: "out\n", stderr: "err\n" });
  });

  test("passes the input", async () => {
    expect((await shell("cat", { input: "技能" })).stdout).toBe("技能");
  });

  test("input that is never read is no failure", async () => {
    expect((await shell("true", { input: "x".repeat(2 ** 20) })).code).toBe(0);
  });

  test("keeps both ends of a long output", async () => {
    const { output } = await shell("printf start; head -c 300000 /dev/zero; printf 'end!!'", { keptBytes: 5 });
    expect(output).toBe("start\n[300000 bytes left out]\nend!!");
  });

  test("stops a program that never stops printing", async () => {
    expect((await shell("exec yes", { keptBytes: 5 })).stopped).toBe("output");
  });

  test("at the timeout, kills a program that ignores SIGTERM", async () => {
    const result = await shell("trap '' TERM; sleep 600", { timeoutMs: 200, graceMs: 20 });
    expect(result.stopped).toBe("time");
  });

  test("an abort ends it with SIGTERM", async () => {
    expect(await shell("exec sleep 600", { signal: AbortSignal.timeout(20) })).toMatchObject({
      code: 143,
      stopped: "abort",
    });
  });

  test("rejects where the program does not exist", async () => {
    const missing = runProcess({ program: "/no/such/program", env: {} }, [], { cwd: ".", timeoutMs: 600_000 });
    await expect(missing).rejects.toMatchObject({ code: "ENOENT" });
  });
});
