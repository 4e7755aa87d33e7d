import { afterAll, describe, expect, setDefaultTimeout, test } from "bun:test";
import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { nodeOfVersion } from "../cmd/specs/harness.ts";
import { folderWithBundles, runIn } from "../runtime/fixtures/bundles.ts";

setDefaultTimeout(60_000);
const folder = folderWithBundles();
afterAll(() => rmSync(folder, { recursive: true }));
copyFileSync(join(import.meta.dirname, "fixtures/passing-suite.mjs"), join(folder, "passing.test.mjs"));

const PRELUDE = `
import assert from "node:assert/strict";
import { test } from "node:test";
import { AuthError, createRouter, httpGet } from "./runtime.mjs";
import { captureOutput, mockFetch } from "./testing.mjs";
const request = () => httpGet("https://api.invalid/forgotten");
const forgiving = () => request().catch(() => {});
const wrapping = () => request().catch(() => Promise.reject(new AuthError("expired")));
const router = createRouter({ name: "demo" }).command({ name: "go", handler: request });`;

const UNMATCHED = {
  "through httpGet": "await request();",
  "when the skill catches everything": "await forgiving(); mock.restore();",
  "when the router reports it": "await captureOutput(() => router.run(['go']));",
  "when restore is never called": "await forgiving();",
  "when the skill throws the expected error instead": "await assert.rejects(wrapping, AuthError); mock.restore();",
  "when the assertion has only a message": "await assert.rejects(request, 'required'); mock.restore();",
};

const RUNNERS = [
  ...[18, 22, 24].map((version) => [`Node ${version}`, nodeOfVersion(version), "--test"]),
  ["Bun", process.execPath, "test"],
];

describe.each(RUNNERS)("under %s", (_, program, verb) => {
  function runTests(file) {
    const { stdout, stderr, code } = runIn(folder, program, [verb, `./${file}`]);
    return { report: stdout + stderr, code };
  }

  function runBody(body) {
    writeFileSync(join(folder, "one.test.mjs"), `${PRELUDE}\ntest("case", async () => { ${body} });`);
    return runTests("one.test.mjs");
  }

  test.skipIf(!program)("correct tests pass, and each is reported", () => {
    const { report, code } = runTests("passing.test.mjs");
    expect(report).toMatch(/pass 11\b|\b11 pass/);
    expect(code).toBe(0);
  });

  for (const [when, body] of Object.entries(UNMATCHED)) {
    test.skipIf(!program)(`an unmatched request fails the run ${when}`, () => {
      const { report, code } = runBody(`const mock = mockFetch([]); ${body}`);
      expect(report).toContain("no route for GET https://api.invalid/forgotten");
      expect(code).toBe(1);
    });
  }

  test.skipIf(!program)("an assertion inside a route is not taken for a network failure", () => {
    const { report, code } = runBody(
      "mockFetch([{ match: '', response: () => assert.fail('wrong' + ' body') }]); await request();",
    );
    expect(report).toContain("wrong body");
    expect(code).toBe(1);
  });
});
