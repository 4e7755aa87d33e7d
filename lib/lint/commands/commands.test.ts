// biome-ignore-all lint/suspicious/noTemplateCurlyInString: a shell's syntax.
import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { withBody } from "../content/example.ts";
import { diagnose, findings } from "../content/fixtures/findings.ts";
import { settingsWith, skillIn } from "../fixtures/skills.ts";
import { lint } from "../lint.ts";
import { splitShell } from "./shell.ts";

const SCALE = { "scripts/scale.py": "print(28)\n" };
const RECOMMENDED = { preset: "recommended" };
const block = (...lines) => `\`\`\`bash\n${lines.join("\n")}\n\`\`\``;
const found = (body, files = {}, settings = {}) =>
  findings(body, { ...SCALE, ...files }, { ...RECOMMENDED, ...settings });

describe("a path of one machine", () => {
  test.each([
    "Run `python3 /Users/sam/work/demo/scripts/scale.py`.",
    "Run `python3 /home/priya/skills/demo/scripts/scale.py`.",
    "Run `python3 /home/priya/tools/convert.py`.",
    "Run `python3 /root/work/demo/scripts/scale.py`.",
    "Run `python3 /opt/kitchen/demo/scripts/scale.py`.",
    "Run `python3 /Volumes/Work/demo/scripts/scale.py`.",
    "Run `python D:\\work\\demo\\scripts\\scale.py`.",
    "Run `python C:\\Users\\priya\\demo\\scripts\\scale.py`.",
    'Run `python "C:/Users/Priya Rao/demo/scripts/scale.py"`.',
    "Run `/Users/sam/.pyenv/versions/3.12.1/bin/python scripts/scale.py`.",
    "Run `python3 scripts/scale.py --table /Users/sam/work/demo/scripts/scale.py`.",
    "Run python3 /Users/sam/work/demo/scripts/scale.py to start.",
    "Read `/Users/sam/work/demo/scripts/scale.py` first.",
    block("cd /Users/user/code/skills/demo", "python3 /Users/user/code/skills/demo/scripts/scale.py"),
    block("source /home/priya/venvs/kitchen/bin/activate"),
    block("export TABLES=/mnt/d/kitchen/tables"),
    "The recipes are stored in `/Users/sam/Documents/recipes`.",
  ])("%j", (body) => expect(found(body)).toBe("command-author-path warn"));

  test.each([
    ["references/setup.md", `${block("python3 /Users/sam/work/demo/scripts/scale.py")}\n`],
    ["scripts/all.sh", "#!/bin/sh\npython3 /Users/sam/work/demo/scripts/scale.py\n"],
    ["scripts/load.py", 'TABLE = "/Users/sam/work/kitchen/table.csv"\n'],
    ["scripts/load.mjs", "const table = '/home/priya/projects/kitchen/table.csv';\n"],
    ["scripts/load.py", "#!/Users/sam/.venvs/kitchen/bin/python\nprint(1)\n"],
  ])("in %s", (file, text) => {
    expect(diagnose("Weigh.", { ...SCALE, [file]: text })).toMatchObject([{ rule: "command-author-path", file }]);
  });

  test.each([
    "Run `python3 scripts/scale.py /Users/you/recipes/rye.txt`.",
    "Run `python3 scripts/scale.py /Users/sam/Desktop/rye.txt`.",
    "Run `cat /home/ubuntu/.bashrc`, and `ls /mnt/data/uploads`.",
    "Run `/home/linuxbrew/.linuxbrew/bin/brew install units`.",
    "Never run `python3 /Users/sam/work/demo/scripts/scale.py`.",
    "Run `python3 /path/to/demo/scripts/scale.py`.",
    "Run `python3 /absolute/path/demo/scripts/scale.py`.",
  ])("not %j", (body) => expect(found(body)).toBe(""));

  test("not in a script's comment or help", () => {
    const text = '"""Usage:\n  load.py "/Users/sam/work/a.csv"\n"""\n# "/Users/sam/work/a.csv"\nA = "/Users/you/a"\n';
    expect(found("Weigh.", { "scripts/load.py": text })).toBe("");
  });
});

