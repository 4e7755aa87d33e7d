import { describe, expect, test } from "bun:test";
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { openStore } from "../entries/store.ts";
import { backUpStore } from "./backup.ts";
import { exportSkill, stageStored } from "./export.ts";
import { databaseOf, dumpOfFormat, freshPath, plain, query } from "./fixtures/stores.ts";
import { FORMAT } from "./format.ts";
import { storeAt } from "./store.ts";

const NEW = { id: "new", path: "SKILL.md", content: "# New", name: "New", description: "Is new." };
const folderOf = (path) => readdirSync(dirname(path)).map((name) => [name, readFileSync(join(dirname(path), name))]);
const schemaOf = (path) =>
  query(path, "SELECT sql FROM sqlite_master WHERE sql NOT NULL ORDER BY name").map(({ sql }) =>
    String(sql).replace(/\s/g, ""),
  );

async function everything(store, ids) {
  const skills = (await store.skillList()).filter(({ id }) => id !== "new");
  return {
    skills,
    contents: await Promise.all(skills.map(({ id }) => store.skillGet({ id }))),
    versions: await Promise.all(ids.map((id) => store.skillHistory({ id }))),
    changes: await Promise.all(ids.map((id) => store.skillChanges({ id }))),
  };
}

test.each(Array.from({ length: FORMAT + 1 }, (_, format) => format))(
  "format %d reads the same after a write, and ends with the schema of a new store",
  async (format) => {
    const [old, fresh] = [openStore(databaseOf(dumpOfFormat(format))), openStore(freshPath())];
    const before = await everything(old, ["bread", "gone"]);
    expect(before.skills.map(({ id }) => id)).toContain("bread");
    for (const store of [old, fresh]) await store.skillSave(NEW);
    expect(await everything(old, ["bread", "gone"])).toEqual(before);
    expect(schemaOf(old.path)).toEqual(schemaOf(fresh.path));
    expect(query(old.path, "PRAGMA user_version")).toEqual([{ user_version: FORMAT }]);
  },
);

test.each([0, 1])("a backup of format %d holds everything, and migrates neither file", async (format) => {
  const [path, copy] = [databaseOf(dumpOfFormat(format)), freshPath()];
  expect(backUpStore(path, copy).damaged).toEqual([]);
  const ids = ["bread", "gone"];
  expect(await everything(openStore(copy), ids)).toEqual(await everything(openStore(path), ids));
  for (const file of [path, copy]) expect(query(file, "PRAGMA user_version")).toEqual([{ user_version: format }]);
});

test("format 1 gives back each revision", () => {
  const { history } = storeAt(databaseOf(dumpOfFormat(1)));
  const third = history.at("bread", 3);
  expect(third).toMatchObject({ name: "Bread", description: "Bakes." });
  expect(plain(third.files)).toEqual({
    "SKILL.md": "644 # Bread, first try",
    "assets/logo.bin": "644 \0\xff\x80",
    "scripts/weigh.sh": "755 echo 250g",
  });
  expect(history.at("bread", 5).description).toBe("Bakes bread.");
  expect(history.changes("gone").map(({ action }) => action)).toEqual(["delete", "create"]);
});

