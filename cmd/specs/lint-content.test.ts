import { expect, test } from "bun:test";
import { Scratch, SYSTEM_NODE, skillText } from "./harness.ts";

const found = (result) =>
  result.json.skills.flatMap(({ diagnostics }) =>
    diagnostics.map(({ rule, severity, file, line }) => `${rule} ${severity} ${file}:${line}`),
  );

test("missing, unshipped and misspelt files are told apart, and --fix mends the spelling", () => {
  const body =
    "[a](references/gone.md)\n[b](evals/cases.md)\n[c](References/API.md)\n```\n[d](references/sample.md)\n```\n";
  const text = skillText("demo", body).replaceAll("\n", "\r\n");
  const scratch = new Scratch({ "demo/SKILL.md": text, "demo/evals/cases.md": "a", "demo/references/api.md": "b" });
  const result = scratch.run(["lint", "demo", "--json"]);
  expect(result.code).toBe(1);
  expect(found(result)).toEqual([
    "ref-missing error SKILL.md:5",
    "ref-not-shipped info SKILL.md:6",
    "ref-case error SKILL.md:7",
  ]);
  scratch.run(["lint", "demo", "--fix"]);
  expect(scratch.read("demo/SKILL.md")).toBe(text.replace("References/API", "references/api"));
});

test("a skill as skill-kits makes it passes, with its bundle unbuilt and its optional link", () => {
  const body = "```bash\nnode scripts/main.mjs hello\n```\n\nSee [references/api.md](references/api.md) (if any).\n";
  const scratch = new Scratch({ "demo/SKILL.md": skillText("demo", body), "demo/src/main.ts": 'import "ms";\n' });
  const result = scratch.run(["lint", "demo", "--strict", "--json"]);
  expect([result.code, found(result)]).toEqual([0, ["ref-missing info SKILL.md:9"]]);
});

test("a script of the project around the skill is no fault", () => {
  const scratch = new Scratch({
    ".claude/skills/demo/SKILL.md": skillText("demo", "Run `node scripts/release.js`.\nRun `node scripts/gone.js`.\n"),
    ".claude/skills/demo/scripts/own.py": "",
    "scripts/release.js": "",
  });
  expect(found(scratch.run(["lint", "--json"]))).toEqual([
    "ref-missing info SKILL.md:5",
    "ref-missing error SKILL.md:6",
  ]);
});

test("an entry guard is found in the bundle's source", () => {
  const scratch = new Scratch({
    "demo/SKILL.md": skillText("demo", "Run `node scripts/main.mjs`.\n"),
    "demo/src/main.ts": "const main = (): void => {};\nif (import.meta.filename === process.argv[1]) main();\n",
  });
  expect(found(scratch.run(["lint", "demo", "--json"]))).toEqual(["script-entry-guard warn src/main.ts:2"]);
  expect(scratch.run(["lint", "demo"]).stdout).toContain("2 │ if (import.meta");
});

test("a skill inside a skill is linted once, unless it is a sample", () => {
  const scratch = new Scratch({
    "demo/SKILL.md": skillText("demo"),
    "demo/soup/SKILL.md": skillText("soup", "[a](gone.md)\n"),
    "demo/soup/stock/SKILL.md": skillText("stock"),
    "demo/assets/SKILL.md": "A template.\n",
    "demo/references/skill.md": "About skills.\n",
  });
  for (const targets of [[], ["demo"], ["demo", "demo/soup"]]) {
    const result = scratch.run(["lint", ...targets, "--json"]);
    expect(result.json.skills.map(({ path }) => path)).toEqual(["demo", "demo/soup", "demo/soup/stock"]);
    expect(found(result).filter((one) => one.startsWith("ref-"))).toEqual(["ref-missing error SKILL.md:5"]);
  }
});

test("near copies are told apart by their names only as whole words", () => {
  const skill = (name, end) =>
    `---\nname: ${name}\ndescription: Rescales a recipe and converts its units. Use when the cook asks for more bread${end}\n---\n`;
  const scratch = new Scratch({ "a/SKILL.md": skill("a", "."), "b/SKILL.md": skill("b", "!") });
  expect(found(scratch.run(["lint", "--json"]))).toContain("description-similar info SKILL.md:3");
});

test("the execute bit is read from the disk", () => {
  const scratch = new Scratch({
    "demo/SKILL.md": skillText("demo", "Run `./scripts/weigh.sh`.\nRun `./scripts/sift.sh`.\n"),
    "demo/scripts/weigh.sh": { executable: "#!/bin/sh\necho 250g\n" },
    "demo/scripts/sift.sh": "#!/bin/sh\n",
  });
  expect(found(scratch.run(["lint", "demo", "--json"]))).toEqual([
    "script-interpreter info SKILL.md:5",
    "script-not-executable warn SKILL.md:6",
  ]);
});

test("the scripts that are reported do fail in Node, and work once the hint is followed", () => {
  const guarded = (path) =>
    `import * as fs from "node:fs";\nimport { fileURLToPath } from "node:url";\nif (${path} === fileURLToPath(import.meta.url)) console.log("ran");\n`;
  const counting = 'require("node:os");\nconsole.log("ran");\n';
  const scratch = new Scratch({
    "package.json": '{"type": "module"}',
    "demo/SKILL.md": skillText("demo", "Run `node scripts/fragile.mjs`.\n"),
    "demo/scripts/count.js": counting,
    "demo/scripts/count.cjs": counting,
    "demo/scripts/fragile.mjs": guarded("process.argv[1]"),
    "demo/scripts/sound.mjs": guarded("fs.realpathSync(process.argv[1])"),
    linked: { link: "demo" },
  });
  expect(found(scratch.run(["lint", "demo", "--json"]))).toEqual([
    "script-require warn scripts/count.js:1",
    "script-entry-guard warn scripts/fragile.mjs:3",
  ]);
  const runs = (name) => scratch.exec(SYSTEM_NODE, [`linked/scripts/${name}`]).stdout === "ran\n";
  expect(["count.js", "count.cjs", "fragile.mjs", "sound.mjs"].filter(runs)).toEqual(["count.cjs", "sound.mjs"]);
});

test("what Claude Code would run is shown for that host alone, and is never run", () => {
  const scratch = new Scratch({
    "demo/SKILL.md": skillText("demo", "A loaf costs $1.50.\n```\nToday: !`touch ran`\n```\n"),
  });
  const result = scratch.run(["lint", "demo", "--json"]);
  expect(found(result)).toEqual(["claude-arguments warn SKILL.md:5", "claude-command warn SKILL.md:7"]);
  expect(result.stdout).toContain("touch ran");
  expect(found(scratch.run(["lint", "demo", "--json", "--host", "codex"]))).toEqual([]);
  expect(scratch.list()).toEqual(["demo/SKILL.md"]);
});
