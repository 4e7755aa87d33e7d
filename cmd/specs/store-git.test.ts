import { expect, test } from "bun:test";
import { statSync } from "node:fs";
import { openStore } from "../../lib/entries/store.ts";
import { query } from "../../lib/store/fixtures/stores.ts";
import { Scratch, skillText } from "./harness.ts";

const TEA = skillText("tea", "Boil.\n\nSteep.\n\nPour.\n");
const ENTRY = "skills/tea/SKILL.md";

/** A repository whose skills are committed and synced. */
function team() {
  const scratch = new Scratch({ [ENTRY]: TEA, "skills/tea/.env.example": "KEY=\n", "skills/tea/evals/a.json": "{}" });
  Object.assign(scratch.env, { SKILLZ_STORE: scratch.path("../store.db"), USER: "ann" });
  const git = (...args) => scratch.exec("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args]).stdout;
  const store = (...args) => scratch.run(["store", ...args]);
  git("init");
  git("add", ".");
  git("commit", "-m", "Start");
  expect(store("sync", "skills").stdout).toContain("skills/tea → store, as change 1\n  added  .env.example\n");
  const library = openStore(scratch.env.SKILLZ_STORE);
  function agentWrites(path, content) {
    const file = { size: content.length, executable: false, read: () => Buffer.from(content) };
    const edit = (old) => ({ ...old, files: new Map(old.files).set(path, file) });
    library.shelf.update("tea", edit, "Mend", { author: "claude-code" });
  }
  return { scratch, git, store, agentWrites };
}

test("a sync turns an agent's edit into a one-line diff, and a conflict into a report", () => {
  const { scratch, git, store, agentWrites } = team();
  agentWrites("SKILL.md", TEA.replace("Boil", "Heat"));
  expect(store("sync", "skills", "--dry-run", "--json").json).toMatchObject({
    dryRun: true,
    skills: [{ id: "tea", status: "synced", toFolder: [{ path: "SKILL.md", kind: "modified" }], toStore: [] }],
  });
  expect(git("status", "--short")).toBe("");
  expect(store("sync", "skills").stdout).toContain("tea  store → skills/tea, by claude-code\n  modified  SKILL.md\n");
  expect([git("status", "--short"), git("diff", "--numstat")]).toEqual([` M ${ENTRY}\n`, `1\t1\t${ENTRY}\n`]);

  agentWrites("SKILL.md", TEA.replace("Boil", "Warm"));
  scratch.write({ [ENTRY]: TEA.replace("Boil", "Chill") });
  const { code, stderr } = store("sync", "skills");
  expect(code).toBe(1);
  expect(stderr).toContain(`${ENTRY}:5  both changed these lines\n  yours:\n    │ Chill.\n  store:\n    │ Warm.\n`);

  expect(store("save", "skills").stderr).toMatch(/replaced what claude-code changed in "tea".* revert tea --to 3/);
  expect(store("history").stdout).toMatch(
    /^tea {2}change 4 .* ann {2}edited\n.*change 3 .* claude-code {2}edited: Mend/s,
  );
  expect(store("history", "--json", "--limit", "1").json.changes).toMatchObject([{ id: "tea", author: "ann" }]);
});

test("git applies a range anywhere in the repository, and one change with --directory", () => {
  const { scratch, git, store, agentWrites } = team();
  const logo = Buffer.from(Array.from({ length: 999 }, (_, at) => (at * at * at) % 251));
  agentWrites("SKILL.md", TEA.replace("Boil", "Heat"));
  agentWrites("assets/茶 1.bin", logo);
  agentWrites("SKILL.md", TEA.replace("Boil", "Warm"));
  expect(scratch.exec("git", ["apply"], { input: store("diff", "tea", "1..").stdout }).output).toBe("");
  expect([scratch.read(ENTRY), scratch.bytes("skills/tea/assets/茶 1.bin")]).toEqual([
    TEA.replace("Boil", "Warm"),
    logo,
  ]);
  expect(scratch.exec("git", ["apply"], { input: store("diff", "tea", "4..1").stdout }).output).toBe("");
  expect(git("status", "--short")).toBe("");

  // A clone that the store knows nothing of.
  git("clone", ".", "../clone");
  const cwd = "../clone/skills/tea";
  scratch.exec("git", ["apply"], { cwd, input: scratch.run(["store", "diff", "tea", "1..2"], { cwd }).stdout });
  expect(scratch.read(`../clone/${ENTRY}`)).toContain("Heat");

  const { stdout: input, stderr } = store("diff", "tea", "2");
  expect(stderr).toContain("git apply --directory=skills/tea. The range 1..2");
  scratch.exec("git", ["apply", "--directory=skills/tea"], { input });
  expect(scratch.read(ENTRY)).toContain("Heat");
  scratch.write({ "../clone/other/SKILL.md": TEA, "../clone/other/.skillkitrc.json": "{" });
  expect(scratch.run(["store", "diff", "tea", "2"], { cwd }).stdout).toBe(input);
  expect(store("diff", "tea", "1..9").stderr).toContain("has no change 9");
});

test("a backup holds the changes that are still in the log, replaces nothing, and names damage", () => {
  const { scratch, store, agentWrites } = team();
  agentWrites("SKILL.md", TEA.replace("Boil", "Heat"));
  expect(statSync(`${scratch.env.SKILLZ_STORE}-wal`).size).toBeGreaterThan(0);
  expect(store("backup", "copies/a.db").stdout).toBe("Backed up 1 skill and 2 changes to copies/a.db.\n");
  expect(scratch.list("copies")).toEqual(["a.db"]);
  expect(store("get", "tea", "--store", "copies/a.db").stdout).toContain("Heat");
  expect(query(scratch.path("copies/a.db"), "PRAGMA journal_mode")).toEqual([{ journal_mode: "wal" }]);
  expect(store("backup", "copies/a.db", "--json").json.error.code).toBe("exists");
  query(scratch.env.SKILLZ_STORE, "UPDATE skill_versions SET content = 'x'");
  expect(store("backup", "copies/b.db")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("tea/SKILL.md, version 1"),
  });
});
