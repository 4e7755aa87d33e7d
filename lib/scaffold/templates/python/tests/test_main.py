import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[1] / "scripts" / "main.py"
# Only uv installs the script's dependencies. While there are none, any Python will do.
RUNNER = ["uv", "run", "--quiet"] if shutil.which("uv") else [sys.executable]


def run(*args):
    """Runs the script as an agent does, from a folder that is not the skill's."""
    with tempfile.TemporaryDirectory() as project:
        return subprocess.run([*RUNNER, str(SCRIPT), *args], cwd=project, capture_output=True, encoding="utf-8")


class MainTest(unittest.TestCase):
    def test_echoes_the_message(self):
        result = run("--message", "good morning")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(json.loads(result.stdout), {"ok": True, "echo": "good morning"})

    def test_names_a_missing_argument(self):
        result = run()
        self.assertEqual(result.returncode, 2)
        self.assertIn("--message", result.stderr)
