import { describe, expect, test } from "bun:test";
import { dirname } from "node:path";
import { nodeOfVersion, SYSTEM_NODE, waitFor } from "./harness.ts";
import { DEMO, scriptSkill, workspace } from "./workspace.ts";

const HEAD = 'import assert from "node:assert/strict"; import { test } from "node:test";';
const passing = (name) => `${HEAD} test("${name}", () => {});`;
const FAILING = `${HEAD}\n\ntest("wrong", () => { assert.equal(1, 2); });`;

const RUNNERS = [
  ["the system's Node", SYSTEM_NODE],
  ...[18, 22, 24].map((major) => [`Node ${major}`, nodeOfVersion(major)]),
  ["Bun", "/none/node"],
];

describe.each(RUNNERS)("on %s", (runner, node) => {
  const env = { PATH: dirname(node ?? ""), NODE_TEST_CONTEXT: "child-v8" };

  test.skipIf(!node)("tests of skills and the shared package see what the built script sees", () => {
    const s = workspace(
      'import { read } from "./deep/read.ts"; console.log(read());',
      {
        "assets/a.txt": "asset",
        "src/deep/read.ts": `import { readFileSync } from "node:fs"; import { join } from "node:path";
        export const read = () => readFileSync(new URL("../assets/a.txt", import.meta.url), "utf8") + readFileSync(join(__dirname, "../assets/a.txt"));`,
        "src/deep/fixture.txt": "fixture",
        "src/deep/note.md": "note",
        "src/deep/[id] (1).test.ts": `${HEAD}
        import { readFileSync } from "node:fs";
        import { httpGet, writeResult } from "agent-skillz/runtime";
        import { captureOutput, mockFetch } from "skill-kits/testing";
        import { read } from "./read.js"; import note from "./note.md"; import fixture from "./fixture.txt";
        test("files", () => assert.deepEqual([read(), note, readFileSync(new URL("fixture.txt", import.meta.url), "utf8")], ["assetasset", "note", fixture]));
        test("helpers", async () => {
          const mock = mockFetch([{ match: "/a", json: [1] }]);
          const { json } = await captureOutput(async () => writeResult((await httpGet("https://example.com/a")).data));
          mock.restore();
          assert.deepEqual([json, process.env.BUN_BE_BUN], [[1], undefined]);
        });`,
      },
      { "packages/shared/src/index.test.ts": passing("shared") },
    );
    const { code, json, stderr } = s.run(["test", "--json"], { env });
    expect(json.skills).toMatchObject([
      { name: "demo", outcome: "pass", passed: 2 },
      { name: "shared", passed: 1 },
    ]);
    expect([code, stderr.includes("Bun inside skillz")]).toEqual([0, runner === "Bun"]);
    expect(s.list("../tmp")).toEqual([]);
  });

  test.skipIf(!node)("a failure exits 1 and names the line of the source", () => {
    const { code, output } = workspace(undefined, { "src/a.test.ts": FAILING }).run(["test"], { env });
    // Bun reads no source map here, and shows the code itself.
    const place = runner === "Bun" ? "assert.equal(1, 2)" : `${DEMO}/src/a.test.ts:3`;
    expect([code, output]).toEqual([1, expect.stringContaining(place)]);
    expect(output).not.toContain("TAP version");
  });
});

test("a name chooses one package, and --quiet prints only failures", () => {
  const s = workspace(
    undefined,
    { "src/a.test.ts": FAILING },
    {
      ...scriptSkill("other", "", { "src/a.test.ts": passing("other") }),
      "packages/shared/src/a.test.ts": passing("shared"),
    },
  );
  for (const name of ["other", "shared"])
    expect(s.run(["test", name, "--quiet"])).toMatchObject({ code: 0, output: "" });
  expect(s.run(["test", "--quiet"])).toMatchObject({ code: 1, stdout: expect.stringContaining("wrong") });
  expect(s.run(["test", "otter"])).toMatchObject({ code: 2, stderr: expect.stringContaining('"other"') });
});

test("a test file that does not compile fails the run, and the others still run", () => {
  const s = workspace(undefined, { "src/a.test.ts": "\nconst = ;", "src/b.test.ts": passing("still here") });
  expect(s.run(["test"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("still here"),
    stderr: expect.stringContaining("src/a.test.ts:2"),
  });
});

test("a request that no mock answers fails the test, even through httpGet", () => {
  const source = `${HEAD} import { httpGet } from "agent-skillz/runtime"; import { mockFetch } from "agent-skillz/testing";
    test("forgot", async () => { const mock = mockFetch([]); try { await httpGet("https://example.com/forgotten"); } finally { mock.restore(); } });`;
  expect(workspace(undefined, { "src/a.test.ts": source }).run(["test"])).toMatchObject({
    code: 1,
    output: expect.stringContaining("/forgotten"),
  });
});

test("a reporter in NODE_OPTIONS is kept, and colours hide no count", () => {
  const s = workspace(undefined, { "src/a.test.ts": passing("fine") });
  const ran = (env) => s.run(["test", "--json"], { env }).json.skills[0];
  expect(ran({ NODE_OPTIONS: "--test-reporter=tap" })).toMatchObject({
    passed: 1,
    output: expect.stringContaining("TAP version"),
  });
  expect(ran({ FORCE_COLOR: "1" }).passed).toBe(1);
});

test.each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
])("%s ends the tests with %d, as it ends other commands", async (signal, code) => {
  const running = workspace(undefined, { "SKILL.test.yaml": "test: echo started && sleep 60\n" }).start(["test"]);
  await waitFor("the command", () => running.output().includes("started"));
  expect((await running.stop(signal)).code).toBe(code);
});

test("no tests is a warning", () => {
  expect(workspace().run(["test"])).toMatchObject({ code: 0, stderr: expect.stringContaining("no tests") });
});

test("a skill that is linked in from elsewhere is tested, and nothing is left behind", () => {
  const s = workspace(
    undefined,
    {},
    {
      "../elsewhere/SKILL.md": "",
      "../elsewhere/src/a.test.ts": passing("linked"),
      "packages/skills/linked": { link: "../../../elsewhere" },
    },
  );
  expect(s.run(["test"])).toMatchObject({ code: 0, stdout: expect.stringContaining("pass 1") });
  expect(s.list("../tmp")).toEqual([]);
});

test("check fails a skill whose shared code fails its tests, and no other", () => {
  const s = workspace(
    'import { unit } from "@skills/shared"; console.log(unit, typeof WebAssembly.compile);',
    {},
    {
      ...scriptSkill("other", "console.log(1);"),
      "packages/shared/src/index.test.ts": FAILING,
    },
  );
  const { skills } = s.run(["check", "--json"]).json;
  expect(skills.map(({ types, tests }) => [types.outcome, tests.outcome])).toEqual([
    ["pass", "fail"],
    ["pass", "skip"],
  ]);
});
