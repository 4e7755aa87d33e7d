import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { diagnose, findings } from "../content/fixtures/findings.ts";
import { PythonFile } from "./source.ts";

const RUN = "Run `python3 scripts/a.py`.";
const UV = "Run `uv run scripts/a.py`.";
const script = (text, body = RUN, files = {}) => findings(body, { "scripts/a.py": `${text}\n`, ...files });
const block = (...lines) => ["# /// script", ...lines.map((line) => `# ${line}`), "# ///"].join("\n");

describe("a package", () => {
  test.each([
    "import yaml",
    "import os, requests",
    "import os; import requests",
    "import numpy as np",
    "from PIL import Image",
    "from google.cloud import storage",
    "import some_rare_package.tools",
    "def main():\n    from bs4 import (\n        BeautifulSoup,\n    )",
    "try:\n    import yaml\nexcept KeyError:\n    pass",
    'if __name__ == "__main__":\n    import yaml',
  ])("that %j imports must be declared", (text) => expect(script(text)).toBe("python-import-undeclared warn"));

  test.each([
    "import json, os.path, tomllib\nfrom __future__ import annotations",
    '"""Example:\nimport yaml\n"""\n# import yaml',
    "try:\n    import yaml\nexcept ImportError:\n    yaml = None",
    "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import pandas",
    "import bpy",
  ])("is not needed by %j", (text) => expect(script(text)).toBe(""));

  test.each([
    ["First `pip install PyYAML`.", {}],
    ["First `python3 -m pip install 'pyyaml>=6'`.", {}],
    ["It needs PyYAML.", {}],
    ["## Requirements\n\n- Python 3.10\n- `yaml`", {}],
    ["", { "requirements.txt": "PyYAML==6.0.2  # parser\n" }],
    ["", { "scripts/requirements.txt": "pyyaml\n" }],
    ["", { "pyproject.toml": '[project]\ndependencies = ["pyyaml>=6"]\n' }],
    ["", { "scripts/setup.sh": "pip install pyyaml\n" }],
  ])("is declared by %j %j", (words, files) => expect(script("import yaml", `${RUN}\n\n${words}`, files)).toBe(""));

  test.each([
    ["import yaml", "It reads a YAML file.", {}],
    ["import requests", "It answers requests from the user.", {}],
    ["import yaml", "First `pip install requests`.", {}],
    ["import yaml", "", { "requirements.txt": "requests\n# pyyaml\n" }],
    ["import yaml", "Requires only Python 3. It converts YAML files.", {}],
  ])("of %j is not declared by %j %j", (text, words, files) => {
    expect(script(text, `${RUN}\n\n${words}`, files)).toBe("python-import-undeclared warn");
  });

  test("comes with one that is declared, or is a file of the skill", () => {
    expect(script("import numpy", `${RUN} It needs pandas.`)).toBe("");
    expect(
      script("import units\nfrom lib.cups import ML", RUN, {
        "scripts/units.py": "A = 1\n",
        "scripts/lib/cups.py": "ML = 1\n",
      }),
    ).toBe("");
  });

  test("is found in a module that the script loads, once, with the name to install", () => {
    const files = { "scripts/a.py": "import b\n", "scripts/b.py": "import cv2\n", "scripts/c.py": "import cv2\n" };
    expect(diagnose(RUN, files)).toMatchObject([
      { file: "scripts/b.py", hint: { en: expect.stringContaining("opencv-python") } },
    ]);
  });

  test("is an info where the script stops with advice", () => {
    const text = 'try:\n    import yaml\nexcept ImportError:\n    sys.exit("pip install pyyaml")';
    expect(script(text)).toBe("python-import-undeclared info");
  });

  test("must be in the script's own block, if it has one", () => {
    const listed = block('dependencies = ["requests>=2"]');
    expect(script(`${listed}\nimport requests`, UV)).toBe("");
    expect(script(`${listed}\nimport yaml`, UV)).toBe("python-import-undeclared warn");
    expect(script(`${listed}\nimport yaml`, "Run `uv run --with pyyaml scripts/a.py`.")).toBe("");
    expect(script(`${block('dependencies = ["tomlkit"]')}\nimport yaml`, UV)).toBe("python-import-undeclared warn");
  });
});