describe("a registry of @kentcdodds/skills", () => {
  const registry = () => openStore(databaseOf(dumpOfFormat(0)));

  test.each(["DELETE", "WAL"])("opens whole, and reading it (journal %s) changes no byte", async (mode) => {
    const store = openStore(databaseOf(`PRAGMA journal_mode = ${mode};${dumpOfFormat(0)}`));
    const before = folderOf(store.path);
    expect((await store.skillList()).map(({ id }) => id)).toEqual(["Odd_One", "bread", "orphan"]);
    expect((await store.skillGet({ id: "Odd_One" })).name).toBe("日报");
    expect(store.shelf.deleted().map(({ id }) => id)).toEqual(["gone"]);
    expect((await store.skillGet({ id: "bread" })).files[1].content).toBe("\ufeff面粉\r\n\0end");
    expect((await store.skillHistory({ id: "bread" })).map((version) => version.version_id)).toEqual([7, 3]);
    expect((await store.skillSearch({ query: "BAKES" })).results.map(({ id }) => id)).toEqual(["bread"]);
    store.close();
    expect(folderOf(store.path)).toEqual(before);
  });

  test("its old versions can be reverted to, a deleted skill's too", async () => {
    const store = registry();
    await store.skillRevert({ version_id: 3 });
    expect((await store.skillGet({ id: "bread" })).files[0].content).toBe("# Bread, first try");
    expect((await store.skillHistory({ id: "bread" })).map((version) => version.version_id)).toEqual([8, 7, 3]);
    await expect(store.skillRevert({ id: "gone", to: 1 })).rejects.toThrow("before skillz recorded changes");
    await store.skillRevert({ version_id: 4 });
    expect(await store.skillGet({ id: "gone" })).toMatchObject({
      description: "Was deleted.",
      files: [{ path: "SKILL.md" }, { path: "notes.md", content: "Last." }],
    });
  });

  test("a reader follows another's writes, through the migration", async () => {
    const reader = registry();
    const found = async (text) => (await reader.skillSearch({ query: text })).results.map(({ id }) => id);
    expect(await found("rye")).toEqual([]);
    query(reader.path, "UPDATE skills SET description = 'Rye.', updated_at = 'later' WHERE id = 'bread'");
    expect(await found("rye")).toEqual(["bread"]);
    await openStore(reader.path).skillSave({ ...NEW, id: "bread", description: "Spelt." });
    expect(await found("spelt")).toEqual(["bread"]);
    expect((await reader.skillGet({ id: "bread" })).revision).toBe(2);
  });

  test.each(["../escape.md", ".git/config"])("%s never reaches the disk, and can be deleted", async (path) => {
    const store = openStore(databaseOf(dumpOfFormat(0).replace("../escape.md", path)));
    const out = join(dirname(store.path), "out");
    expect(() => exportSkill("Odd_One", store.shelf.open("Odd_One"), out)).toThrow("cannot write");
    expect(() => stageStored(store.shelf, "Odd_One")).toThrow("cannot write");
    await expect(store.skillSave({ ...NEW, id: "Odd_One" })).rejects.toMatchObject({
      hint: { en: expect.stringContaining(`Read "${path}", delete it`) },
    });
    await store.skillDelete({ id: "Odd_One", path });
    expect([...stageStored(store.shelf, "Odd_One").files.keys()]).toEqual(["SKILL.md"]);
    expect(stageStored(store.shelf, "Odd_One").name).toBe("odd-one");
  });
});

test("a skill that was deleted with no file left is still known as deleted", async () => {
  const store = openStore(
    databaseOf(`${dumpOfFormat(0)} INSERT INTO skills VALUES ('Bare', 'Bare', 'Is bare.', '', '')`),
  );
  await store.skillDelete({ id: "Bare" });
  expect(store.shelf.deleted().map(({ id }) => id)).toEqual(["Bare", "gone"]);
  await store.skillRevert({ id: "Bare", to: 1 });
  expect(await store.skillGet({ id: "Bare" })).toMatchObject({ description: "Is bare.", files: [] });
});

test("the three tables say what is true, and hold each content once", async () => {
  const store = openStore(freshPath());
  await store.skillSave(NEW);
  await store.skillSave({ id: "new", path: "kept.md", content: "kept" });
  await store.skillSave({ ...NEW, content: "# 新", description: "Is newer." });
  expect(query(store.path, "SELECT id, name, description FROM skills")).toEqual([
    { id: "new", name: "New", description: "Is newer." },
  ]);
  expect(query(store.path, "SELECT content FROM skill_files ORDER BY path")).toEqual([
    { content: "# 新" },
    { content: "kept" },
  ]);
  expect(query(store.path, "SELECT id, skill_id, path, content FROM skill_versions")).toEqual([
    { id: 1, skill_id: "new", path: "SKILL.md", content: "# New" },
  ]);
});

