import { expect, test } from "bun:test";
import { withLocalPython } from "./command.ts";

test.each([
  ["python3 -m unittest", "win32", "python -m unittest"],
  ["python3 -m unittest", "linux", "python3 -m unittest"],
  ["python3.12 -m unittest", "win32", "python3.12 -m unittest"],
  ["uv run python3 a.py", "win32", "uv run python3 a.py"],
] as const)("the test command %j on %s runs as %j", (command, platform, expected) => {
  expect(withLocalPython(command, platform)).toBe(expected);
});
