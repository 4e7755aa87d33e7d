import { expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { waitFor } from "../../../cmd/specs/harness.ts";
import { createAgentSkillsAsync } from "../../entries/index.ts";
import { writeAtomic } from "../../place/file.ts";
import { captureWarnings, discover, manifest } from "./fixtures/library.ts";

const warnings = captureWarnings();
const kitchen = { "root/soup/SKILL.md": manifest("soup"), "root/bread/SKILL.md": manifest("bread", "", "Knead.") };
const many = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`root/s${n}/SKILL.md`, manifest(`s${n}`)]));

test.each(["refresh", "refreshAsync"])("%s sees additions, edits and removals, in search too", async (method) => {
  const { scratch, skills, names } = discover(kitchen);
  const found = (query) => skills.searchSkills(query).map(({ name }) => name);
  expect(found("how long should I be kneading?")).toEqual(["bread"]);
  scratch.remove("root/soup");
  scratch.write({ "root/bread/SKILL.md": manifest("bread", "", "Toast."), "root/cake/SKILL.md": manifest("cake") });
  expect([names(), skills.loadSkill("bread").body]).toEqual([["bread", "soup"], "Knead."]);
  await skills[method]();
  expect([names(), skills.loadSkill("bread").body]).toEqual([["bread", "cake"], "Toast."]);
  expect([found("kneading"), found("toast")]).toEqual([[], ["bread"]]);
});

test("a search gives ten skills unless it is told otherwise", () => {
  const { skills } = discover(many(12));
  expect([undefined, 2, Infinity].map((limit) => skills.searchSkills("recipes", { limit }).length)).toEqual([
    10, 2, 12,
  ]);
  expect(() => skills.searchSkills(undefined)).toThrow("takes a string");
});

test("the asynchronous factory gives the same, and lets other work in", async () => {
  const { skills } = discover(kitchen);
  let turned = false;
  setImmediate(() => {
    turned = true;
  });
  expect((await createAgentSkillsAsync(skills.config)).listSkills()).toEqual(skills.listSkills());
  expect(turned).toBe(true);
  await expect(createAgentSkillsAsync({ roots: [] })).rejects.toThrow("at least one root");
});

test("watching sees a folder removed whole, each save by rename, and a root made later", async () => {
  const { scratch, skills, names } = discover(kitchen, { roots: ["root", ".agents/skills"] });
  const seen = [];
  scratch.remove("root/soup");
  const watcher = skills.watch(() => seen.push(`${names()} ${skills.loadSkill("bread").body}`), { intervalMs: 5 });
  try {
    await waitFor("the removal", () => seen.length === 1);
    for (const [index, body] of ["Toast.", "Roast."].entries()) {
      writeAtomic(scratch.path("root/bread/SKILL.md"), manifest("bread", "", body));
      await waitFor("the save", () => seen.length === index + 2);
    }
    scratch.write({ ".agents/skills/cake/SKILL.md": manifest("cake") });
    await waitFor("the new root", () => seen.length === 4);
  } finally {
    watcher.close();
  }
  expect(seen).toEqual(["bread Knead.", "bread Toast.", "bread Roast.", "bread,cake Roast."]);
});

test.skipIf(!existsSync("/proc/self/fd"))("watching holds no descriptor for a skill", async () => {
  const { scratch, skills, names } = discover(many(200));
  const before = readdirSync("/proc/self/fd").length;
  const watcher = skills.watch(undefined, { intervalMs: 5 });
  scratch.remove("root/s0");
  await waitFor("the removal", () => names().length === 199).finally(() => {
    expect(readdirSync("/proc/self/fd").length).toBeLessThan(before + 10);
    watcher.close();
  });
});

test("in strict mode a broken save keeps the last good skills, and the watch goes on", async () => {
  const { scratch, skills, names } = discover(kitchen, { strict: true });
  const watcher = skills.watch(undefined, { intervalMs: 5 });
  try {
    scratch.write({ "root/soup/SKILL.md": "broken" });
    expect(() => skills.refresh()).toThrow("no frontmatter");
    await waitFor("the warning", () => warnings.length === 1);
    expect(names()).toEqual(["bread", "soup"]);
    scratch.remove("root/soup");
    await waitFor("the removal", () => names().length === 1);
  } finally {
    watcher.close();
  }
});
