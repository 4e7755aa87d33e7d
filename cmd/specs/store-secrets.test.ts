import { expect, test } from "bun:test";
import { generateKeyPairSync } from "node:crypto";
import { symlinkSync } from "node:fs";
import { SkillRegistry, SkillRegistryConfiguration } from "../../lib/entries/chat.ts";
import { openStore } from "../../lib/entries/store.ts";
import { databaseOf, dumpOfFormat } from "../../lib/store/fixtures/stores.ts";
import { Scratch, skillText } from "./harness.ts";

const KEY = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
const save = (scratch, store = "s.db") => scratch.run(["store", "save", "bread", "--store", store, "--json"]);
const stored = (scratch, store = "s.db") => scratch.run(["store", "list", "--store", store, "--json"]).json.skills;

test("store save leaves credential files out, names them, and takes a template", () => {
  const scratch = new Scratch({
    "bread/SKILL.md": skillText("bread"),
    "bread/.pgpass": "x",
    "bread/.env.example": "KEY=",
  });
  const [skill] = save(scratch).json.skills;
  expect(skill.leftOut).toEqual([{ path: ".pgpass", reason: "private" }]);
  expect(skill.left_out).toEqual(skill.leftOut);
  expect(stored(scratch)[0].files).toEqual([".env.example", "SKILL.md"]);
});

test("store save refuses a private key in any file, unless the author includes that file by name", () => {
  const scratch = new Scratch({ "bread/SKILL.md": skillText("bread"), "bread/notes.md": KEY });
  expect(save(scratch).json.skills[0].diagnostics).toMatchObject([{ rule: "private-key", file: "notes.md" }]);
  expect(scratch.exists("s.db")).toBe(false);
  scratch.write({ "bread/.skillkitrc.json": JSON.stringify({ build: { include: ["notes.md"] } }) });
  expect(save(scratch).code).toBe(0);
});

test("store save refuses a SKILL.md that is linked from outside", () => {
  const scratch = new Scratch({ "outside.md": skillText("bread"), "bread/a.md": "a" });
  symlinkSync("../outside.md", scratch.path("bread/SKILL.md"));
  expect(save(scratch).code).toBe(1);
  expect(scratch.exists("s.db")).toBe(false);
});

test.each(["new", 0, 1])("a store inside the skill (%s) is never saved into itself, nor is its copy", (format) => {
  const scratch = new Scratch({ "bread/SKILL.md": skillText("bread") });
  if (format !== "new") databaseOf(dumpOfFormat(format), scratch.path("bread/notes.md"));
  for (const _ of ["first", "second"]) {
    expect(save(scratch, "bread/notes.md").code).toBe(0);
    expect(stored(scratch, "bread/notes.md").find(({ id }) => id === "bread").files).toEqual(["SKILL.md"]);
  }
});

test("the library refuses credential files and private keys, and takes a template", async () => {
  const store = openStore(new Scratch().path("s.db"));
  const write = (fields) =>
    store.skillSave({ id: "a", name: "a", description: "A.", path: "SKILL.md", content: "x", ...fields });
  await expect(write({ path: ".aws/credentials" })).rejects.toThrow("may hold secrets");
  await expect(write({ content: KEY })).rejects.toThrow("private key");
  await expect(write({ path: "a.bin", content: btoa(KEY), encoding: "base64" })).rejects.toThrow("private key");
  await expect(write({ description: KEY })).rejects.toThrow("private key");
  await write({ path: ".env.example" });
  expect((await store.skillList())[0].files).toEqual([".env.example"]);
});

test.each(["memory", "folder", "store"])("a chat registry in a %s refuses them too", async (place) => {
  const scratch = new Scratch();
  const config = new SkillRegistryConfiguration(place === "folder" ? scratch.path("skills") : "");
  const registry = new SkillRegistry(config, {
    store: place === "store" ? openStore(scratch.path("s.db")) : undefined,
  });
  await expect(registry.createSkill("a", "A.", KEY)).rejects.toThrow("private key");
  const skill = await registry.createSkill("a", "A.", "Body.");
  await expect(skill.update({ body: KEY })).rejects.toThrow("private key");
  await expect(skill.setResource("references", "a.md", KEY)).rejects.toThrow("private key");
  await expect(skill.setResource("files", ".git-credentials", "x")).rejects.toThrow("may hold secrets");
  await skill.setResource("files", ".env.example", "KEY=");
  expect(await skill.listResources()).toEqual([{ resource: "files", fileName: ".env.example" }]);
});

test("a chat registry lists only what ships, and keeps a copy of a hand-written file that it replaces", async () => {
  const scratch = new Scratch({
    "skills/bread/SKILL.md": skillText("bread"),
    "skills/bread/.skillkitrc.json": JSON.stringify({ build: { exclude: ["drafts"] } }),
    "skills/bread/drafts/private.md": "Not yet.",
    "skills/bread/references/key.md": KEY,
    "skills/bread/references/units.md": "Grams.",
  });
  const config = Object.assign(new SkillRegistryConfiguration(scratch.path("skills")), {
    backupDir: scratch.path("kept"),
  });
  const skill = new SkillRegistry(config).get("bread");
  expect(await skill.listResources()).toEqual([{ resource: "references", fileName: "units.md" }]);
  await skill.setResource("references", "units.md", "Ounces.");
  expect(scratch.list("kept").map((path) => scratch.read(`kept/${path}`))).toContain("Grams.");
});
