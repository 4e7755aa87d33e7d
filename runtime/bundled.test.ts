import { afterAll, describe, expect, setDefaultTimeout, test } from "bun:test";
import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { nodeOfVersion } from "../cmd/specs/harness.ts";
import { bundle, folderWithBundles, runIn } from "./fixtures/bundles.ts";

setDefaultTimeout(60_000);
const folder = folderWithBundles();
afterAll(() => rmSync(folder, { recursive: true }));

function bundleSource(source, ...flags) {
  writeFileSync(join(folder, "entry.mjs"), source);
  return bundle(join(folder, "entry.mjs"), ...flags);
}

const HELLO = `
import { AuthError, createRouter, writeResult } from "./runtime.mjs";
createRouter({ name: "demo" })
  .command({
    name: "hello",
    args: { message: { type: "string", required: true }, times: { type: "number", default: 1 } },
    handler: ({ message, times }) => writeResult({ echo: message.repeat(times), error: new AuthError("").name }),
  })
  .run(process.argv.slice(2));`;

writeFileSync(join(folder, "main.mjs"), bundleSource(HELLO, "--minify"));
copyFileSync(join(import.meta.dirname, "fixtures/http-suite.mjs"), join(folder, "http.test.mjs"));

test("a bundle holds only what the skill uses", () => {
  expect(bundleSource(HELLO)).not.toMatch(/fetch|setTimeout|BIZ_|process\.env/);
  const alone = bundleSource('import { notify } from "./runtime.mjs"; notify("a");', "--minify");
  expect(alone.length).toBeLessThan(100);
});

describe.each([18, 22, 24])("on Node %d", (version) => {
  const node = nodeOfVersion(version);

  test.skipIf(!node)("a minified skill prints all of a large result, and its errors keep their names", () => {
    const { stdout, ...rest } = runIn(folder, node, ["main.mjs", "hello", "--message", "-", "--times", "1e6"]);
    expect(rest).toEqual({ stderr: "", code: 0 });
    expect(JSON.parse(stdout)).toEqual({ echo: "-".repeat(1e6), error: "AuthError" });
  });

  test.skipIf(!node)("a mistake exits 1 with one line of JSON", () => {
    expect(runIn(folder, node, ["main.mjs", "hello", "--mesage", "x"])).toEqual({
      stdout: "",
      stderr: '{"ok":false,"code":"USER_INPUT_ERROR","error":"Unknown flag --mesage. Did you mean --message?"}\n',
      code: 1,
    });
  });

  test.skipIf(!node)("HTTP against real servers never throws", () => {
    const { stdout, code } = runIn(folder, node, ["--test", "--test-reporter=tap", "http.test.mjs"]);
    expect(stdout).toContain("# pass 10\n# fail 0\n");
    expect(code).toBe(0);
  });
});
