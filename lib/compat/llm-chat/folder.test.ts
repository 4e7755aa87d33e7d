import { expect, spyOn, test } from "bun:test";
import { chmodSync, lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { Scratch, skillText } from "../../../cmd/specs/harness.ts";
import { Skill, SkillRegistry, SkillRegistryConfiguration } from "../../entries/chat.ts";
import { at, chatOn } from "./fixtures/chats.ts";

/** Every file and link below a folder, with its mode and content. Links are not followed. */
function snapshot(folder, prefix = ""): Record<string, string> {
  const entries = readdirSync(folder).flatMap((name) => {
    const [place, stats] = [join(folder, name), lstatSync(join(folder, name))];
    if (stats.isDirectory()) return Object.entries(snapshot(place, `${prefix}${name}/`));
    return [[prefix + name, stats.isSymbolicLink() ? readlinkSync(place) : `${stats.mode} ${readFileSync(place)}`]];
  });
  return Object.fromEntries(entries);
}

const UNLISTED = {
  ".git/config": "[core]",
  ".env": "KEY=1",
  "references/.env": "KEY=2",
  "tests/a.test.ts": "test",
  "src/main.ts": "source",
  "node_modules/a/index.js": "package",
};
const under = (folder, tree) =>
  Object.fromEntries(Object.entries(tree).map(([path, entry]) => [`${folder}/${path}`, entry]));

test("an edit and a rename keep the frontmatter, its comments, and every other file", async () => {
  const entry = (name, description, body) =>
    `\ufeff---\r\n# ours\r\nname: ${name} # short\r\ndescription: ${description}\r\nlicense: MIT\r\nallowed-tools: [Read]\r\nmetadata:\r\n  author: me # not you\r\n  tags: [a, b]\r\n---\r\n\r\n${body}\r\n`;
  const scratch = new Scratch(
    under("skills/my-tool", {
      ...UNLISTED,
      "SKILL.md": entry("my_tool", "Old", "Old."),
      "scripts/a.sh": { executable: "old" },
    }),
  );
  chmodSync(scratch.path("skills/my-tool/SKILL.md"), 0o600);
  const before = snapshot(scratch.path("skills/my-tool"));
  const { ok, prompts } = await chatOn(scratch.path("skills"));
  expect(prompts.at(-1)).toContain("- tags: a, b");
  await ok("set_skill", { name: "my_tool", description: "New" });
  await ok("set_skill_resource", at("my_tool", "scripts", "a.sh", "new"));
  await ok("set_skill", { name: "my_tool", new_name: "tool", body: "New.\nLines." });
  expect(readdirSync(scratch.path("skills"))).toEqual(["tool"]);
  expect(snapshot(scratch.path("skills/tool"))).toEqual({
    ...before,
    "SKILL.md": `${0o100600} ${entry("tool", "New", "New.\r\nLines.")}`,
    "scripts/a.sh": `${0o100755} new`,
  });
});

test("a deleted skill's folder is kept as a copy, with all that the model never saw, or else stays", async () => {
  const scratch = new Scratch({
    file: "",
    ...under("skills/soup", { ...UNLISTED, "SKILL.md": skillText("soup"), link: { link: "../../file" } }),
  });
  const before = snapshot(scratch.path("skills/soup"));
  const { ok, refusal, config } = await chatOn(scratch.path("skills"));
  config.backupDir = scratch.path("file/below");
  expect(await refusal("delete_skill", { name: "soup" })).toContain("no copy of it could be kept");
  expect(snapshot(scratch.path("skills/soup"))).toEqual(before);
  config.backupDir = scratch.path("kept");
  const [, copy] = /kept in (.*)\.$/.exec(await ok("delete_skill", { name: "soup" }));
  expect(readdirSync(scratch.path("skills"))).toEqual([]);
  expect(snapshot(copy)).toEqual(before);
});

function crowd() {
  return new Scratch({
    "outside/secret.md": "Secret.",
    "outside/SKILL.md": skillText("shared"),
    "away/SKILL.md": skillText("linked"),
    "skills/linked": { link: "../away" },
    "skills/borrower/SKILL.md": { link: "../../outside/SKILL.md" },
    "skills/notes/todo.md": "No skill.",
    "skills/readme.md": "No skill.",
    "skills/daily/SKILL.md": skillText("日报"),
    "skills/soup/SKILL.md": skillText("bread"),
    "skills/bread/SKILL.md": skillText("soup", "", "metadata:\n  body-format: structured\n"),
    ...under("skills/bread", {
      ...UNLISTED,
      "references/a.md": "A",
      "references/secret.md": { link: "../../../outside/secret.md" },
      "references/git": { link: "../.git" },
      assets: { link: "../../outside" },
      sections: { link: "../soup" },
    }),
  });
}

test("no name makes a write or a delete reach beyond its own skill", async () => {
  const pieces = [
    "soup",
    "bread",
    "linked",
    "shared",
    "日报",
    "notes",
    "outside",
    "..",
    ".",
    "/",
    "\\",
    " ",
    "!",
    "\0",
    "A",
    "-",
  ];
  const skillNames = fc.oneof(
    fc.constantFrom(...pieces.slice(0, 6)),
    fc.array(fc.constantFrom(...pieces), { maxLength: 3 }).map((parts) => parts.join("")),
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  const parts = fc.constantFrom(
    "..",
    "",
    "a.md",
    "secret.md",
    "SKILL.md",
    ".env",
    ".git",
    "git",
    "config",
    "soup",
    "src",
    "main.ts",
    "references",
    "assets",
  );
  const paths = fc.array(parts, { minLength: 1, maxLength: 3 }).map((all) => all.join("/"));
  const types = fc.constantFrom("references", "assets", "sections", "files", "..");
  const calls = fc.oneof(
    fc.tuple(fc.constant("delete_skill"), fc.record({ name: skillNames })),
    fc.tuple(
      fc.constant("set_skill"),
      fc.record({ name: skillNames, description: fc.constant("New."), new_name: fc.option(skillNames) }),
    ),
    fc.tuple(
      fc.constant("set_skill_resource"),
      fc.tuple(skillNames, types, paths).map((all) => at(...all, "New.")),
    ),
    fc.tuple(
      fc.constant("delete_skill_resource"),
      fc.tuple(skillNames, types, paths).map((all) => at(...all)),
    ),
  );
  const succeeded = new Set();
  const property = fc.asyncProperty(fc.array(calls, { minLength: 12, maxLength: 12 }), async (all) => {
    const scratch = crowd();
    const { call, registry } = await chatOn(scratch.path("skills"));
    for (const [tool, input] of all) {
      const given = ("skill_name" in input ? input.skill_name : input.name).trim().toLowerCase().replace(/\s+/g, "-");
      const own = registry.list().find(({ name }) => name === given)?.dirName;
      const isLink = own !== undefined && lstatSync(scratch.path("skills", own)).isSymbolicLink();
      const [before, folders] = [snapshot(scratch.dir), readdirSync(scratch.path("skills"))];
      const { status } = await call(tool, input);
      const after = snapshot(scratch.dir);
      const touched = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
      const created = readdirSync(scratch.path("skills")).filter(
        (name) => tool === "set_skill" && !folders.includes(name),
      );
      const allowed = [own, ...created]
        .map((name) => `skills/${name}/`)
        .concat(isLink && tool !== "delete_skill" ? "away/" : []);
      expect(
        touched.filter((path) => status === "error" || !allowed.some((folder) => `${path}/`.startsWith(folder))),
      ).toEqual([]);
      const kept = (files) =>
        Object.values(files).filter((content) => /^\d+ (\[core\]|KEY=|source$)/.test(`${content}`)).length;
      if (tool !== "delete_skill") expect(kept(after)).toBe(kept(before));
      if (touched.length > 0) succeeded.add(tool);
    }
    scratch.remove(".");
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
  expect([...succeeded]).toEqual(expect.arrayContaining(["delete_skill", "set_skill", "set_skill_resource"]));
});

test("links and unlisted files are neither read nor written, and a near name deletes nothing", async () => {
  const scratch = crowd();
  const before = snapshot(scratch.dir);
  const { ok, refusal } = await chatOn(scratch.path("skills"));
  for (const path of [
    "references/secret.md",
    "assets/secret.md",
    "references/git/config",
    "references/.env",
    "src/main.ts",
  ]) {
    expect(await refusal("get_skill_resource", at("soup", "files", path))).toContain("not found");
    expect(await refusal("set_skill_resource", at("soup", "files", path, "New."))).toMatch(/was not (changed|written)/);
    expect(await ok("delete_skill_resource", at("soup", "files", path))).toContain("nothing was deleted");
  }
  for (const name of ["../soup", "周报soup", "soup!"])
    expect(await refusal("delete_skill", { name })).toContain('mean "soup"');
  for (const name of ["周报", "notes", "node_modules"]) await refusal("set_skill", { name, description: "New." });
  await refusal("set_skill", { name: "soup", new_name: "notes" });
  await refusal("set_skill", { name: "shared", new_name: "mine" });
  expect(snapshot(scratch.dir)).toEqual(before);

  for (const name of ["日报", "linked"]) await ok("delete_skill", { name });
  expect(
    Object.keys(before)
      .filter((path) => !(path in snapshot(scratch.dir)))
      .sort(),
  ).toEqual(["skills/daily/SKILL.md", "skills/linked"]);
});

test("edits by hand are seen, and a hand-written body outlives the sections", async () => {
  const scratch = new Scratch({
    "skills/a/SKILL.md": skillText("a", "Mine.\n", "metadata:\n  body-format: structured\n"),
  });
  const { ok, registry } = await chatOn(scratch.path("skills"));
  await ok("set_skill_resource", at("a", "sections", "rules.md", "Old."));
  scratch.write({ "skills/a/sections/rules.md": "By hand." });
  expect(await ok("load_skill", { name: "a" })).toStartWith("Mine.\n\n# Rules\nBy hand.\n\n--- Resources");
  await registry.get("a")?.recomposeBody();
  expect(scratch.read("skills/a/SKILL.md")).toEndWith("Mine.\n\n# Rules\nBy hand.\n");
  await ok("delete_skill_resource", at("a", "sections", "rules.md"));
  expect(await ok("load_skill", { name: "a" })).toBe("Mine.");
  expect(readdirSync(scratch.path("skills/a"))).toEqual(["SKILL.md"]);
});

test("a skill that cannot be loaded is passed over, logged or thrown, as configured", async () => {
  const scratch = new Scratch({ "bad/SKILL.md": "No frontmatter.", "good/SKILL.md": skillText("good") });
  const registryOf = (mode) => new SkillRegistry(new SkillRegistryConfiguration(scratch.dir, mode));
  await expect(registryOf("error").initialize()).rejects.toThrow(/bad.SKILL\.md/);
  const warn = spyOn(console, "warn").mockImplementation(() => {});
  for (const mode of ["silent", "log"]) {
    const registry = registryOf(mode);
    await registry.initialize();
    expect([registry.list().length, warn.mock.calls.length]).toEqual([1, mode === "log" ? 1 : 0]);
  }
  warn.mockRestore();
});

test("a Skill saves itself, and writes only the fields that were changed", async () => {
  const scratch = new Scratch();
  const skill = new Skill("My Soup", "Soup.", "Stir.", scratch.dir);
  await skill.save();
  await skill.setResource("assets", "a.txt", "A");
  scratch.write({ "my-soup/SKILL.md": scratch.read("my-soup/SKILL.md").replace("Stir.", "By hand.") });
  skill.description = "Stew.";
  await skill.save();
  await skill.rename("stew");
  expect(skill).toMatchObject({ name: "stew", description: "Stew.", body: "By hand.", skillDir: scratch.path("stew") });
  expect(await skill.listResources()).toEqual([{ resource: "assets", fileName: "a.txt" }]);
  expect([await skill.getResource("assets", "a.txt"), await skill.getResource("assets", "../SKILL.md")]).toEqual([
    "A",
    null,
  ]);
  await skill.remove();
  await Skill.parse(skillText("bread", "Knead.\n", "license: MIT\n"), scratch.dir)?.save();
  expect(snapshot(scratch.dir)).toEqual({ "bread/SKILL.md": expect.stringContaining("license: MIT\n---\nKnead.") });
  expect(Skill.parse("No frontmatter.", scratch.dir)).toBeNull();
});
