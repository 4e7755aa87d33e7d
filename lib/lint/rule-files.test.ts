import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { RULES_WITH_A_FILE } from "./rule-files.ts";

test("each file of rules/ is listed under its own id, as `npm run docs` leaves it", () => {
  const files = readdirSync(`${import.meta.dir}/rules`).filter((file) => !file.endsWith(".test.ts"));
  expect(RULES_WITH_A_FILE.map(({ id }) => `${id}.ts`).sort()).toEqual(files.sort());
});
