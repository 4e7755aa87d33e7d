import { expect, test } from "bun:test";
import { readFileSync, realpathSync } from "node:fs";
import { sep } from "node:path";
import fc from "fast-check";
import { resolveResourcePath, SkillError } from "../../entries/index.ts";
import { captureWarnings, discover, manifest, thrownBy } from "./fixtures/library.ts";

const warnings = captureWarnings();

const tree = {
  "secret.txt": "secret",
  "outside/file": "secret",
  "root/demo-sibling/file": "secret",
  "root/demo/SKILL.md": manifest("demo"),
  "root/demo/scripts/run.py": "public",
  "root/demo/examples/SKILL.md": "public",
  "root/demo/notes.md": "public",
  "root/demo/secret.txt": "public",
  "root/demo/near": { link: "notes.md" },
  "root/demo/.env": "secret",
  "root/demo/.git/HEAD": "secret",
  "root/demo/scripts/node_modules/a.js": "secret",
  "root/demo/settings": { link: ".env" },
  "root/demo/history": { link: ".git" },
  "root/demo/out": { link: "../../outside" },
  "root/demo/roundabout": { link: "out/../secret.txt" },
  "root/demo/gone": { link: "../../not-yet" },
  "root/demo/self": { link: "." },
};
const { skills, scratch } = discover(tree);
const dir = scratch.path("root/demo");

test("lists every file but the entry, secrets and links that leave", () => {
  const { resources } = skills.loadSkill("demo");
  expect(resources.map(({ kind, rel }) => [kind, rel])).toEqual([
    ["examples", "examples/SKILL.md"],
    ["other", "near"],
    ["other", "notes.md"],
    ["scripts", "scripts/run.py"],
    ["other", "secret.txt"],
  ]);
  for (const { rel, path } of resources) expect(skills.resourcePath("demo", rel)).toBe(path);
  expect(warnings).toHaveLength(3);
  expect(skills.loadSkill("other")).toBeUndefined();
});

test.each([
  ["", "invalid_input"],
  [scratch.path("root/demo/notes.md"), "invalid_input"],
  ["C:/notes.md", "invalid_input"],
  ["scripts\\run.py", "invalid_input"],
  ["notes.md\0", "invalid_input"],
  ["../secrets", "path_escape"],
  ["..\\..\\secret.txt", "path_escape"],
  ["scripts/../../demo-sibling/file", "path_escape"],
  ["out/file", "path_escape"],
  ["out/absent", "path_escape"],
  ["roundabout", "path_escape"],
  ["gone", "path_escape"],
  ["absent.md", "not_found"],
  ["notes.md/below", "not_found"],
  [".env", "not_found"],
  ["settings", "not_found"],
  ["history/HEAD", "not_found"],
  ["scripts/node_modules/a.js", "not_found"],
  ["scripts/", "not_a_file"],
  [".", "not_a_file"],
])("%j is %s", (rel, code) => {
  const error = thrownBy(() => skills.resourcePath("demo", rel));
  expect([error.code, error.fields.rel]).toEqual([code, rel || undefined]);
});

test("a path may be spelt loosely, and only resourcePath needs it to exist", () => {
  expect(skills.resourcePath("demo", "./scripts//../notes.md")).toBe(scratch.path(dir, "notes.md"));
  expect(resolveResourcePath(dir, "new/file")).toBe(scratch.path(dir, "new/file"));
  expect(thrownBy(() => skills.resourcePath("dmeo", "a"))).toMatchObject({
    code: "not_found",
    fields: { name: "dmeo" },
  });
});

test("without followSymlinks no link is a resource", () => {
  const plain = discover(tree, { followSymlinks: false }).skills;
  expect(plain.loadSkill("demo").resources.map(({ rel }) => rel)).not.toContain("near");
  for (const rel of ["near", "self/notes.md"])
    expect(thrownBy(() => plain.resourcePath("demo", rel)).code).toBe("not_found");
});

test("no path gives a file outside the skill, or a secret inside it", () => {
  const names = [...new Set(Object.keys(tree).flatMap((path) => path.split("/")))];
  const part = fc.oneof(fc.constantFrom(...names), fc.constantFrom("..", ".", "", "self", "out", scratch.dir));
  const parts = fc.array(part, { minLength: 1, maxLength: 4 });
  const paths = fc.tuple(parts, fc.constantFrom("/", "/", "\\")).map(([chosen, slash]) => chosen.join(slash));
  let served = 0;
  fc.assert(
    fc.property(fc.oneof({ arbitrary: paths, weight: 9 }, fc.string({ unit: "binary" })), (rel) => {
      let path;
      try {
        path = skills.resourcePath("demo", rel);
      } catch (error) {
        return error instanceof SkillError;
      }
      served++;
      return realpathSync.native(path).startsWith(dir + sep) && readFileSync(path, "utf8") !== "secret";
    }),
    { numRuns: 3000 },
  );
  expect(served).toBeGreaterThan(20);
});
