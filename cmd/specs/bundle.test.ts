import { describe, expect, test } from "bun:test";
import { dirname, join } from "node:path";
import { PROJECT, Scratch } from "./harness.ts";
import { DEMO, dependency, OLDEST_NODE, ROOT_FILES, SCRIPT, scriptSkill, workspace } from "./workspace.ts";

/** Runs the built script far from its sources and their node_modules. */
function runElsewhere(s, script = SCRIPT, more = {}, env = {}) {
  return new Scratch({ "skill/scripts/main.mjs": s.bytes(script), ...more }).exec(
    OLDEST_NODE,
    ["skill/scripts/main.mjs"],
    { env },
  );
}

describe.each([[[]], [["--minify"]]])("what works in the output of build %j", (flags) => {
  test("CommonJS, __dirname, data, text, dynamic imports, paths and workspace packages", () => {
    const main = `#!/usr/bin/env bun
import fse from "fs-extra";
import { join, basename } from "node:path";
import { unit } from "@skills/shared";
import { deep } from "@team/tools/deep";
import { aliased } from "~/aliased";
import legacy from "./legacy.cjs";
import data from "./data.json";
import note from "./note.txt";
import guide from "../references/guide.md";
class Oops extends Error {}
const seen: unknown[] = [];
{ using _ = { [Symbol.dispose]: () => seen.push("disposed") }; }
const { lazy } = await import("./lazy.js");
console.log(JSON.stringify([fse.readJsonSync(join(__dirname, "../assets/a.json")), basename(import.meta.dirname), basename(__filename),
  unit, deep, aliased, legacy, data, note, guide, lazy, seen, new Oops().constructor.name, process.env.NODE_ENV]));`;
    const own = {
      "tsconfig.json": '{ /* a comment */ "compilerOptions": { "paths": { "~/*": ["./src/lib/*"] } } }',
      "src/lib/aliased.ts": 'export const aliased = "aliased";',
      "src/legacy.cjs": 'module.exports = require("node:os").EOL + require("path").basename(__dirname);',
      "src/data.json": '\ufeff{ "a": 1 }',
      "src/note.txt": "\ufeffnote `${x}`",
      "src/lazy.ts": 'export const lazy = "lazy";',
      "references/guide.md": "# Guide\n",
      "assets/a.json": "[1]",
    };
    const s = workspace(main, own, {
      node_modules: { link: join(PROJECT, "node_modules") },
      "pnpm-workspace.yaml": "packages:\n  - libs/*\n",
      "libs/tools/package.json": '{ "name": "@team/tools", "exports": { "./*": "./src/*.ts" } }',
      "libs/tools/src/deep.ts": 'export const deep = "deep";',
    });
    expect(s.run(["build", ...flags], { env: { NODE_ENV: "builder" } })).toMatchObject({ code: 0, stderr: "" });
    const { json } = runElsewhere(s, SCRIPT, { "skill/assets/a.json": "[1]" }, { NODE_ENV: "user" });
    expect(json).toEqual([
      [1],
      "scripts",
      "main.mjs",
      "g",
      "deep",
      "aliased",
      "\nscripts",
      { a: 1 },
      "note `${x}`",
      "# Guide\n",
      "lazy",
      ["disposed"],
      "Oops",
      "user",
    ]);
    expect(s.read(SCRIPT)).toStartWith("#!/usr/bin/env node\n");
    for (const part of PROJECT.split("/")
      .slice(1, 3)
      .map((name) => `/${name}/`))
      expect(s.read(SCRIPT)).not.toContain(`..${part}`);
    for (const folder of ["node_modules", "runtime"]) expect(s.read(SCRIPT)).not.toContain(join(PROJECT, folder));
  });
});

test("a package gives the export that Node takes, whatever the builder's NODE_ENV", () => {
  const files = { "dev.js": 'export default "for development";', "index.js": 'export default "as in Node";' };
  const exports = { development: "./dev.js", production: "./dev.js", default: "./index.js" };
  const s = workspace('import a from "a"; console.log(a);', {}, dependency("a", files, { type: "module", exports }));
  for (const NODE_ENV of ["", "development", "production"]) {
    s.run(["build", "--no-cache"], { env: { NODE_ENV } });
    expect(s.read(SCRIPT), NODE_ENV).toContain("as in Node");
  }
});

test("both names of the runtime are one module", () => {
  const s = workspace(
    'import * as a from "skill-kits/runtime"; import * as b from "agent-skillz/runtime"; console.log(a.SkillError === b.SkillError);',
  );
  s.run(["build"]);
  expect(runElsewhere(s).stdout).toBe("true\n");
});

