// What may go into a bundle, and what comes with it.
import { describe, expect, test } from "bun:test";
import { generateKeyPairSync } from "node:crypto";
import { dirname, join } from "node:path";
import { PROJECT, Scratch, skillText } from "./harness.ts";
import { DEMO, dependency, OLDEST_NODE, SCRIPT, under, workspace } from "./workspace.ts";

const CANARY = "private to this machine";
const KEY = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
const HOME = "../../home";
const manifest = (name, more = {}) => JSON.stringify({ name, version: "1.0.0", ...more });
const printing = (specifier, attributes = "") =>
  `import value from "${specifier}"${attributes}; console.log(JSON.stringify(value));`;
const AS_TEXT = ' with { type: "text" }';
const exclude = (...patterns) => ({ ".skillkitrc.json": JSON.stringify({ build: { exclude: patterns } }) });

/** Builds each case as a plain skill of its own, all in one run. A case is [title, main.ts, other files]. */
function buildCases(cases, around = {}) {
  const skills = cases.map(([, main, files = {}], index) =>
    under(`s${index}`, { "SKILL.md": skillText(`s${index}`), "src/main.ts": main, ...files }),
  );
  const s = new Scratch(Object.assign({ ...around }, ...skills));
  const { json, stdout } = s.run(["build", ...cases.map((_, index) => `s${index}`), "--no-pack", "--json"]);
  const resultOf = (title) => json.skills[cases.findIndex(([other]) => other === title)];
  const script = (title) => s.read(`${resultOf(title).folder}/scripts/main.mjs`);
  const run = (title) => new Scratch({ "main.mjs": script(title) }).exec(OLDEST_NODE, ["main.mjs"]);
  return { s, stdout, resultOf, script, run };
}

const titles = (cases) => cases.map(([title]) => title);

describe("where a bundle's files come from", () => {
  const ok = 'export default "ok";';
  const around = {
    "../home/private.txt": CANARY,
    "../home/private.js": `export default "${CANARY}";`,
    "../home/broken.js": `${CANARY} (`,
    "../home/package.json": manifest("me"),
    "../home/notes/index.js": `export default "${CANARY}";`,
    "../home/other/node_modules/theirs/index.js": `export default "${CANARY}";`,
    "../linked/package.json": manifest("linked"),
    "../linked/index.js": 'export { default } from "inner";',
    "../linked/.git/config": CANARY,
    "../linked/credentials.json": JSON.stringify(CANARY),
    ...under("../linked", dependency("inner", { "index.js": ok })),
    ...under("../store/a@1", dependency("a", { "index.js": 'module.exports = require("b");' })),
    "../store/a@1/node_modules/b": { link: "../../b@1/node_modules/b" },
    ...under("../store/b@1", dependency("b", { "index.js": 'module.exports = "ok";' })),
    ...dependency("hoisted", { "index.js": ok }),
  };
  const outside = `../../${HOME}/private.js`;
  const x = (files, json) => dependency("x", files, json);
  const linked = { "node_modules/linked": { link: "../../../linked" } };
  const REFUSED = [
    ["a package's import", printing("x"), x({ "index.js": `export { default } from "${outside}";` })],
    [
      "a package that only passes a file on",
      printing("x"),
      x({ "index.js": `module.exports = require("${outside}");` }),
    ],
    ["a path out of a package", printing(`x/../../${HOME}/private.txt`), x({})],
    ["a linked entry", { link: `../${HOME}/private.js` }],
    ["a linked file in a package", printing("x"), x({ "index.js": { link: outside } })],
    ["a package's main", printing("x"), x({}, { main: outside })],
    ["a link to a folder that is no package", printing("x"), { "node_modules/x": { link: `../${HOME}/notes` } }],
    ["a link to the home folder", printing("me/private.js"), { "node_modules/me": { link: `../${HOME}` } }],
    ["a link in the place of node_modules", printing("notes"), { node_modules: { link: HOME } }],
    ["another project's package", printing(`../${HOME}/other/node_modules/theirs/index.js`)],
    [
      "paths of tsconfig.json",
      printing("x"),
      { ...x({}), "tsconfig.json": JSON.stringify({ compilerOptions: { paths: { x: [`${HOME}/private.js`] } } }) },
    ],
    [
      "imports of package.json",
      printing("#a"),
      { "package.json": '{ "imports": { "#a": "./src/a.js" } }', "src/a.js": { link: `../${HOME}/private.js` } },
    ],
    ["a file that does not parse", printing(`../${HOME}/broken.js`)],
    [".git/config", printing("../.git/config", AS_TEXT), { ".git/config": CANARY }],
    ["a linked package's .git", printing("linked/.git/config", AS_TEXT), linked],
    ["a linked package's credentials", printing("linked/credentials.json"), linked],
    [
      "the skill's .env, by a package",
      printing("x"),
      { ...x({ "index.js": 'import "../../.env.js"; export default 1;' }), ".env.js": "console.log(1);" },
    ],
    [
      "a link into .envs",
      printing("./a.txt"),
      { "src/a.txt": { link: "../.envs/prod.txt" }, ".envs/prod.txt": CANARY },
    ],
    ["a credential file", printing("./credentials.json"), { "src/credentials.json": JSON.stringify(CANARY) }],
    ["an excluded file", printing("../drafts/a.md"), { "drafts/a.md": CANARY, ...exclude("drafts") }],
  ];
  const ACCEPTED = [
    ["a hoisted package", printing("hoisted")],
    ["a package from npm link, and its own", printing("linked"), linked],
    [
      "a file: dependency under another name",
      printing("alias"),
      {
        "node_modules/alias": { link: "../../../linked" },
        "package.json": '{ "dependencies": { "alias": "file:../../linked" } }',
      },
    ],
    [
      "a folder of links, as Bun installs",
      printing("linked"),
      {
        "node_modules/linked/package.json": { link: "../../../../linked/package.json" },
        "node_modules/linked/index.js": { link: "../../../../linked/index.js" },
      },
    ],
    ["a store's packages", printing("a"), { "node_modules/a": { link: "../../../store/a@1/node_modules/a" } }],
    ["a package's own token.json", printing("x/token.json"), x({ "token.json": '"ok"' })],
    ["sources that build.exclude names", printing("./a.ts"), { "src/a.ts": ok, ...exclude("src", "node_modules") }],
    ["a template of secrets", printing("../.env.example", AS_TEXT), { ".env.example": "ok" }],
  ];
  const { s, resultOf, run, script } = buildCases([...REFUSED, ...ACCEPTED], around);

  test.each(titles(REFUSED))("refused: %s", (title) => {
    expect(resultOf(title)).toMatchObject({ built: false });
    expect(resultOf(title).diagnostics).toContainEqual(expect.objectContaining({ rule: "bundle-import" }));
  });

  test.each(titles(ACCEPTED))("accepted: %s", (title) => {
    expect(resultOf(title)).toMatchObject({ built: true, diagnostics: [] });
    expect(run(title).json).toBe("ok");
    expect(script(title)).not.toContain(dirname(s.dir));
  });

  test("a refusal does not print the file", () => {
    expect(s.run(["build", resultOf("a file that does not parse").path]).output).not.toContain(CANARY);
  });

  test.each([[["install", "s0"]], [["store", "save", "s0"]]])("%j refuses too", (command) => {
    expect(s.run(command)).toMatchObject({ code: 1, output: expect.stringContaining("leads out of the skill") });
  });
});

