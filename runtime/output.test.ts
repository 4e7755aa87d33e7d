import { afterEach, expect, spyOn, test } from "bun:test";
import { captureOutput } from "../testing/index.ts";
import * as runtime from "./index.ts";

const { BusinessApiError, HttpError, SkillError, UserInputError, handleCliError, writeError } = runtime;

async function reported(write) {
  const { stdout, stderr, exitCode } = await captureOutput(write);
  expect([stdout, exitCode, stderr.split("\n").length]).toEqual(["", 1, 2]);
  return JSON.parse(stderr);
}

afterEach(() => {
  delete process.env.SKILL_TOKEN;
});

test("a result is one line of JSON, unchanged, and progress stays off stdout", async () => {
  const output = await captureOutput(() => {
    runtime.notify("working");
    runtime.writeResult({ text: "a\nb" });
    runtime.writeResult(undefined);
  });
  expect(output).toMatchObject({ stdout: '{"text":"a\\nb"}\nnull\n', stderr: "ℹ️ working\n", exitCode: 0 });
});

class RateLimitError extends SkillError {
  constructor(retryAfterSec) {
    super("RATE_LIMIT", "slow down", { retryAfterSec });
  }
}

test.each([
  ["plain text", { code: "UNKNOWN_ERROR", error: "plain text" }],
  [null, { code: "UNKNOWN_ERROR", error: "null" }],
  [{ reason: 1 }, { code: "UNKNOWN_ERROR", error: '{"reason":1}' }],
  [
    new UserInputError("no id", { field: "id" }),
    { code: "USER_INPUT_ERROR", error: "no id", details: { field: "id" } },
  ],
  [new RateLimitError(30), { code: "RATE_LIMIT", error: "slow down", details: { retryAfterSec: 30 } }],
  [new HttpError(502, "/a", "", [1]), { code: "HTTP_ERROR", error: "HTTP 502", status: 502, url: "/a", details: [1] }],
  [
    new BusinessApiError(-1, "expired", { hintMap: { [-1]: "Log in" } }),
    { code: "BIZ_-1", error: "[code=-1] expired (Log in)" },
  ],
  [new BusinessApiError(1, "过期", { hintMap: { 1: "请登录" } }), { code: "BIZ_1", error: "[code=1] 过期（请登录）" }],
  [new BusinessApiError("toString", "x", { hintMap: {} }), { code: "toString", error: "[code=toString] x" }],
  [new BusinessApiError(1, "x", { errorCode: "OWN", details: 2 }), { code: "OWN", error: "[code=1] x", details: 2 }],
])("thrown value %# is reported with its code", async (thrown, expected) => {
  expect(await reported(() => handleCliError(thrown))).toEqual({ ok: false, ...expected });
});

test("only an unexpected error at the top level carries a stack", async () => {
  const bug = new TypeError("oops");
  expect((await reported(() => handleCliError(bug))).stack).toBe(bug.stack);
  expect(await reported(() => writeError(bug, { code: "X", extra: { step: 2 } }))).toEqual({
    ok: false,
    code: "X",
    error: "oops",
    step: 2,
  });
});

test("details with a cycle or a BigInt do not hide the error", async () => {
  const twice = { id: 1n };
  const details = { a: twice, b: twice };
  details.self = details;
  expect((await reported(() => writeError(new SkillError("X", "x", details)))).details).toEqual({
    a: { id: "1" },
    b: { id: "1" },
    self: "[Circular]",
  });
});

test("variables are trimmed, and a blank one is missing", async () => {
  process.env.SKILL_TOKEN = " abc\n";
  expect([runtime.requireEnv("SKILL_TOKEN"), runtime.optionalEnv("SKILL_TOKEN")]).toEqual(["abc", "abc"]);
  process.env.SKILL_TOKEN = " ";
  expect(runtime.optionalEnv("SKILL_TOKEN")).toBeNull();
  await expect((async () => runtime.requireEnv("SKILL_TOKEN", { hint: "Ask us" }))()).rejects.toMatchObject({
    code: "USER_INPUT_ERROR",
    message: "Missing environment variable SKILL_TOKEN. Ask us",
    details: { env: "SKILL_TOKEN" },
  });
});

test.each([
  [30, { intervalMs: 10 }, "ℹ️ Waiting... 1s left\n".repeat(2)],
  [15, { intervalMs: 10, message: "busy" }, "ℹ️ busy\n"],
  [15, { intervalMs: 10, message: (seconds) => `${seconds}s` }, "ℹ️ 1s\n"],
  [15, { intervalMs: 0 }, ""],
  [-1, {}, ""],
  [Number.NaN, {}, ""],
])("a sleep of %d ms with %j beats between its start and its end", async (totalMs, options, stderr) => {
  expect((await captureOutput(() => runtime.sleepWithHeartbeat(totalMs, options))).stderr).toBe(stderr);
});

test("a sleep counts down every five seconds and lasts as long as asked", async () => {
  let now = 0;
  const clock = spyOn(Date, "now").mockImplementation(() => now);
  const lateTimer = spyOn(globalThis, "setTimeout").mockImplementation((wake, delay) => {
    now += delay + 100;
    wake();
  });
  try {
    const { stderr } = await captureOutput(() => runtime.sleepWithHeartbeat(12_500, { message: String }));
    expect([stderr, now]).toEqual(["ℹ️ 8\nℹ️ 3\n", 12_600]);
  } finally {
    clock.mockRestore();
    lateTimer.mockRestore();
  }
});