const LIBRARIES = {
  ...dependency("eager-bun", { "index.js": "\nexports.text = Bun.version;" }),
  ...dependency("called-bun", {
    "index.js": "exports.unused = 1;\nexports.read = function () { return Bun.file('a'); };",
  }),
  ...dependency(
    "new-export",
    { "index.js": '\nimport { styleText } from "node:util"; export const paint = () => styleText;' },
    { type: "module" },
  ),
  ...dependency(
    "wants-sqlite",
    { "index.js": '\nimport { DatabaseSync } from "node:sqlite"; export const open = () => new DatabaseSync();' },
    { type: "module" },
  ),
  ...dependency("bindings", { "index.js": "module.exports = (name) => require(name);" }),
  ...dependency("late-addon", { "index.js": 'exports.open = (given) => given || require("bindings")("a.node");' }),
  ...dependency(
    "per-platform",
    { "index.js": "exports.a = () => 1;" },
    { optionalDependencies: { "x-linux-x64": "1", "x-darwin-arm64": "1" } },
  ),
  ...dependency("prober", {
    "index.js": `exports.runtime = typeof Bun !== "undefined" ? Bun.version : "node";
      if (process.versions.bun) exports.db = require("bun:sqlite");
      exports.group = Object.groupBy ? Object.groupBy([], String) : {};
      exports.top = () => typeof globalThis === "object" ? globalThis : self;`,
  }),
  ...dependency("trier", {
    "index.js": '\ntry { exports.db = require("node:sqlite"); } catch { exports.db = "none"; }',
  }),
  ...dependency("fast-or-slow", {
    "a.node": "\0",
    "index.js": '\ntry { exports.a = require("./a.node"); } catch { exports.a = "slow"; }',
  }),
  ...dependency("plugins", { "index.js": "\nexports.load = (name) => require(name); exports.a = 1;" }),
  ...dependency("peers", { "index.js": '\nexports.load = () => require("not-installed"); exports.a = 1;' }),
  ...dependency("locator", {
    "data.txt": "",
    "index.js": '\nexports.find = () => require.resolve("./data.txt"); exports.a = 1;',
  }),
  ...dependency("reader", {
    "data.txt": "",
    "index.js": '\nexports.path = () => __dirname + "/data.txt"; exports.a = 1;',
  }),
  ...dependency("wasm-loader", {
    "core.wasm": "",
    "index.js": '\nconst here = __dirname + "/"; exports.path = () => here + "core.wasm";',
  }),
  ...dependency(
    "either-kind",
    {
      "fonts/a.flf": "",
      "index.js": `import path from "path"; import { fileURLToPath } from "url";
      const here = import.meta.url ? path.dirname(fileURLToPath(import.meta.url)) : __dirname; export const fonts = path.join(here, "fonts");`,
    },
    { type: "module" },
  ),
  ...dependency("sloppy", { "index.js": "\ncount = 0; exports.next = () => ++count;" }),
  ...dependency("tries-global", { "index.js": "try { shared = {}; } catch { globalThis.other = {}; }" }),
  ...dependency("ids", {
    "index.js": "exports.next = () => crypto.randomUUID(); exports.Upload = class extends File {};",
  }),
  ...dependency("sets", { "index.js": "exports.make = () => ({ union() { return 1; } });" }),
};

// Each is [second line of main.ts, rule, the dependency where it is reported in one].
const FAILS = [
  ['import { Database } from "bun:sqlite"; console.log(Database);', "bun"],
  ['import { $ } from "bun"; console.log($);', "bun"],
  ['await import("bun:ffi");', "bun"],
  ['export function late() { return Bun.file("a"); }', "bun"],
  ['globalThis.Bun.file("a");', "bun"],
  ['try { Bun.file("a"); } catch { process.exit(1); }', "bun"],
  ["console.log(import.meta.dir);", "bun"],
  ["console.log(Deno.cwd());", "bun"],
  ['import { DatabaseSync } from "node:sqlite"; console.log(DatabaseSync);', "node18"],
  ['import "node:sqlite";', "node18"],
  ['import { styleText } from "util"; console.log(styleText);', "node18"],
  ['import fs from "node:fs"; fs.promises.glob("*");', "node18"],
  ['import * as util from "node:util"; const { parseEnv } = util; parseEnv("");', "node18"],
  ['require("fs").globSync("*");', "node18"],
  ["console.log(/[\\p{L}--a]/v);", "node18"],
  ["console.log(/(?i:a)/);", "node18"],
  ["console.log(/(?<a>x)|(?<a>y)/);", "node18"],
  ["console.log(crypto.randomUUID());", "node18"],
  ["console.log(Object.groupBy([], String));", "node18"],
  ["console.log(process.argv.toSorted());", "node18"],
  ["console.log(new Set([1]).union(new Set()));", "node18"],
  ["console.log(new Map().keys().map(String));", "node18"],
  ["await import(process.argv[2]);", "dynamic-import"],
  ["await import(`./${process.argv[2]}.ts`);", "dynamic-import"],
  ["require(process.argv[2]);", "dynamic-import"],
  ['import { createRequire } from "node:module"; createRequire(import.meta.url)("./data.json");', "dynamic-import"],
  ['console.log(require("./addon.node"));', "native"],
  ['import { open } from "late-addon"; open();', "native"],
  ['import { a } from "per-platform"; a();', "native"],
  ['import picture from "./picture.png"; console.log(picture);', "import"],
  ['import text from "../../../../../outside.txt"; console.log(text);', "import"],
  ['import text from "../../../../.env" with { type: "text" }; console.log(text);', "import"],
  ['import "not-installed";', "unresolved"],
  ['import "./Missing.ts";', "unresolved"],
  ["const = 1;", "failed"],
  ['import { nope } from "agent-skillz/runtime"; nope();', "failed"],
  ['console.log(Uint8Array.fromHex("61"));', "node18"],
  ['import { next } from "sloppy"; next();', "node18", "sloppy"],
  ['import "eager-bun";', "bun", "eager-bun"],
  ['import { read } from "called-bun"; read();', "bun", "called-bun"],
  ['import { paint } from "new-export"; console.log(paint);', "node18", "new-export"],
  ['import { open } from "wants-sqlite"; console.log(open);', "node18", "wants-sqlite"],
];

