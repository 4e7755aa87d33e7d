import assert from "node:assert/strict";
import { test } from "node:test";
import { captureOutput } from "agent-skillz/testing";
import { runHello } from "./hello.js";

test("hello 回显收到的消息", async () => {
  const output = await captureOutput(() => runHello("早上好"));
  assert.deepEqual(output.json, { ok: true, echo: "早上好" });
  assert.equal(output.exitCode, 0);
});
