// The JSON Schemas of a new workspace, in a real validator.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Ajv from "ajv";
import { parse } from "yaml";
import { PROJECT, Scratch } from "./harness.ts";

const scratch = new Scratch();
scratch.run(["init", "."]);
scratch.run(["new", "bread", "--python"]);

/** Finds the schema as an editor would: by the path that the file names. */
function validatorOf(file) {
  const [, path] = /\$schema(?:": "|=)([^"\n]+)/.exec(scratch.read(file));
  return new Ajv({ strict: false }).compile(JSON.parse(scratch.read(join(dirname(file), path))));
}

test("the configuration's schema and skillz agree", () => {
  const isValid = validatorOf(".skillkitrc.json");
  const cases = [
    [JSON.parse(scratch.read(".skillkitrc.json")), true],
    [{ lint: { hosts: ["codex"], rules: { bom: "off" } }, build: { exclude: ["drafts"] }, retries: 2 }, true],
    [{ lint: { hosts: ["kodex"] } }, false],
    [{ lint: { rules: { boom: "off" } } }, false],
    [{ biuld: {} }, false],
  ];
  for (const [config, valid] of cases) {
    scratch.write({ "packages/skills/bread/.skillkitrc.json": JSON.stringify(config) });
    expect([isValid(config), scratch.run(["lint"]).code !== 2], JSON.stringify(config)).toEqual([valid, valid]);
  }
});

test("the test file's schema takes every test file of the examples and the manual, and no mistake", () => {
  const own = "packages/skills/bread/SKILL.test.yaml";
  const isValid = validatorOf(own);
  const read = (pattern) =>
    [...new Bun.Glob(pattern).scanSync({ cwd: PROJECT, absolute: true })].map((path) => readFileSync(path, "utf8"));
  const inManual = read("docs/*.md").flatMap((page) =>
    Array.from(page.matchAll(/^```yaml file=\S*SKILL\.test\.yaml\n(.*?)^```/gms), ([, text]) => text),
  );
  expect(inManual.length).toBeGreaterThan(1);
  for (const text of [scratch.read(own), ...read("examples/packages/skills/*/SKILL.test.yaml"), ...inManual]) {
    expect(isValid(parse(text)) || isValid.errors, text).toBe(true);
  }
  for (const mistake of [
    "trigering: {}",
    "triggering: { runs: 0 }",
    "tasks: [{ prompt: a }]",
    "tasks: [{ prompt: a, checks: [{ run: b }] }]",
  ]) {
    expect(isValid(parse(mistake)), mistake).toBe(false);
  }
});