describe("a PEP 723 block", () => {
  test.each([
    block("dependencies = [pyyaml]"),
    block('dependencies = ["pyyaml"'),
    block('dependencies = "pyyaml"'),
    block('dependencies = ["pyyaml=6"]'),
    block('dependencies = ["pyyaml", 6]'),
    block('dependancies = ["pyyaml"]'),
    block('requires-python = "3.11"', 'dependencies = ["pyyaml"]'),
    block("[project]", 'dependencies = ["pyyaml"]'),
    '# /// script\n# dependencies = ["pyyaml"]',
    '# /// script\n# dependencies = ["pyyaml"]\n\n# ///',
    '# /// script\n#dependencies = ["pyyaml"]\n# ///',
    '#/// script\n# dependencies = ["pyyaml"]\n#///',
    '# /// pyproject\n# dependencies = ["pyyaml"]\n# ///',
    '# /// script \n# dependencies = ["pyyaml"]\n# ///',
    `${block('dependencies = ["pyyaml"]')}\n\n${block("dependencies = []")}`,
  ])("%j is broken", (text) => expect(script(`${text}\nimport yaml`, UV)).toMatch(/^python-metadata (?:error|warn)$/));

  test.each([
    block('requires-python = ">=3.9,<4"', "dependencies = [", "  \"pyyaml[extra]~=6.0; python_version < '4'\",", "]"),
    `#!/usr/bin/env -S uv run --script\n${block('dependencies = ["pyyaml"]', "[tool.uv]", 'exclude-newer = "2026-01-01"')}`,
  ])("%j is sound", (text) => expect(script(`${text}\nimport yaml`, UV)).toBe(""));
});

describe("the way a script is started", () => {
  const UNITS = { "scripts/units.py": "GRAMS = 28\n" };
  const LIB = { "lib/units.py": "GRAMS = 28\n" };

  test.each([
    ["from .units import GRAMS", RUN, UNITS, "python-start error"],
    ["from . import units", UV, UNITS, "python-start error"],
    ["from .units import GRAMS", "Run `python3 -m scripts.a`.", UNITS, ""],
    ["from scripts.units import GRAMS", RUN, UNITS, "python-start error"],
    ["from scripts.units import GRAMS", 'Run `python3 "<skill-dir>/scripts/a.py"`.', UNITS, "python-start error"],
    ["from scripts.units import GRAMS", "Run `PYTHONPATH=. python3 scripts/a.py`.", UNITS, ""],
    ["from .units import GRAMS", "Weigh.", { ...UNITS, "references/a.md": `${RUN}\n` }, "python-start error"],
    [
      "import units",
      RUN,
      { "scripts/units.py": "from .cups import ML\n", "scripts/cups.py": "ML = 1\n" },
      "python-start error",
    ],
    ["from lib.units import GRAMS", RUN, LIB, "python-start error"],
    ["import units", RUN, LIB, "python-start error"],
    ['sys.path.insert(0, str(Path(__file__).parent.parent / "lib"))\nimport units', RUN, LIB, ""],
    ['sys.path.insert(0, str(Path(__file__).parent / "lib"))\nimport units', RUN, LIB, "python-start error"],
    ["import yaml", RUN, { "scripts/yaml.py": "A = 1\n" }, ""],
    ["import email", RUN, { "scripts/email.py": "from email.message import Message\n" }, "python-start error"],
    [`${block('dependencies = ["pyyaml"]')}\nimport yaml`, RUN, {}, "python-start warn"],
    [
      `${block('dependencies = ["pyyaml"]')}\nimport yaml`,
      "Run `uv run python scripts/a.py`.",
      {},
      "python-start warn",
    ],
  ])("%j, by %j, beside %j", (text, body, files, expected) => expect(script(text, body, files)).toBe(expected));

  test("also counts where it is run directly", () => {
    const text = "#!/usr/bin/env python3\nfrom .units import GRAMS";
    expect(script(text, "Run `./scripts/a.py`.", UNITS)).toContain("python-start error");
  });

  test.each([
    'sys.path.append(os.path.join(os.path.dirname(__file__), "..", "..", "shared"))',
    'ROOT = Path(__file__).resolve().parents[2]\nsys.path.insert(0, str(ROOT / "shared"))',
    'sys.path.append("../../shared")',
  ])("%j leaves the skill", (text) => {
    expect(script(`${text}\nimport kitchen_units`)).toBe("python-import-outside warn");
  });
});

test("any text keeps its offsets when its strings and comments are blanked", () => {
  const parts = ['"', "'", '"""', "'''", "\\", "#", "\n", "\r\n", " ", "import yaml", "try:", "# /// script", "# ///"];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts), { maxLength: 30 }), (all) => {
      const source = new PythonFile("a.py", all.join(""));
      expect(source.code).toHaveLength(source.text.length);
      for (const found of source.imports) expect(source.text.slice(...found.range)).toBe(found.module);
    }),
    { seed: 1, numRuns: 500 },
  );
});