describe("a path that holds in one place", () => {
  test.each([
    "Run `python3 skills/demo/scripts/scale.py`.",
    "Run `uv run ./skills/cooking/demo/scripts/scale.py`.",
    "Run `python3 plugins/kitchen/skills/demo/scripts/scale.py`.",
    "Run `python3 demo/scripts/scale.py`.",
    "Run `python3 ~/Projects/kitchen/demo/scripts/scale.py`.",
    "Run `python3 ~/.claude/skills/demo/scripts/scale.py`.",
    'Run `python3 "$HOME/.codex/skills/demo/scripts/scale.py"`.',
    "Run `python3 .agents/skills/demo/scripts/scale.py`.",
    "Run `python3 .github/skills/demo/scripts/scale.py`.",
    "Run `python3 ~/.config/opencode/skills/demo/scripts/scale.py`.",
    "Run `python3 ~/.claude/plugins/cache/m/kitchen/1.0.0/skills/demo/scripts/scale.py`.",
    'Run `python3 "$CLAUDE_PROJECT_DIR/.claude/skills/demo/scripts/scale.py"`.',
    'Run `python3 "$(git rev-parse --show-toplevel)/skills/demo/scripts/scale.py"`.',
    "Run `python %USERPROFILE%\\.claude\\skills\\demo\\scripts\\scale.py`.",
    "Run `python3 /mnt/skills/user/demo/scripts/scale.py`.",
    block("cd skills/demo && python3 scripts/scale.py"),
    block("pip install -r skills/demo/requirements.txt"),
    block("cp ~/.claude/skills/demo/requirements.txt ."),
    block("cat a.txt | python3 \\", "  skills/demo/scripts/scale.py"),
  ])("%j", (body) => expect(found(body, { "requirements.txt": "rich\n" })).toBe("command-fixed-place warn"));

  test("is one finding however often it is written, and gives the path to write", () => {
    const body = block(...Array(3).fill("python3 skills/demo/scripts/scale.py"));
    expect(diagnose(body, SCALE)).toMatchObject([
      { message: { en: expect.stringContaining("3 such places") }, hint: { en: expect.stringMatching(/: scripts/) } },
    ]);
  });

  test("is an info where the skill offers several", () => {
    const body = block(
      "python3 ~/.claude/skills/demo/scripts/scale.py",
      "python3 ~/.codex/skills/demo/scripts/scale.py",
    );
    expect(found(body)).toBe("command-fixed-place info");
  });

  test.each([
    "Run `python3 <skill-dir>/scripts/scale.py`.",
    block("cp -r demo ~/.claude/skills/demo"),
    block("git clone https://example.com/demo.git ~/.claude/skills/demo"),
    block("mkdir -p .claude/skills/other"),
  ])("not %j", (body) => expect(found(body)).toBe(""));
});

describe("a variable for the skill's folder", () => {
  const run = (variable) => `Run \`python3 "${variable}/scripts/scale.py"\`.`;

  test.each([
    ["${CLAUDE_SKILL_DIR}", ["claude-code"], ""],
    ["${CLAUDE_SKILL_DIR}", ["claude-code", "codex"], "command-variable warn"],
    ["${CLAUDE_SKILL_DIR}", undefined, "command-variable info"],
    ["$CLAUDE_SKILL_DIR", ["claude-code"], "command-variable warn"],
    ["${CLAUDE_PLUGIN_ROOT}", ["claude-code"], "command-variable warn"],
    ["${CLAUDE_SKILL_ROOT}", ["claude-code"], "command-variable warn"],
    ["${SKILL_DIR}", ["codex"], "command-variable warn"],
    ["$SKILL_DIR", undefined, "command-variable info"],
    ["{baseDir}", ["openclaw"], ""],
    ["{baseDir}", ["codex"], "command-variable info"],
  ])("%s for %j", (variable, hosts, expected) => expect(found(run(variable), {}, hosts && { hosts })).toBe(expected));

  test("that the skill explains is left alone", () => {
    expect(found(`Set SKILL_DIR to this folder. ${run("$SKILL_DIR")}`, {}, { hosts: ["codex"] })).toBe("");
  });

  test("is replaced by no host in a reference", () => {
    const files = { "references/more.md": `${run("${CLAUDE_SKILL_DIR}")}\n` };
    expect(found("Weigh.", files, { hosts: ["claude-code"] })).toBe("command-variable info");
  });
});