describe("is refused untouched:", () => {
  const fileWith = (content) => () => {
    const path = freshPath();
    writeFileSync(path, content);
    return path;
  };
  test.each([
    ["text", "not_a_store", fileWith("Shopping list\n".repeat(100))],
    ["a single byte", "not_a_store", fileWith("\n")],
    ["another program's database", "not_a_store", () => databaseOf("CREATE TABLE notes (text)")],
    [
      "one with a write-ahead log",
      "not_a_store",
      () => databaseOf("PRAGMA journal_mode = WAL; CREATE TABLE notes (text)"),
    ],
    [
      "one with other columns",
      "not_a_store",
      () => databaseOf(`${dumpOfFormat(0)} ALTER TABLE skills ADD COLUMN level`),
    ],
    ["an empty one that is claimed", "not_a_store", () => databaseOf("PRAGMA application_id = 7")],
    ["a newer format", "store_too_new", () => databaseOf(`${dumpOfFormat(1)} PRAGMA user_version = ${FORMAT + 1}`)],
  ])("%s", async (_, code, make) => {
    const store = openStore(make());
    const before = folderOf(store.path);
    await expect(store.skillList()).rejects.toMatchObject({ code });
    await expect(store.skillSave(NEW)).rejects.toMatchObject({ code });
    expect(folderOf(store.path)).toEqual(before);
  });

  test("a database whose program crashed, with its log", async () => {
    const [live, path] = [freshPath(), freshPath()];
    const db = new DatabaseSync(live);
    db.exec("PRAGMA journal_mode = WAL; CREATE TABLE notes (text)");
    const both = (base) => ["", "-wal"].map((suffix) => readFileSync(base + suffix));
    for (const suffix of ["", "-wal", "-shm"]) copyFileSync(live + suffix, path + suffix);
    db.close();
    const before = both(path);
    await expect(openStore(path).skillSave(NEW)).rejects.toMatchObject({ code: "not_a_store" });
    expect(both(path)).toEqual(before);
  });

  test("a store that a newer skillz migrates while it is open", async () => {
    const store = openStore(freshPath());
    await store.skillSave(NEW);
    query(store.path, `PRAGMA user_version = ${FORMAT + 1}`);
    await expect(store.skillSave({ ...NEW, content: "other" })).rejects.toMatchObject({ code: "store_too_new" });
  });
});

test("a truncated store is reported as damaged", async () => {
  const path = databaseOf(dumpOfFormat(1));
  writeFileSync(path, readFileSync(path).subarray(0, 9000));
  await expect(openStore(path).skillList()).rejects.toMatchObject({ code: "store_damaged" });
});

test("a missing store reads as empty, and only a save creates it", async () => {
  const store = openStore(join(dirname(freshPath()), "a b#?", "store.db"));
  expect(await store.skillList()).toEqual([]);
  expect(await store.skillSearch({ query: "" })).toEqual({ results: [] });
  await expect(store.skillDelete({ id: "new" })).rejects.toMatchObject({ code: "not_found" });
  await expect(store.skillRevert({ version_id: 1 })).rejects.toMatchObject({ code: "not_found" });
  expect(existsSync(dirname(store.path))).toBe(false);
  await store.skillSave(NEW);
  expect((await store.skillSearch({ query: "" })).results).toHaveLength(1);
});

test("an empty file becomes a store", async () => {
  const path = freshPath();
  writeFileSync(path, "");
  expect(await openStore(path).skillList()).toEqual([]);
  expect(readFileSync(path)).toHaveLength(0);
  expect((await openStore(path).skillSave(NEW)).revision).toBe(1);
});

test("a save after the file was removed goes to a new file, not to the removed one", async () => {
  const store = openStore(freshPath());
  await store.skillSave(NEW);
  await store.skillSearch();
  rmSync(store.path);
  await store.skillSave({ ...NEW, id: "later" });
  expect(query(store.path, "SELECT id FROM skills")).toEqual([{ id: "later" }]);
  expect((await store.skillSearch()).results.map(({ id }) => id)).toEqual(["later"]);
});
