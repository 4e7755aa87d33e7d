// Python skills with the real uv and a real dependency, which uv takes from a folder of wheels.
import { expect, test } from "bun:test";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { PROJECT, Scratch, skillText } from "../harness.ts";

const FOLDER = join(process.env.HOSTS ?? "", "python");
const env = {
  PATH: `${join(FOLDER, "bin")}:${process.env.PATH}`,
  UV_OFFLINE: "1",
  UV_FIND_LINKS: join(FOLDER, "wheels"),
};
const uv = (scratch, ...args) => scratch.exec(join(FOLDER, "bin/uv"), args, { env });
const rulesOf = ({ json }) =>
  json.skills
    .flatMap(({ diagnostics }) => diagnostics.map(({ rule }) => rule))
    .filter((id) => /^(?:python|script)-/.test(id));

test("a new Python skill passes, fails with an import that it lacks, and passes after lint's hint", () => {
  const scratch = new Scratch();
  const check = () => scratch.run(["check", "sheet", "--strict", "--require", "tests", "--json"], { env });
  scratch.run(["new", "sheet", "--python"]);
  expect(check().code).toBe(0);

  const main = "sheet/scripts/main.py";
  scratch.write({ [main]: scratch.read(main).replace("import sys\n", "import sys\nimport openpyxl\n") });
  expect(uv(scratch, "run", main, "--message", "hi").stderr).toContain("No module named 'openpyxl'");
  const failed = check();
  expect(failed.code).toBe(1);
  expect(failed.stdout).toContain("uv add --script scripts/main.py openpyxl");

  expect(uv(scratch, "add", "--script", main, "openpyxl").code).toBe(0);
  expect(check().code).toBe(0);
  expect(scratch.run(["install", "sheet", "--host", "codex"]).code).toBe(0);
  const installed = uv(scratch, "run", ".agents/skills/sheet/scripts/main.py", "--message", "hi");
  expect(JSON.parse(installed.stdout)).toEqual({ ok: true, echo: "hi" });
});

test("the Python example passes its own tests", () => {
  const scratch = new Scratch();
  cpSync(join(PROJECT, "examples/packages/skills/xlsx-diff"), scratch.path("xlsx-diff"), { recursive: true });
  const { code, output } = scratch.run(["test", "xlsx-diff"], { env });
  expect(output).toMatch(/Ran [1-9]\d* tests?.*\s+OK$/m);
  expect(code).toBe(0);
});

const block = (...lines) => `# /// script\n${lines.map((line) => `# ${line}\n`).join("")}# ///\n`;
const LISTED = 'dependencies = ["openpyxl"]';

test.each([
  [block(LISTED), "uv run"],
  [block(LISTED), "uv run python"],
  [block(LISTED), "python3"],
  [block('requires-python = ">=3.8"', LISTED), "uv run"],
  [block('requires-python = "3.8"', LISTED), "uv run"],
  [block("dependencies = [openpyxl]"), "uv run"],
  [block('dependencies = "openpyxl"'), "uv run"],
  [block('dependencies = ["openpyxl=3"]'), "uv run"],
  [block('dependancies = ["openpyxl"]'), "uv run"],
  [block("dependencies = []"), "uv run"],
  [block("dependencies = []"), "uv run --with openpyxl"],
  [block(LISTED).replace("script", "script "), "uv run"],
  [block(LISTED).replace(/# \/\/\/\n$/, ""), "uv run"],
  [block(LISTED).replaceAll("\n", "\r\n"), "uv run"],
  [`\ufeff${block(LISTED)}`, "uv run"],
  [`${block(LISTED)}from . import units\n`, "uv run"],
])("lint reports %j under %s only if it fails", (start, runner) => {
  const scratch = new Scratch({
    "demo/SKILL.md": skillText("demo", `Run \`${runner} scripts/a.py\`.\n`),
    "demo/scripts/a.py": `${start}import openpyxl\n`,
    "demo/scripts/units.py": "GRAMS = 28\n",
  });
  // Without its site folder, this computer's Python has no package of its own.
  const command = `${runner.replace(/python3?$/, "$& -S")} demo/scripts/a.py`;
  const fails = scratch.exec("sh", ["-c", command], { env }).code !== 0;
  expect(rulesOf(scratch.run(["lint", "demo", "--json"]))).toHaveLength(fails ? 1 : 0);
});