const WARNS = [
  ['try { await import("node:sqlite"); } catch {}', "node18"],
  [
    'const { open } = await import("wants-sqlite").catch(() => ({})); console.log(typeof open);',
    "node18",
    "wants-sqlite",
  ],
  ['console.log(new URL("./data.json", import.meta.url).protocol);', "file-path"],
  [
    'import { join, dirname } from "path"; import { fileURLToPath } from "url"; const here = dirname(fileURLToPath(import.meta.url)); console.log(join(here, "data.json"));',
    "file-path",
  ],
  ['import { read } from "called-bun"; console.log(read);', "bun", "called-bun"],
  ['import "trier";', "node18", "trier"],
  ['import "fast-or-slow";', "native"],
  ['import * as all from "plugins"; console.log(all);', "dynamic-import", "plugins"],
  ['import * as all from "peers"; console.log(all);', "dynamic-import", "peers"],
  ['import * as all from "locator"; console.log(all);', "dynamic-import", "locator"],
  ['import * as all from "reader"; console.log(all);', "file-path", "reader"],
  ['import { path } from "wasm-loader"; path();', "file-path", "wasm-loader"],
  ['import { fonts } from "either-kind"; console.log(fonts);', "file-path", "either-kind"],
];

const PASSES = [
  'import "prober";',
  'import "tries-global";',
  'import { next } from "ids"; next();',
  'import script from "./run.sh"; if (script !== "echo") process.exit(1);',
  'if (typeof Bun !== "undefined") Bun.file("a");',
  'if (process.versions.bun) await import("bun:sqlite");',
  'function name() { if (typeof navigator === "undefined") return "none"; return navigator.language; } console.log(name());',
  'import type { Database } from "bun:sqlite"; export let db: Database;',
  'import crypto from "node:crypto"; crypto.randomUUID();',
  'const Bun = { file() {} }; Bun.file(); console.log("Bun.file", "import(x)"); // Bun.serve()',
  'import util from "node:util"; util.styleText?.("red", "");',
  "Object.groupBy ??= () => ({}); Object.groupBy([], String);",
  'import { make } from "sets"; make().union();',
  "console.log(Object.keys({}).map(String), [1].findLast(Boolean), /(?<a>x)(?<!y)/d, structuredClone(1));",
  'console.log(new URL("../assets/a.txt", import.meta.url).protocol);',
  'import { createRequire } from "node:module"; export const ofProject = (name: string) => createRequire(process.cwd() + "/")(name);',
  "// skillz-disable-next-line bundle-dynamic-import\nexport const load = (path: string) => import(path);",
];

