import { expect, test } from "bun:test";
import { Scratch } from "./harness.ts";
import { dependency, ROOT_FILES, scriptSkill } from "./workspace.ts";

const tsconfig = (config) => ({ "tsconfig.json": JSON.stringify(config) });
const options = (compilerOptions) => tsconfig({ compilerOptions });

/** Each skill's src/main.ts, its other files, and what the type layer finds. */
const CASES = {
  newer: [
    'import { styleText } from "node:util";\n[styleText].toSorted();',
    {},
    ["src/main.ts:1 TS2305", "src/main.ts:2 TS2550"],
  ],
  paths: [
    'import { one } from "@/one";\nimport { unit } from "@skills/shared";\nexport const all: boolean[] = [one, unit];',
    {
      ...tsconfig({ extends: "../../../tsconfig.json", compilerOptions: { paths: { "@/*": ["./src/*"] } } }),
      "src/one.ts": "export const one = 1;",
    },
    ["src/main.ts:3 TS2322", "src/main.ts:3 TS2322"],
  ],
  packages: [
    'import { grams } from "typed";\nimport { ounces } from "untyped";\nexport const text: string = grams(ounces);',
    {},
    ["src/main.ts:2 TS7016", "src/main.ts:3 TS2322"],
  ],
  declared: [
    'import { ounces } from "untyped";\nexport const weigh = () => ounces * SCALE;',
    {
      ...tsconfig({
        compilerOptions: { strict: true, types: ["node", "scale", "absent"] },
        include: ["src", "types/**/*"],
        exclude: ["src/old"],
      }),
      "types/untyped.d.ts": 'declare module "untyped" { export const ounces: number; }',
      "src/old/wrong.ts": 'export const grams: number = "5";',
    },
    [],
  ],
  loose: ["export const same = (value) => value;", options({ strict: false }), []],
  option: ["export {};", options({ strict: "yes" }), ["tsconfig.json:1 TS5024"]],
  parent: ["export {};", tsconfig({ extends: "@tsconfig/absent" }), ["tsconfig.json:1 File"]],
};

test("the type layer follows the author's tsconfig, but with the types of Node 18", () => {
  const scratch = new Scratch({
    ...ROOT_FILES,
    ...tsconfig({ compilerOptions: { strict: true, lib: ["ESNext"] }, include: ["packages/*/*/src"] }),
    ...dependency("typed", {
      "index.js": "exports.grams = () => 1;",
      "index.d.ts": "export function grams(n: number): number;",
    }),
    ...dependency("untyped", { "index.js": "exports.ounces = 1;" }),
    ...dependency("@types/scale", { "index.d.ts": "declare const SCALE: number;" }),
    ...dependency("@types/node", { "index.d.ts": 'declare module "node:util" { export const styleText: 1; }' }),
  });
  for (const [name, [main, files]] of Object.entries(CASES)) scratch.write(scriptSkill(name, main, files));
  const { json, stdout } = scratch.run(["check", "--json"]);
  const found = json.skills.map(({ name, types }) => [
    name,
    types.diagnostics.map(({ file, line, message }) => `${file}:${line} ${/\w+/.exec(message)}`),
  ]);
  expect(Object.fromEntries(found)).toEqual(
    Object.fromEntries(Object.entries(CASES).map(([name, [, , wanted]]) => [name, wanted])),
  );
  expect(stdout).not.toMatch(/target library|bun add/);
});
