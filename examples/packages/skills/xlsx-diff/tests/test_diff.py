# /// script
# requires-python = ">=3.9"
# dependencies = ["openpyxl>=3.1,<4"]
# ///
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from openpyxl import Workbook

SCRIPT = Path(__file__).resolve().parents[1] / "scripts" / "diff.py"


def diff(old, new, *flags):
    with tempfile.TemporaryDirectory() as project:
        for name, rows in (("old.xlsx", old), ("new.xlsx", new)):
            book = Workbook()
            for row in rows:
                book.active.append(row)
            book.save(Path(project, name))
        command = [sys.executable, str(SCRIPT), "old.xlsx", "new.xlsx", *flags]
        return subprocess.run(command, cwd=project, capture_output=True, text=True)


class DiffTest(unittest.TestCase):
    def test_finds_a_formula_that_became_a_value(self):
        changes = json.loads(diff([[2, "=A1*2"]], [[2, 4]]).stdout)["changes"]
        self.assertEqual(changes, [{"sheet": "Sheet", "cell": "B1", "old": "=A1*2", "new": 4}])

    def test_follows_a_row_that_moved(self):
        old = [["id", "total"], ["a", 1], ["b", 2]]
        new = [["id", "total"], ["b", 3], ["a", 1]]
        changes = json.loads(diff(old, new, "--key", "id").stdout)["changes"]
        self.assertEqual(changes, [{"sheet": "Sheet", "row": "b", "column": "total", "old": 2, "new": 3}])

    def test_names_an_unknown_key(self):
        self.assertIn('"sku"', diff([["id"]], [["id"]], "--key", "sku").stderr)


if __name__ == "__main__":
    unittest.main()
