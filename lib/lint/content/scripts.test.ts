import { describe, expect, test } from "bun:test";
import { diagnose, findings } from "./fixtures/findings.ts";

const script = (source, name = "a.mjs", files = {}, body = "") =>
  findings(`Run \`node scripts/${name}\`.\n${body}`, { [`scripts/${name}`]: `${source}\n`, ...files });

describe("imports", () => {
  test.each([
    'import ms from "ms";',
    "#!/usr/bin/env node\nimport {\n  a,\n} from '@scope/pkg/deep';",
    'export * from "ms";',
    'import "ms";',
    'import WebSocket from "ws";',
    'try { a(); } catch {}\nconst ms = await import("ms");',
    'import x from "../../other/x.mjs";',
  ])("%j needs what is not shipped", (source) => expect(script(source)).toBe("script-import warn"));

  test.each([
    'import fs from "fs"; import "node:test"; import "fs/promises"; import "npm:ms";',
    '// import ms from "ms";\n/* require("ms") */',
    'const help = `\nimport ms from "ms";\n`; const s = \'import "ms"\';',
    'try { if (a) { await import("ms"); } } catch {}',
    'await import("./" + name); Array.from("abc");',
  ])("%j needs nothing", (source) => expect(script(source)).toBe(""));

  test("a file of the skill's own must exist", () => {
    expect(script('import "./b.mjs";')).toBe("script-import error");
    expect(script('import "./b.mjs";', "a.mjs", { "scripts/b.mjs": "" })).toBe("");
    expect(script('require("./b");', "a.cjs", { "scripts/b/index.js": "" })).toBe("");
    expect(script('import type { A } from "ms"; import "./b.js";', "a.ts", { "scripts/b.ts": "" })).toBe("");
  });

  test("a package that the skill says to install is there", () => {
    const [source, declared] = ['import "ms";', { "package.json": '{"dependencies": {"ms": "2"}}' }];
    expect(script(source, "a.mjs", {}, "First `npm install -g ms@2`.")).toBe("");
    expect(script(source, "a.mjs", {}, "First `npm install msw`.")).toBe("script-import warn");
    expect(script(source, "a.mjs", {}, "## Dependencies\n\n- sharp\n- `ms`")).toBe("");
    expect(script(source, "a.mjs", {}, "依赖：ms，请先安装。")).toBe("");
    expect(script(source, "a.mjs", declared, "First `npm ci`.")).toBe("");
    expect(script(source, "a.mjs", declared)).toBe("script-import warn");
  });

  test("a module for the user to copy is an info", () => {
    const files = { "scripts/store.ts": 'import { watch } from "vue";\nexport const a = watch;\n' };
    expect(findings("Copy it.", files, { preset: "recommended" })).toBe("script-import info");
  });

  test("templates, and scripts for a runtime that fetches packages, are left alone", () => {
    const source = 'import "ms";\n';
    expect(findings("Copy it.", { "assets/a.js": source, "scripts/templates/a.js": source })).toBe("");
    expect(findings("Run `bun scripts/a.ts`.", { "scripts/a.ts": source, "scripts/b.ts": source })).toBe("");
  });
});

describe("require", () => {
  const source = 'const os = require("node:os");';

  test("in a .js file asks for .cjs or a bundle", () => {
    expect(diagnose("Hi.", { "scripts/count.js": `\n${source}` })).toMatchObject([
      {
        rule: "script-require",
        severity: "warn",
        start: { line: 2 },
        hint: { en: expect.stringMatching(/count\.cjs.*bundle/) },
      },
    ]);
  });

  test("depends on the kind of module that the skill itself sets", () => {
    expect(script(source, "a.cjs")).toBe("");
    expect(script(source, "a.js", { "scripts/package.json": "{}" })).toBe("");
    expect(script(source, "a.js", { "package.json": '{"type": "module"}' })).toBe("script-require error");
    expect(script(source)).toBe("script-require error");
    expect(script(`const require = createRequire(import.meta.url);\n${source}`)).toBe("");
  });
});

describe("entry guards", () => {
  test.each([
    "if (import.meta.url === `file://$" + "{process.argv[1]}`) main();",
    "if (process.argv[1] && pathToFileURL(process.argv[1]).href === import.meta.url) {\n}",
    "const self = fileURLToPath(import.meta.url);\nconst entry = resolve(process.argv[1] ?? '');\nif (entry !== self) exit();",
    "const isMain =\n  path.resolve(process.argv[1]) ===\n  fileURLToPath(import.meta.url);",
  ])("%j fails through a link", (source) => expect(script(source)).toBe("script-entry-guard warn"));

  test.each([
    "if (realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) main();",
    "const real = (p) => realpathSync(p);\nif (real(process.argv[1]) === fileURLToPath(import.meta.url)) main();",
    "if (basename(process.argv[1]) === basename(import.meta.url)) main();",
    "// process.argv[1] === import.meta.url\nmain();",
    "const here = dirname(fileURLToPath(import.meta.url));\nif (process.argv[1] === 'x') main();",
  ])("%j holds", (source) => expect(script(source)).toBe(""));
});

describe("running directly", () => {
  const files = { "scripts/weigh.sh": "#!/usr/bin/env zsh\necho 250g\n" };

  test.each([
    "Run `./scripts/weigh.sh`.",
    "Run ./scripts/weigh.sh to start.",
    "`scripts/weigh.sh flour`",
    "```bash\nscripts/weigh.sh\nscripts/weigh.sh\n```",
    '```\n$ cat a | UNIT=g "$SKILL_DIR/scripts/weigh.sh" --all\n```',
    "运行 `{baseDir}/scripts/weigh.sh`。",
    "Run `scripts/weigh.sh`.",
  ])("%j needs the execute bit", (body) => {
    expect(diagnose(body, files).filter(({ rule }) => rule.startsWith("script-"))).toMatchObject([
      { rule: "script-not-executable", hint: { en: "Name the interpreter: zsh scripts/weigh.sh" } },
    ]);
  });

  test.each([
    "Run `bash ./scripts/weigh.sh flour`.",
    "- `scripts/weigh.sh` weighs things",
    "```\nscripts/weigh.sh    Weighs things\n```",
    "```sh\nchmod +x scripts/weigh.sh\n./scripts/weigh.sh\n```",
    "```sh\ncp \\\n  scripts/weigh.sh bin/\n```",
  ])("%j does not", (body) => expect(findings(body, files)).toBe(""));
});