describe("a flag", () => {
  const ARGPARSE = 'import argparse\np = argparse.ArgumentParser()\np.add_argument("-s", "--servings")\n';
  const PARSED = `${ARGPARSE}args = p.parse_args()\n`;
  const CASE = 'while [ $# -gt 0 ]; do\n  case "$1" in\n    -s|--servings) n=$2; shift 2;;\n';
  const SCRIPTS = [
    ["a.py", PARSED],
    ["a.py", `import sys\n${ARGPARSE}def main(argv):\n    p.parse_args(argv)\nmain(sys.argv[1:])\n`],
    ["a.py", `${ARGPARSE}sub = p.add_subparsers()\nsub.add_parser("go").add_argument("--fast")\np.parse_args()\n`],
    [
      "a.py",
      '# /// script\n# dependencies = ["click"]\n# ///\nimport click\n@click.command()\n@click.option("--servings")\ndef a(servings): pass\n',
    ],
    [
      "a.py",
      '# /// script\n# dependencies = ["typer"]\n# ///\nimport typer\ndef a(servings: int = 1): pass\ntyper.run(a)\n',
    ],
    ["a.py", 'import optparse\np = optparse.OptionParser()\np.add_option("--servings")\np.parse_args()\n'],
    ["a.py", 'import sys\nif "--servings" in sys.argv:\n    print(sys.argv[2])\n'],
    ["a.sh", `${CASE}    *) echo "Unknown option: $1"; exit 1;;\n  esac\ndone\n`],
    ["a.sh", `${CASE}    *) usage; exit 2;;\n  esac\ndone\n`],
    ["a.sh", 'for a in "$@"; do case "$a" in --servings) n=1;; *) echo "bad flag" >&2; exit 2;; esac; done\n'],
    ["a.mjs", 'import { parseArgs } from "node:util";\nparseArgs({ options: { servings: { type: "string" } } });\n'],
    [
      "a.mjs",
      'import { parseArgs } from "node:util";\nparseArgs({ args: process.argv.slice(2), options: { servings: {} } });\n',
    ],
    ["a.cjs", 'const at = process.argv.indexOf("--servings");\n'],
  ];
  const call = (name, flags) =>
    `Run \`${{ py: "uv run", sh: "sh" }[name.slice(2)] ?? "node"} scripts/${name} ${flags}\`.`;

  test.each(SCRIPTS)("is held against %s: %j", (name, text) => {
    expect(found(call(name, "--servings 4 --help"), { [`scripts/${name}`]: text })).toBe("");
    expect(found(call(name, "--portions=4"), { [`scripts/${name}`]: text })).toBe("command-flag warn");
  });

  test("is found on a continued line, in a reference, and behind any name for the folder", () => {
    const page = block("python3 <skill-dir>/scripts/a.py \\", "  --serving-size 4");
    expect(diagnose("Weigh.", { "scripts/a.py": PARSED, "references/a.md": page })).toMatchObject([
      { rule: "command-flag", file: "references/a.md", start: { line: 3 } },
    ]);
  });

  test.each([
    ["-x", "command-flag warn"],
    ["-s 4", ""],
    ["-s4 -h", ""],
    ["-s -4", ""],
    ["--serv 4", ""],
    ["-s 4 | grep --color -v x", ""],
    ['-s "--other"', ""],
  ])("%s, given to argparse", (flags, expected) => {
    expect(found(call("a.py", flags), { "scripts/a.py": PARSED })).toBe(expected);
  });

  test.each([
    ["a.py", `${ARGPARSE}p.parse_known_args()\n`],
    ["a.py", `${ARGPARSE}for n in NAMES:\n    p.add_argument(f"--{n}")\np.parse_args()\n`],
    ["a.py", `from scale import add_common\n${ARGPARSE}add_common(p)\np.parse_args()\n`],
    ["a.py", 'import subprocess, sys\nsubprocess.run(["units", "--terse", *sys.argv[1:]])\n'],
    ["a.sh", `${CASE}    *) rest="$rest $1"; shift;;\n  esac\ndone\n`],
    ["a.sh", 'exec units "$@"\n'],
  ])("is not judged for %s: %j", (name, text) => {
    expect(found(call(name, "--portions 4"), { [`scripts/${name}`]: text })).toBe("");
  });
});

describe("a command's form", () => {
  const FILES = { "scripts/a.sh": "#!/bin/bash\nset -euo pipefail\n", "scripts/b.sh": "#!/bin/bash\necho 1\n" };

  test.each([
    "python3 scripts/scale.py —servings 4",
    "python3 scripts/scale.py --loaf “dark rye”",
    "python3 scripts/scale.py\u00a0--all",
    "python3 scripts/scale.py \\ \n  --all",
    "python3 scripts\\scale.py",
    "node scripts/scale.py",
    "sh scripts/a.sh",
  ])("%j is broken", (command) => expect(found(block(command), FILES)).toBe("command-form warn"));

  test.each(['python3 scripts/scale.py "rye —dark “loaf”" # — all', "sh scripts/b.sh", "bash scripts/a.sh \\\n  -v"])(
    "%j is sound",
    (command) => expect(found(block(command), FILES)).toBe(""),
  );
});

describe("what a command runs", () => {
  test.each([
    ["Weigh.", { "scripts/all.sh": 'D="$(cd "$(dirname "$0")" && pwd)"\n. "$D/lib.sh"\n' }, "command-target error"],
    ["Weigh.", { "scripts/all.sh": 'python3 "$(dirname "$0")/scale.py"\n' }, ""],
    ["Weigh.", { "scripts/all.sh": 'F="$(dirname "$0")/local.sh"\n[ -f "$F" ] && . "$F"\n' }, ""],
    ["Weigh.", { "references/a.md": block("python3 scripts/gone.py --all") }, "ref-missing warn"],
    ["Weigh.", { "references/a.md": "Run `python3 scripts/gone.py`.\n" }, "ref-missing warn"],
    ["Weigh.", { "references/a.md": `In your project:\n\n${block("python3 scripts/gone.py")}` }, ""],
    ["Run `python3 ../other/scripts/a.py`.", {}, "command-target error"],
  ])("%j with %j", (body, files, expected) => expect(found(body, files)).toBe(expected));
});

