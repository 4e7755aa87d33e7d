import { expect, test } from "bun:test";
import { Scratch, skillText } from "../../cmd/specs/harness.ts";

test.each([
  ['"build.exclude.0" must be a path in the skill', '{"build": {"exclude": ["/"]}}'],
  ['"build.include.0" must be a path in the skill', `{"build": {"include": ["${"a".repeat(70_000)}"]}}`],
  ['"build.exclude.1" must not be empty', '{"build": {"exclude": ["a", ""]}}'],
  ['"lint.hosts" must not be empty', '{"lint": {"hosts": []}}'],
  ['"concurrency" must be at least 1, but is 0', '{"concurrency": 0}'],
  ['"retries" must be a whole number, but is 1.5', '{"retries": 1.5}'],
  ["nested more than 50 levels", `{"lint": ${"[".repeat(100_000)}`],
  ["nested more than 50 levels deep", `{"lint": ${"[},".repeat(100_000)}`],
])("a bad configuration is named with its line: %s", (message, text) => {
  const { code, stderr } = new Scratch({ ".skillkitrc.json": text, "a/SKILL.md": skillText("a") }).run(["lint"]);
  expect(stderr).toContain(message);
  expect(stderr).toContain(".skillkitrc.json:1:");
  expect(code).toBe(2);
});
