import { expect, test } from "bun:test";
import fc from "fast-check";
import { verbatim } from "../../lib/core/locale.ts";
import { parseCommandLine } from "./arguments.ts";

const description = verbatim("");
const FLAGS = {
  message: { short: "m", value: "TEXT", description },
  host: { value: "ID", repeatable: true, description },
  run: { value: "args", optionalValue: true, description },
  limit: { value: "N", count: true, description },
  "dry-run": { description },
  "no-lint": { description },
};
const parse = (...argv) => parseCommandLine(argv, FLAGS);

test.each([
  [[], { message: undefined, host: [], run: undefined, "dry-run": false, "no-lint": false }],
  [["--no-lint", "--dry-run"], { "no-lint": true, "dry-run": true }],
  [["--host", "a", "--host=b"], { host: ["a", "b"] }],
  [["-m", "first", "-m=last"], { message: "last" }],
  [["-m", "--no-op change"], { message: "--no-op change" }],
  [["--limit", "12"], { limit: 12 }],
  [["--run", "--no-cache"], { run: "--no-cache" }],
  [["--run", "--dry-run"], { run: "", "dry-run": true }],
])("%j", (argv, flags) => {
  const line = parse(...argv);
  expect(line.problem).toBeUndefined();
  expect(line.flags).toMatchObject(flags);
});

test("a word that only starts with a dash is an argument", () => {
  expect(parse("-5", "-", "-a b", "--", "--host").args).toEqual(["-5", "-", "-a b", "--host"]);
});

test("any text survives as an attached value, and after --", () => {
  const text = fc.oneof(fc.string({ minLength: 1 }), fc.constantFrom("--", "--host", "--no-lint", "a=b", "-\n"));
  fc.assert(
    fc.property(text, fc.array(text), (value, args) => {
      const line = parse(`--host=${value}`, "--", ...args);
      expect(line).toMatchObject({ args, flags: { host: [value], "no-lint": false }, problem: undefined });
    }),
  );
});