describe("secrets in the sources", () => {
  const keyFile = { "src/key.ts": `\nexport default ${JSON.stringify(KEY)};` };
  const include = (path) => ({ ".skillkitrc.json": JSON.stringify({ build: { include: [path] } }) });
  const { s, resultOf } = buildCases([
    ["own", printing("./key.ts"), keyFile],
    ["dependency", printing("x"), dependency("x", { "index.js": keyFile["src/key.ts"] })],
    [
      "token",
      printing("./keys.ts"),
      { "src/keys.ts": `\nexport default "${["ghp", "q7Rw2Zk9Lp4Vx8Tn".repeat(3)].join("_")}";` },
    ],
    ["included", printing("./key.ts"), { ...keyFile, ...include("src/key.ts") }],
  ]);

  test.each([
    ["own", "src/key.ts"],
    ["dependency", "node_modules/x/index.js"],
  ])("a private key stops the build, at its line: %s", (title, file) => {
    expect(resultOf(title).built).toBe(false);
    expect(resultOf(title).diagnostics).toContainEqual(expect.objectContaining({ rule: "private-key", file, line: 2 }));
  });

  test("the key is not printed", () => {
    expect(s.run(["build", resultOf("own").path]).output).not.toContain(KEY.split("\n")[1].slice(0, 16));
  });

  test("a token gets a warning, at its line", () => {
    expect(resultOf("token")).toMatchObject({
      built: true,
      diagnostics: [{ rule: "risk-credential", severity: "warn", file: "src/keys.ts", line: 2 }],
    });
  });

  test("a key that is included by name is built and packed", () => {
    expect(s.run(["pack", resultOf("included").path])).toMatchObject({ code: 0, stderr: "" });
  });
});