describe("on Node 18", () => {
  const own = {
    "src/run.sh": "echo",
    "src/data.json": "{}",
    "src/addon.node": "\0",
    "src/picture.png": "\x89PNG",
    "assets/a.txt": "",
  };
  const lines = [...FAILS, ...WARNS].map(([line]) => line).concat(PASSES);
  const skills = lines.map((line, index) => scriptSkill(`s${index}`, `// first line\n${line}\n`, own));
  const s = new Scratch(Object.assign({ ...ROOT_FILES, ...LIBRARIES, ".env": "A=1", "../outside.txt": "" }, ...skills));
  const { json } = s.run(["build", "--no-lint", "--no-pack", "--json"]);
  const resultOf = (line) => json.skills.find(({ name }) => name === `s${lines.indexOf(line)}`);
  const finding = (severity, rule, library) => ({
    severity,
    rule: `bundle-${rule}`,
    line: 2,
    file: library ? `../../../node_modules/${library}/index.js` : "src/main.ts",
  });

  function expectToRun(line) {
    const script = `${resultOf(line).folder}/scripts/main.mjs`;
    expect(runElsewhere(s, script)).toMatchObject({ code: 0 });
    expect(s.read(script)).not.toContain(s.dir);
  }

  test.each(FAILS.map((row) => [row[0], row]))(
    "this would crash, and fails at its line: %s",
    (line, [, rule, library]) => {
      expect(resultOf(line)).toMatchObject({ built: false, diagnostics: [finding("error", rule, library)] });
    },
  );

  test.each(WARNS.map((row) => [row[0], row]))(
    "this may matter, and builds with a warning: %s",
    (line, [, rule, library]) => {
      expect(resultOf(line)).toMatchObject({ built: true, diagnostics: [finding("warn", rule, library)] });
      expectToRun(line);
    },
  );

  test.each(PASSES)("this is safe, and builds in silence: %s", (line) => {
    expect(resultOf(line)).toMatchObject({ built: true, diagnostics: [] });
    expectToRun(line);
  });
});

test("a finding in the shared package shows its own file, line and text, with CRLF too", () => {
  const s = workspace(
    'import { unit } from "@skills/shared"; console.log(unit);',
    {},
    { "packages/shared/src/index.ts": "\ufeff// one\r\n\r\nexport const unit = Bun.version;\r\n" },
  );
  const { code, stderr } = s.run(["build"]);
  expect(code).toBe(1);
  expect(stderr).toContain("packages/shared/src/index.ts:3:21");
  expect(stderr).toContain("export const unit = Bun.version;");
});

test("a dependency is given the crypto that Node 18 lacks, when minified and in tests too", () => {
  const main = 'import { next } from "ids"; console.log(next().length);';
  const s = workspace(main, { "src/a.test.ts": main }, LIBRARIES);
  expect(s.run(["build", "--minify"])).toMatchObject({ code: 0, stderr: "" });
  expect(runElsewhere(s).stdout).toBe("36\n");
  expect(s.run(["test"], { env: { PATH: dirname(OLDEST_NODE) } }).code).toBe(0);
});

test("a missing package is to be added with the workspace's own package manager", () => {
  expect(workspace('import "grams";', {}, { "pnpm-lock.yaml": "" }).run(["build"]).stderr).toContain(
    "pnpm add -w grams",
  );
});

describe("nothing in the user's folder takes effect", () => {
  const mark = 'require("node:fs").writeFileSync(process.env.HOME + "/ran", "");';
  const traps = {
    "bunfig.toml": 'preload = ["./trap.js"]\n[test]\npreload = ["./trap.js"]\n[define]\n"process.env.COLOUR" = "1"\n',
    "trap.js": mark,
    ".env": "SKILL_KITS_LOCALE=zh-CN\nCOLOUR=blue\n",
  };
  const unitTest =
    'import test from "node:test"; test("env", () => { if (process.env.COLOUR) throw new Error("loaded"); });';

  test("a bunfig.toml preload and a .env", () => {
    const s = workspace("console.log(process.env.COLOUR);", { ...traps, "src/a.test.ts": unitTest }, traps);
    for (const cwd of [".", DEMO]) {
      for (const command of ["--version", "lint", "build", "pack", "test"]) {
        expect(s.run([command], { cwd })).toMatchObject({
          code: 0,
          output: expect.not.stringMatching(/\p{Script=Han}/u),
        });
      }
    }
    expect(s.run(["test"], { env: { PATH: "" } }).code).toBe(0);
    expect(s.read(SCRIPT)).toContain("console.log(process.env.COLOUR)");
    expect(s.exists("../home/ran")).toBe(false);
    // The control: Bun itself does fall into the trap.
    s.run(["-e", "0"], { env: { BUN_BE_BUN: "1" } });
    expect(s.exists("../home/ran")).toBe(true);
  });

  test.each(['"./macro.ts" with { type: "macro" }', '"./macro.ts" assert { type: "macro" }', '"macro:./macro.ts"'])(
    "a macro from %s",
    (source) => {
      const main = `import { run } from ${source};\nconsole.log(run());`;
      const s = workspace(main, {
        "src/macro.ts": `export function run() { ${mark} return 1; }`,
        "src/a.test.ts": main,
      });
      for (const command of ["build", "test"]) {
        expect(s.run([command])).toMatchObject({ code: 1, stderr: expect.stringContaining("A macro would run code") });
      }
      expect(s.exists("../home/ran")).toBe(false);
    },
  );
});
