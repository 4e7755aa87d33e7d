import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "../harness.ts";

const RECORDS = ":(glob)cmd/specs/released/*/**";

function changedBy(...args) {
  const flags = ["--no-renames", "--diff-filter=MD", "--name-only", "--", RECORDS];
  const { status, stdout } = spawnSync("git", [...args, ...flags], { cwd: PROJECT, encoding: "utf8" });
  expect(status).toBe(0);
  return stdout.trim();
}

// Otherwise a removal could be accepted by taking its line out of the record.
test.skipIf(!existsSync(join(PROJECT, ".git")))("no record of a release was ever edited or removed", () => {
  expect(changedBy("diff", "HEAD")).toBe("");
  expect(changedBy("log", "--format=")).toBe("");
});
