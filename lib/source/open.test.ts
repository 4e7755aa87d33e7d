import { expect, test } from "bun:test";
import { Scratch, skillText } from "../../cmd/specs/harness.ts";
import { madeUpKey } from "../skill/fixtures/keys.ts";
import { openTarget } from "./open.ts";

const scratch = new Scratch({
  "SKILL.md": skillText("demo", "Weigh the 面粉.\r\n\n---\nKnead.\n"),
  "references/a.md": "a",
  "references/key.md": madeUpKey(),
  "evals/answers.json": "{}",
  "venv/pyvenv.cfg": "",
  "venv/a.py": "",
  ".env": "",
  ...(process.platform !== "win32" && { "link.md": { link: "references/a.md" } }),
});
const open = (options) => openTarget({ kind: "folder", path: scratch.dir }, options);
const paths = (options) => [...open({ followLinks: false, ...options }).files.keys()];

test("resources hold what is for development too, but no key", () => {
  expect(paths({ files: "resources" })).toEqual(["SKILL.md", "evals/answers.json", "references/a.md"]);
});

test.each([
  ["references/a.md", ["references/a.md"]],
  ["references", ["references/a.md"]],
  ["references/key.md", []],
  ["venv/a.py", []],
  [".env", []],
])("only %s is judged as in the whole list", (only, expected) => {
  expect(paths({ files: "resources", only: [only] })).toEqual(expected);
});

test("the entry alone has the manifest that a full reading gives", () => {
  const { locate, ...entry } = open({ files: "entry" }).manifest;
  const { locate: locateInFull, ...full } = open().manifest;
  expect(entry).toEqual(full);
  expect(locate(full.text.length)).toEqual(locateInFull(full.text.length));
  expect(paths({ files: "entry" })).toEqual(["SKILL.md"]);
});
