// A cached run must give the very bytes of a fresh one, whatever happened in between.
import { describe, expect, test } from "bun:test";
import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { sha256 } from "../../lib/core/files.ts";
import { findLintScope } from "../../lib/lint/plugin/run.ts";
import { lintRepository } from "../../lib/lint/run.ts";
import { Scratch, skillText } from "./harness.ts";
import { DEMO, dependency, SCRIPT, scriptSkill, under, workspace } from "./workspace.ts";

/** Until files are this old, nothing that read them is kept. */
const settle = () => Bun.sleepSync(50);

const resultsOf = (scratch) => join(scratch.home, ".cache/skillz/results");
const cacheFiles = (folder) => (fs.existsSync(folder) ? fs.readdirSync(folder) : []).map((name) => join(folder, name));

/** Changes what the cache holds, and keeps it valid. Output that shows the change came from the cache. */
function forge(folder, from, to) {
  for (const file of cacheFiles(folder)) {
    const body = fs.readFileSync(file, "utf8").slice(64).replaceAll(from, to);
    fs.writeFileSync(file, `${sha256(body)}${body}`);
  }
}

/** Other content of the same length, with the times that the file had. */
function editUnseen(path, from, to) {
  const { atime, mtime } = fs.statSync(path);
  fs.writeFileSync(path, fs.readFileSync(path, "utf8").replace(from, to));
  fs.utimesSync(path, atime, mtime);
}

describe("lint", () => {
  const BODY =
    "Read [the guide](references/guide.md#steps), [a sibling](../soup/SKILL.md) and [ours](../../docs/notes.md#salt).\n\n" +
    "```sh\n./scripts/weigh.sh\npython scripts/scale.py\n```\n";
  const HOOK =
    'hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: sh "$CLAUDE_PLUGIN_ROOT/tidy.sh"\n';
  const json = (value) => JSON.stringify(value);
  /** What each file may hold. It may also be absent. */
  const CONTENTS = {
    "skills/bread/SKILL.md": [skillText("bread", BODY), skillText("breed", BODY), skillText("bread", BODY, HOOK)],
    "skills/bread/references/guide.md": ["# Steps\n", "# Stops\n"],
    "skills/bread/scripts/weigh.sh": ["#!/bin/sh\necho 1\n", "#!/bin/sh\r\necho 1"],
    "skills/bread/scripts/scale.py": ["import json\n", "import yaml\n"],
    "skills/bread/requirements.txt": ["pyyaml\n", "pandas\n"],
    "skills/bread/references/pyvenv.cfg": [""],
    "skills/bread/.skillkitrc.json": [json({ build: { exclude: ["references"] } })],
    "skills/soup/SKILL.md": [skillText("soup", "Use the `kitchen:stew` skill.\n"), skillText("bread")],
    "skills/stew/SKILL.md": [
      skillText("stew", "See [notes](../../docs/notes.md).\n"),
      "No frontmatter.\n",
      skillText("stew", "Stir.\n", "context: fork\nagent: taster\n"),
    ],
    ".claude/agents/cook.md": ["---\nname: taster\n---\n", "---\nname: toaster\n---\n"],
    "docs/notes.md": ["# Salt\n", "# Malt\n"],
    "tidy.sh": ["echo tidy\n"],
    ".gitignore": ["*.py\n", "*.js\n"],
    ".claude-plugin/plugin.json": [json({ name: "kitchen" }), json({ name: "pantry" })],
    ".skillkitrc.json": [json({ lint: { preset: "authoring" } }), json({ lint: { ignore: ["*.sh"] } })],
  };
  const PATHS = Object.keys(CONTENTS);
  const ACTIONS = {
    write: (scratch, path, pick) => scratch.write({ [path]: CONTENTS[path][pick % CONTENTS[path].length] }),
    remove: (scratch, path) => scratch.remove(path),
    rename: (scratch, path) => fs.renameSync(scratch.path(path), scratch.path(`${path}.old`)),
    touch: (scratch, path) => fs.utimesSync(scratch.path(path), new Date(), new Date()),
    chmod: (scratch, path) => fs.chmodSync(scratch.path(path), scratch.isExecutable(path) ? 0o644 : 0o755),
    writeUnseen(scratch, path, pick) {
      editUnseen(scratch.path(path), scratch.read(path), CONTENTS[path][pick % CONTENTS[path].length]);
    },
    link(scratch, path) {
      if (!path.endsWith("guide.md")) return;
      scratch.remove(path);
      scratch.write({ [path]: { link: "../../../docs/notes.md" } });
    },
  };

  test("a cached run equals a fresh one after any edits, also within one tick of the clock", () => {
    const scratch = new Scratch({ "skills/cake/SKILL.md": skillText("cake") });
    for (const path of PATHS.slice(0, 4)) ACTIONS.write(scratch, path, 0);
    scratch.exec("git", ["init", "-q"]);
    const cache = { folder: resultsOf(scratch), program: "one" };
    const lint = (options) =>
      JSON.stringify(lintRepository(findLintScope(["."], scratch.dir), { showPath: (path) => path, ...options }));
    const step = fc.record({
      action: fc.constantFrom(...Object.keys(ACTIONS), "write", "writeUnseen"),
      path: fc.constantFrom(...PATHS),
      pick: fc.nat(5),
      waits: fc.boolean(),
      hosts: fc.constantFrom(undefined, undefined, undefined, ["codex"]),
    });
    const seen = new Set();
    for (const { action, path, pick, waits, hosts } of fc.sample(step, { seed: 7, numRuns: 200, unbiased: true })) {
      ACTIONS[scratch.exists(path) ? action : "write"](scratch, path, pick);
      if (waits) settle();
      const fresh = lint({ hosts });
      expect(lint({ hosts, cache }), `${action} ${path}`).toBe(fresh);
      seen.add(fresh);
    }
    expect(seen.size).toBeGreaterThan(60);
    forge(cache.folder, '"name":"cake"', '"name":"cached"');
    expect(lint({ cache })).toContain('"name":"cached"');
    expect(lint({ cache: { ...cache, program: "another" } })).not.toContain('"name":"cached"');
  });

  test("the binary uses its cache, and one that is damaged or unwritable changes nothing", () => {
    const scratch = new Scratch({ "bread/SKILL.md": skillText("bread", "See [it](gone.md).\n") });
    settle();
    const first = scratch.run(["lint"]);
    forge(resultsOf(scratch), "gone.md", "kept.md");
    expect(scratch.run(["lint"]).output).toContain("kept.md");
    expect(scratch.run(["lint", "--no-cache"]).output).toBe(first.output);
    for (const file of cacheFiles(resultsOf(scratch))) editUnseen(file, "kept.md", "lost.md");
    expect(scratch.run(["lint"]).output).toBe(first.output);
    fs.rmSync(resultsOf(scratch), { recursive: true });
    fs.writeFileSync(resultsOf(scratch), "in the way");
    expect(scratch.run(["lint"])).toMatchObject({ code: 1, output: first.output });
  });
});

