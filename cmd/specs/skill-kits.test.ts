import { expect, test } from "bun:test";
import { unzipSync } from "fflate";
import { Scratch } from "./harness.ts";
import { BUILT, DEMO, dependency, OLDEST_NODE, SCRIPT, under } from "./workspace.ts";

const TSCONFIG = JSON.stringify({
  compilerOptions: {
    target: "ES2022",
    lib: ["ES2022"],
    module: "ESNext",
    moduleResolution: "Bundler",
    types: ["node"],
    strict: true,
    noEmit: true,
  },
});

/** Laid out as skill-kits leaves a workspace, with the output of its last build. */
const LEGACY = {
  "package.json":
    '{ "type": "module", "packageManager": "pnpm@9.0.0", "scripts": { "build": "skill-kits build" }, "devDependencies": { "skill-kits": "^1" } }',
  "pnpm-workspace.yaml": 'packages:\n  - "packages/skills/*"\n  - "packages/shared"\n',
  ".skillkitrc.json":
    '{\n  // "locale": "zh-CN",\n  "lint": { "triggerHints": ["use when"], "negativeHints": ["do not"], "descriptionMinChars": 20, "bodyLinesWarn": 400, "bodyLinesFail": 500 }\n}',
  "tsconfig.json": TSCONFIG,
  "packages/shared/package.json":
    '{ "name": "@skills/shared", "type": "module", "main": "src/index.ts", "exports": { ".": "./src/index.ts" } }',
  "packages/shared/src/index.ts": "export const greet = (name: string): string => `Hi ${name}`;",
  ...under(DEMO, {
    "SKILL.md":
      '---\nname: demo\ndescription: >\n  Greets a person.\n  Use when asked to greet.\nmetadata:\n  author: your-name\n  version: "1.0.0"\n---\n\n```bash\nnode scripts/main.mjs greet --name Ada\n```\n\n> See [references/api.md](references/api.md) (if any).\n',
    "package.json": '{ "name": "@skills/demo", "type": "module", "dependencies": { "@skills/shared": "workspace:*" } }',
    "tsconfig.json": TSCONFIG,
    "src/main.ts": `#!/usr/bin/env node
import { createRouter } from "skill-kits/runtime";
import { runGreet } from "./commands/greet.js";
const router = createRouter({ name: "demo" });
router.command({ name: "greet", description: "", args: { name: { type: "string", required: true } }, handler({ name }) { runGreet(name); } });
router.run(process.argv.slice(2));\n`,
    "src/commands/greet.ts":
      'import { greet } from "@skills/shared"; import { writeResult } from "skill-kits/runtime";\nexport function runGreet(name: string): void { writeResult({ ok: true, text: greet(name) }); }',
    "src/commands/greet.test.ts": `import assert from "node:assert/strict"; import { test } from "node:test";
import { captureOutput } from "skill-kits/testing"; import { runGreet } from "./greet.js";
test("greets", async () => assert.deepEqual((await captureOutput(() => runGreet("A"))).json, { ok: true, text: "Hi A" }));`,
    "dist/demo/SKILL.md": "old",
    "dist/demo/scripts/main.mjs": "old",
    "dist/demo/assets/.env": "old",
    "dist/demo.zip": "old",
  }),
};

const INSTALLED = {
  ...dependency("skill-kits", { "runtime.js": "throw new Error('the old runtime');" }),
  [`${DEMO}/node_modules/@skills/shared`]: { link: "../../../../shared" },
};

test.each([
  ["as cloned", {}],
  ["as installed", INSTALLED],
])("a skill-kits workspace %s builds, packs, tests and checks unchanged", (_, more) => {
  const s = new Scratch({ ...LEGACY, ...more });
  const sources = () =>
    s
      .list()
      .filter((path) => !path.includes("/dist/"))
      .map((path) => [path, s.read(path)]);
  const before = sources();
  for (const command of ["lint", "build", "pack", "test"]) {
    expect(s.run([command, "demo", "--cwd", "../../.."], { cwd: DEMO })).toMatchObject({ code: 0 });
  }
  expect(s.run(["check", "--cheap"])).toMatchObject({ code: 0 });
  expect(s.exec(OLDEST_NODE, [SCRIPT, "greet", "--name", "Ada"]).json).toEqual({ ok: true, text: "Hi Ada" });
  expect(Object.keys(unzipSync(s.bytes(`${BUILT}.zip`)))).toEqual([
    "demo/",
    "demo/SKILL.md",
    "demo/scripts/",
    "demo/scripts/main.mjs",
  ]);
  expect(sources()).toEqual(before);
});
