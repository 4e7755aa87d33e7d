import { expect, test } from "bun:test";
import { resolve } from "node:path";
import { ignoreTestFor } from "./lint-ignore.ts";

const ignores = (ignore, file = ".") =>
  ignoreTestFor({ config: { folder: resolve("project"), lint: { ignore } }, realPath: resolve("project/skills/demo") })(
    file,
  );

test.each(["demo", "skills/", "./skills/demo", "/skills/*", "skills/demo/**", "**/demo/**", "skills\\demo", "de*"])(
  "%s covers the skill skills/demo",
  (pattern) => expect(ignores([pattern])).toBe(true),
);

test.each([
  [["/demo"]],
  [["demo/**"]],
  [["Demo"]],
  [["vendor"]],
  [["skills/*", "!skills/demo"]],
  [["*.md"]],
  [["skills/**", "!skills/demo", "!skills/demo/**"]],
])("%j does not", (patterns) => expect(ignores(patterns)).toBe(false));

test("a folder's pattern covers its files at any depth", () => {
  expect(ignores(["vendor"], "scripts/vendor/a.js")).toBe(true);
});
