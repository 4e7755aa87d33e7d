import { expect, test } from "bun:test";
import fc from "fast-check";
import { assertPath, fileOf, filesOf } from "./files.ts";
import { parentsOf } from "./paths.ts";

const filesAt = (paths) => filesOf(paths.map((path) => [path, fileOf("")]));

test("files are refused exactly where one is also a folder", () => {
  const path = fc
    .array(fc.constantFrom("a", "a.b", "a-", "ab"), { minLength: 1, maxLength: 3 })
    .map((parts) => parts.join("/"));
  fc.assert(
    fc.property(fc.array(path, { maxLength: 6 }), (paths) => {
      const isBlocked = paths.flatMap(parentsOf).some((parent) => paths.includes(parent));
      if (isBlocked) expect(() => filesAt(paths)).toThrow("cannot also be the folder");
      else expect(filesAt(paths).size).toBe(new Set(paths).size);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ["a name of 256 bytes", "a".repeat(256)],
  ["a name of 86 Chinese characters", "料".repeat(86)],
  ["a path of 1,025 bytes", `${"a/".repeat(512)}b`],
])("%s is over the limit, but can still be read from a store", (_, path) => {
  expect(() => assertPath(path)).toThrow("over the limit of 1,024 bytes");
  expect(filesAt([path]).has(path)).toBe(true);
});

test("a path at both limits is accepted", () => {
  expect(() => assertPath(`${"a".repeat(255)}/${"b/".repeat(383)}cc`)).not.toThrow();
});
