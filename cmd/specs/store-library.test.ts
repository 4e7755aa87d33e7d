import { expect, test } from "bun:test";
import { nodeOfVersion } from "./harness.ts";
import { consumer, typeErrors } from "./packed.ts";

// The two examples of @kentcdodds/skills, with only their imports changed, then all the rest.
const PROGRAM = `
import assert from "node:assert/strict";
import { openStore, SkillzError, skillDelete, skillGet, skillHistory, skillList, skillRevert, skillSave, skillSearch } from "agent-skillz/store";

assert.deepEqual(await skillList({}), []);
const first = { id: "my-skill", path: "SKILL.md", content: "# My skill\\n\\nInstructions here…" };
const description = "What this skill is for and when an agent should load it.";
await skillSave({ ...first, name: "my-skill", description });
const index = await skillList({});
assert.deepEqual(index, [{ id: "my-skill", name: "my-skill", description, files: ["SKILL.md"], updated_at: index[0].updated_at }]);
const files = async () => (await skillGet({ id: "my-skill" })).files;
assert.deepEqual(await files(), [{ path: "SKILL.md", content: first.content }]);

await skillSave({ ...first, content: "# Worse" });
const history = await skillHistory({ id: "my-skill", path: "SKILL.md", limit: 10 });
await skillRevert({ version_id: history[0].version_id });
assert.equal((await files())[0].content, first.content);

for (const content of ["", "\\ufeffa\\r\\n", "a\\0b", "7", "x".repeat(300_000)]) {
  await skillSave({ ...first, content });
  assert.deepEqual(await files(), [{ path: "SKILL.md", content }]);
}
await skillSave({ ...first, content: "/wA=", encoding: "base64" });
assert.deepEqual(await files(), [{ path: "SKILL.md", content: "/wA=", encoding: "base64" }]);

const { results } = await skillSearch({ query: "SHOULD LOAD" });
assert.deepEqual(results.map(({ source, metadata }) => [source, metadata.skill_id]), [["skills registry", "my-skill"]]);
await assert.rejects(skillGet({ id: "absent" }), (error) => error instanceof SkillzError && error.code === "not_found");
assert.deepEqual(await openStore("other.db").skillList(), []);
await skillSave({ ...first, id: "kept", name: "kept", description });
await skillDelete({ id: "my-skill" });
`;

for (const major of [22, 24]) {
  test.skipIf(!nodeOfVersion(major))(
    `the packed library works on Node ${major}, on the store that the binary reads`,
    () => {
      const scratch = consumer({ "main.js": PROGRAM });
      const { code, output } = scratch.exec(nodeOfVersion(major), ["main.js"]);
      expect(code, output).toBe(0);
      expect(scratch.run(["store", "list", "--json"]).json.skills.map(({ id }) => id)).toEqual(["kept"]);
    },
    60_000,
  );
}

test.skipIf(!nodeOfVersion(18))(
  "an older Node is told which it needs",
  () => {
    const scratch = consumer({ "main.js": 'import { skillList } from "agent-skillz/store"; await skillList();' });
    expect(scratch.exec(nodeOfVersion(18), ["main.js"]).stderr).toContain("The store needs node:sqlite");
  },
  60_000,
);

test("its types accept the same program", () => {
  const misuse = "// @ts-expect-error\nawait skillSave({ id: 'a' });";
  expect(typeErrors(consumer({ "main.ts": `${PROGRAM}${misuse}` }), ["main.ts"])).toBe("");
}, 60_000);
