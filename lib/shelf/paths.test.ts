import { expect, test } from "bun:test";
import { fileOf, filesOf } from "../core/files.ts";
import { madeUpKey } from "../skill/fixtures/keys.ts";
import { assertMayWrite } from "./paths.ts";

const TEXT = fileOf("flour");
const existing = filesOf([["notes.md", TEXT]]);

test.each([
  [".env", "may hold secrets"],
  ["config/.aws/config", "may hold secrets"],
  ["keys/id_rsa", "may hold secrets"],
  [".git/config", "belongs to other tools"],
  ["Notes.md", "one name on many disks"],
  ["../a.md", "is refused"],
  ["a".repeat(256), "over the limit"],
])("%s may not be written", (path, reason) => {
  expect(() => assertMayWrite(path, TEXT, { existing })).toThrow(reason);
});

test("a private key may not be written into a file that exists", () => {
  expect(() => assertMayWrite("notes.md", fileOf(`\n${madeUpKey()}`), { existing })).toThrow(
    "line 2 holds a private key",
  );
});

test("a template may be written on every shelf", () => {
  expect(() => assertMayWrite(".env.example", TEXT, { folder: { hasBundle: false } })).not.toThrow();
});

test("only a shelf of folders refuses what a build leaves out", () => {
  expect(() => assertMayWrite("evals/a.json", TEXT)).not.toThrow();
  expect(() => assertMayWrite("evals/a.json", TEXT, { folder: { hasBundle: false } })).toThrow("tests and evals");
});
