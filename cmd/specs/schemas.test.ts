// The JSON Schemas, as an editor finds and uses them.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Ajv from "ajv";
import { parse } from "yaml";
import { PROJECT, Scratch } from "./harness.ts";

const scratch = new Scratch();
scratch.run(["init", "."]);
scratch.run(["new", "bread"]);

function schemaOf(file) {
  const [, address] = /\$schema"?[:=] ?"?([^"\n]+)/.exec(scratch.read(file));
  const schema = JSON.parse(scratch.read(join(dirname(file), address)));
  return { schema, accepts: new Ajv({ strict: false }).compile(schema) };
}

test("a new workspace's configuration names a schema that explains each setting and finds mistakes", () => {
  const { schema, accepts } = schemaOf(".skillkitrc.json");
  expect(accepts(JSON.parse(scratch.read(".skillkitrc.json")))).toBe(true);
  expect(accepts({ lint: { hosts: ["codex"], rules: { "ref-missing": "off" } }, retries: 0 })).toBe(true);
  const wrong = [{ lnit: {} }, { lint: { rules: { "no-such-rule": "off" } } }, { lint: { hosts: [] } }];
  expect(wrong.filter((config) => accepts(config))).toEqual([]);
  const unexplained = ({ properties }) =>
    Object.entries(properties).flatMap(([key, one]) =>
      one.properties ? unexplained(one) : one.description ? [] : key,
    );
  expect(unexplained(schema)).toEqual(["$schema"]);
});

test("a new skill's test file names a schema that takes it and the examples", () => {
  const file = "packages/skills/bread/SKILL.test.yaml";
  const { accepts } = schemaOf(file);
  const examples = [
    ...new Bun.Glob("examples/packages/skills/*/SKILL.test.yaml").scanSync({ cwd: PROJECT, absolute: true }),
  ];
  expect(examples.length).toBeGreaterThan(0);
  expect([scratch.path(file), ...examples].filter((path) => !accepts(parse(readFileSync(path, "utf8"))))).toEqual([]);
  expect([{ trigering: {} }, { tasks: [{ prompt: "Bake." }] }].filter((spec) => accepts(spec))).toEqual([]);
});