describe("line ends", () => {
  const lintOf = (body, files) =>
    lint(skillIn(withBody(body, files)), settingsWith(RECOMMENDED)).filter(
      ({ rule }) => rule === "script-line-endings",
    );

  test.each([
    ["Run `bash scripts/a.sh`.", { "scripts/a.sh": "set -eu\r\necho 1\r\n" }, ["error"]],
    ["Weigh.", { "scripts/a.sh": "set -eu\r\necho 1\r\n" }, ["warn"]],
    ["Weigh.", { "scripts/a.sh": "#!/bin/sh\nset -eu\necho 0\nif true; then\r\n  echo 1\nfi\n" }, ["warn"]],
    ["Weigh.", { "bin/a": "#!/usr/bin/env bash\r\necho 1\r\n" }, ["warn"]],
    ["Run `./scripts/a.py`.", { "scripts/a.py": "#!/usr/bin/env python3\r\nprint(1)\r\n" }, ["error"]],
    ["Run `./scripts/a.sh`.", { "scripts/a.sh": "\ufeff#!/bin/sh\necho 1\n" }, ["error"]],
    ["Weigh.", { "scripts/a.py": "\ufeff# /// script\n# ///\n" }, ["warn"]],
    ["Weigh.", { "scripts/a.py": "# /// script\r\n# ///\r\n" }, []],
    ["Run `python3 scripts/a.py`.", { "scripts/a.py": "#!/usr/bin/env python3\r\nprint(1)\r\n" }, []],
    ["Weigh.", { "scripts/a.sh": "cat <<E\nHTTP/1.1 200 OK\r\nE\necho 1\n", "scripts/a.bat": "echo 1\r\n" }, []],
  ])("%j with %j", (body, files, expected) => {
    expect(lintOf(body, files).map(({ severity }) => severity)).toEqual(expected);
  });
});

describe("a script's own folder and its entry guard", () => {
  const script = (name, text, body = "") =>
    found(`Run \`node scripts/${name}\`. ${body}`, { [`scripts/${name}`]: text });

  test.each([
    ["const here = new URL('.', import.meta.url).pathname;", "script-own-folder warn"],
    ["const here = dirname(new URL(import.meta.url).pathname);", "script-own-folder warn"],
    ["const { pathname } = new URL('../assets/a.json', import.meta.url);", "script-own-folder warn"],
    ["const url = new URL('.', import.meta.url);\nreadFileSync(url.pathname + 'a');", "script-own-folder warn"],
    ['const here = import.meta.url.replace("file://", "");', "script-own-folder warn"],
    ["const here = import.meta.dirname;", "script-own-folder warn"],
    ["const { dirname } = import.meta;", "script-own-folder warn"],
    ["const here = import.meta.dir;", "script-own-folder warn"],
    ["const here = join(__dirname, 'a');", "script-own-folder error"],
    ["const __dirname = dirname(fileURLToPath(import.meta.url));\nlog(__dirname);", ""],
    ["const here = import.meta.dirname ?? dirname(fileURLToPath(import.meta.url));", ""],
    ["readFileSync(new URL('a.json', import.meta.url));", ""],
    ["if (import.meta.main) main();", "script-entry-guard warn"],
    ["if (require.main === module) main();", "script-entry-guard warn"],
    ["if (import.meta.url === 'file://' + realpathSync(process.argv[1])) main();", "script-entry-guard warn"],
  ])("%j", (text, expected) => expect(script("a.mjs", `${text}\n`)).toBe(expected));

  test("may need the Node that the skill names", () => {
    expect(script("a.mjs", "if (import.meta.main) log(import.meta.dirname);\n", "Needs Node 24.")).toBe("");
  });

  test.each([
    ["cd $(dirname $0)", "script-own-folder warn"],
    ['D=$(dirname "$0")\npython3 $D/scale.py', "script-own-folder warn"],
    ['D=$(dirname "$0")\npython3 "$D/scale.py"', ""],
  ])("in a shell: %j", (text, expected) => expect(found("Weigh.", { "scripts/a.sh": `${text}\n` })).toBe(expected));
});

test("any text splits into words that lie inside it, in order", () => {
  const parts = ["a", " ", "\n", '"', "'", "`", "\\", "$(", ")", "${", "}", "<<E", "E", "<", ">", "|", "&&", "#", "$ "];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts), { maxLength: 40 }), (all) => {
      const text = all.join("");
      for (const words of splitShell(text, [0, text.length])) {
        const offsets = [0, ...words.flatMap(({ range }) => range), text.length];
        expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
