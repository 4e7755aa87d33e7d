import { expect, test } from "bun:test";
import { callsIn, runs } from "./ran.ts";

test.each([
  ["scripts/a.py", "python3 /skills/demo/scripts/a.py in.csv", true],
  ["scripts/a.py", "cd scripts && X=1 uv run --with b a.py | head", true],
  ["scripts/a.py", `/bin/bash -lc 'out="$(./scripts/a.py)"'`, true],
  ["python scripts/a.py --out b.txt", "uv run scripts/a.py -v --out=/work/b.txt", true],
  ["scripts/a.py", "cat scripts/a.py; echo 'python scripts/a.py'", false],
  ["scripts/a.py", "cat > notes <<EOF\npython scripts/a.py\nEOF", false],
  ["scripts/a.py", "python scripts/data.py", false],
  ["scripts/a.py --strict", "python scripts/a.py; ls --strict", false],
  ["git diff --staged", "git status\n/usr/bin/git --no-pager diff --stat --staged", true],
  ["git push", 'git commit -m "then git push"', false],
])("%s in %j: %p", (wanted, line, expected) => {
  expect(runs(line, callsIn(wanted)[0])).toBe(expected);
});
