import assert from "node:assert/strict";
import { test } from "node:test";
import { captureOutput } from "agent-skillz/testing";
import { runHello } from "./hello.js";

test("hello echoes its message", async () => {
  const output = await captureOutput(() => runHello("good morning"));
  assert.deepEqual(output.json, { ok: true, echo: "good morning" });
  assert.equal(output.exitCode, 0);
});
