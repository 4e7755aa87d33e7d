import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[1] / "scripts" / "main.py"
# 只有 uv 会安装脚本的依赖。没有依赖时，任何 Python 都可以。
RUNNER = ["uv", "run", "--quiet"] if shutil.which("uv") else [sys.executable]


def run(*args):
    """像智能体那样，在技能文件夹之外运行脚本。"""
    with tempfile.TemporaryDirectory() as project:
        return subprocess.run([*RUNNER, str(SCRIPT), *args], cwd=project, capture_output=True, encoding="utf-8")


class MainTest(unittest.TestCase):
    def test_echoes_the_message(self):
        result = run("--message", "早上好")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(json.loads(result.stdout), {"ok": True, "echo": "早上好"})

    def test_names_a_missing_argument(self):
        result = run()
        self.assertEqual(result.returncode, 2)
        self.assertIn("--message", result.stderr)