describe("a UMD dependency", () => {
  const umd = (text) => dependency("x", { "index.js": text, "table.js": "exports.g = 28;" });
  const WHOLE = [
    [
      "as TypeScript writes it",
      '(function (factory) { if (typeof module === "object") factory(require, exports); })(function (require, exports) { exports.g = require("./table").g; });',
    ],
    [
      "minified",
      '!function(e){e(require,exports)}(function(e,t){t.g=e("./table").g;(function(e){e("./none")})(String)});',
    ],
    [
      "called with a this",
      '(function (load) { exports.g = load("./table").g; }).call(this, typeof require === "function" ? require : null);',
    ],
    [
      "with a list of dependencies",
      '(function(define){define(["./table"],t=>({g:t.g}))})(function(deps,f){module.exports=f.apply(null,deps.map(require))})',
    ],
    [
      "with a list that is loaded name by name",
      '(function(d){d(["./table"],t=>t)})(function(deps,f){module.exports=f(...deps.map(function(n){return require(n)}))})',
    ],
    [
      "with a bound require",
      '(function(factory){module.exports=factory(module.require.bind(module))})(function(r){return r("./table")})',
    ],
    ["with a named factory", 'function make(load) { return load("./table"); } module.exports = make(require);'],
    [
      "with a define of its own",
      '(function (define) { define(function (require) { return require("./table"); }); })(function (factory) { module.exports = factory(require); });',
    ],
    [
      "with a require of its own, as from Browserify",
      '(function (require) { (function (make) { make(require); })(function (require) { exports.g = require("./inner"); }); })(() => 28);',
    ],
  ].map(([title, text]) => [title, 'import x from "x"; console.log(x.g);', umd(text)]);
  const { resultOf, run } = buildCases([
    ...WHOLE,
    ["unlisted", 'import "x";', umd('module.exports = "./table".split(",").map(require);')],
    ["missing", 'import "x";', umd('(function (make) { make(require); })(function (require) { require("absent"); });')],
    [
      "real",
      'import { parse } from "jsonc-parser"; console.log(parse("/* grams */ 28"));',
      { node_modules: { link: join(PROJECT, "node_modules") } },
    ],
  ]);

  test.each([...titles(WHOLE), "real"])("is bundled whole: %s", (title) => {
    expect(resultOf(title)).toMatchObject({ built: true, diagnostics: [] });
    expect(run(title).stdout).toBe("28\n");
  });

  test.each(["missing", "unlisted"])("is refused where a module that it loads is %s", (title) => {
    expect(resultOf(title)).toMatchObject({
      built: false,
      diagnostics: [{ rule: "bundle-dynamic-import", message: expect.stringContaining("dependency x") }],
    });
  });
});

describe.each([[[]], [["--minify"]]])("licence notices, with %j", (flags) => {
  const used = "export default Math.random();";
  const s = workspace(
    'import a from "mit"; import b from "old"; import c from "leaky"; import { unused } from "idle"; console.log(a + b + c >= 0); if (false) unused();',
    {},
    {
      ...dependency(
        "mit",
        { "index.js": used, "License.md": "\ufeffCopyright Ann\r\n*/ process.exit(3) /*\r\n", NOTICE: "Thanks to Bo." },
        { license: "MIT" },
      ),
      ...dependency("old", { "index.js": used }, { licenses: [{ type: "BSD" }, { type: "ISC" }] }),
      ...dependency("leaky", { "index.js": used, LICENSE: { link: "../../../home/private.txt" } }),
      ...dependency(
        "idle",
        { "index.js": "export function unused() {}", LICENSE: "Idle terms" },
        { sideEffects: false },
      ),
      "../home/private.txt": CANARY,
    },
  );
  s.run(["build", ...flags]);

  test("name each package with its version, licence and texts", () => {
    expect(s.read(SCRIPT)).toContain(
      "--- mit@1.0.0 (MIT) ---\n\nCopyright Ann\n* / process.exit(3) /*\n\nThanks to Bo.",
    );
    expect(s.read(SCRIPT)).toContain("--- old@1.0.0 (BSD OR ISC) ---");
  });

  test("leave the script working", () => {
    expect(s.exec(OLDEST_NODE, [SCRIPT])).toMatchObject({ code: 0, stdout: "true\n" });
  });

  test("pass over a package with no code in the bundle", () => {
    expect(s.read(SCRIPT)).not.toContain("Idle terms");
  });

  test("take no text from outside the package", () => {
    expect(s.read(SCRIPT)).not.toContain(CANARY);
  });

  test("are in an installed skill too", () => {
    s.run(["install", DEMO, "--host", "codex"]);
    expect(s.read(".agents/skills/demo/scripts/main.mjs")).toContain("Copyright Ann");
  });
});