describe("build", () => {
  const MAIN = `import { unit } from "@skills/shared";
import { scale } from "./scale";
import grams from "grams";
import { salt } from "@lib/salt";
console.log(unit, scale, grams, salt);\n`;
  const tsconfig = (...targets) => JSON.stringify({ compilerOptions: { paths: { "@lib/*": targets } } });
  const PLAIN = "packages/skills/plain";

  test("is cached from the first run on, and notices each kind of change", () => {
    const scratch = workspace(
      MAIN,
      { "src/scale.js": "export const scale = 1;\n", "tsconfig.json": '{ "extends": "../../../base.json" }' },
      {
        ...dependency("grams", {
          "index.js": "module.exports = 1;\n",
          "two.js": "module.exports = 2;\n",
          LICENSE: "One",
        }),
        ...under(PLAIN, { "SKILL.md": skillText("plain", "Run `scripts/go.sh`.\n"), "scripts/go.sh": "echo 1\n" }),
        "base.json": tsconfig("./first/*", "./second/*"),
        "first/other.ts": "",
        "second/salt.ts": "export const salt = 2;\n",
      },
    );
    const write = (tree) => () => scratch.write(tree);
    const changes = {
      "a source, with its size and times kept": () => editUnseen(scratch.path(DEMO, "src/scale.js"), "1", "3"),
      "a file that takes an import over": write({ [`${DEMO}/src/scale.ts`]: "export const scale = 4;\n" }),
      "a shared package": () => editUnseen(scratch.path("packages/shared/src/index.ts"), '"g"', '"l"'),
      "an earlier target of an alias": write({ "first/salt.ts": "export const salt = 1;\n" }),
      "an extended tsconfig": write({ "base.json": tsconfig("./second/*") }),
      "a dependency's manifest": write(dependency("grams", {}, { main: "two.js" })),
      "an entry that is not built yet": write(dependency("grams", { "lib/other.js": "" }, { main: "lib/main.js" })),
      "that entry, once built": write({ "node_modules/grams/lib/main.js": "module.exports = 6;\n" }),
      "a licence": () => editUnseen(scratch.path("node_modules/grams/LICENSE"), "One", "Two"),
      "a nearer copy of a dependency": write(
        under("packages", dependency("grams", { "index.js": "module.exports = 5;" })),
      ),
      "a mode": () => fs.chmodSync(scratch.path(PLAIN, "scripts/go.sh"), 0o755),
      "a new file": write({ [`${PLAIN}/scripts/more.sh`]: "echo 2\n" }),
      "the configuration": write({ ".skillkitrc.json": '{ "build": { "exclude": ["scripts/more.sh"] } }' }),
      "the built script": write({ [SCRIPT]: "edited" }),
      "the zip": () => scratch.remove(`${PLAIN}/dist/plain.zip`),
    };
    const build = (...flags) => {
      settle();
      return scratch.run(["build", "--json", ...flags]);
    };
    const output = () =>
      scratch.list().flatMap((path) => (path.includes("/dist/") ? [path, sha256(scratch.bytes(path))] : []));

    expect(build().code).toBe(0);
    // The very next run is cached, though the first has made dist/.
    forge(resultsOf(scratch), '"shipped":["', '"shipped":["cached","');
    expect(build().output.match(/"cached"/g)).toHaveLength(2);
    forge(resultsOf(scratch), '"cached",', "");
    expect(build().output).toBe(build("--no-cache").output);

    for (const [name, change] of Object.entries(changes)) {
      change();
      const before = output();
      expect(build().code, name).toBe(0);
      expect(output(), name).not.toEqual(before);
    }
    expect(build().output).toBe(build("--no-cache").output);
    const plain = scratch.read(SCRIPT);
    build("--minify");
    expect(scratch.read(SCRIPT).length).toBeLessThan(plain.length);
  });

  test("a cached skill still claims its name in --out", () => {
    const scratch = new Scratch({ ...scriptSkill("demo", ""), "other/demo/SKILL.md": skillText("demo") });
    settle();
    expect(scratch.run(["build", DEMO, "--out", "out"]).code).toBe(0);
    const both = scratch.run(["build", DEMO, "other/demo", "--out", "out"]);
    expect(both).toMatchObject({ code: 1, output: expect.stringContaining('both named "demo"') });
  });
});
