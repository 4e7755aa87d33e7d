import { expect, test } from "bun:test";
import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { fileOf, filesOf, textOf } from "../core/files.ts";
import { writeZip } from "../core/zip.ts";
import { skillOfZip } from "./read-archive.ts";

const TEXT = "---\nname: demo\ndescription: Rescales recipes.\n---\n";
const zip = (files) =>
  Buffer.from(
    zipSync(
      Object.fromEntries(
        Object.entries(files).map(([path, content]) => [
          path,
          typeof content === "string" ? strToU8(content) : content,
        ]),
      ),
    ),
  );
const open = (bytes) => skillOfZip(bytes, "archive");
const paths = (bytes) => [...open(bytes).files.keys()];
const link = (route) => [strToU8(route), { os: 3, attrs: 0o120777 << 16 }];

/** Calls `change` with the offset of each entry in the central directory. */
function patched(bytes, change) {
  for (let at = bytes.indexOf("PK\x01\x02"); at >= 0; at = bytes.indexOf("PK\x01\x02", at + 1)) change(bytes, at);
  return bytes;
}

test("what writeZip writes is read back, with its modes", () => {
  const path = fc
    .tuple(fc.constantFrom("", "a/", "参考/b c/"), fc.stringMatching(/^[a-zé料]{1,6}$/))
    .map((parts) => `${parts.join("")}.bin`);
  const plain = (files) => [...files].map(([name, file]) => [name, file.executable, file.size, [...file.read()]]);
  fc.assert(
    fc.property(fc.array(fc.tuple(path, fc.uint8Array(), fc.boolean())), (entries) => {
      const files = filesOf([
        ["SKILL.md", fileOf(TEXT)],
        ...entries.map(([name, bytes, mode]) => [name, fileOf(bytes, mode)]),
      ]);
      const skill = open(writeZip("top", files));
      expect([skill.folderName, plain(skill.files)]).toEqual(["top", plain(files)]);
    }),
    { seed: 1 },
  );
});

test("a damaged archive is refused in words, or gives the same files", () => {
  const sound = zip({ "demo/SKILL.md": TEXT, "demo/a.txt": "flour ".repeat(50) });
  fc.assert(
    fc.property(fc.nat(sound.length - 1), fc.nat(255), fc.boolean(), (at, byte, cut) => {
      const bytes = Buffer.from(cut ? sound.subarray(0, at) : sound).fill(byte, cut ? 0 : at, cut ? 0 : at + 1);
      let files;
      try {
        files = open(bytes).files;
      } catch (error) {
        return expect(["bad_archive", "invalid_path", "limit_exceeded"]).toContain(error.code);
      }
      for (const file of files.values()) expect([TEXT, "flour ".repeat(50)]).toContain(textOf(file));
    }),
    { numRuns: 1500, seed: 1 },
  );
});

test("Windows' backslashes, and Finder's litter and unflagged names", () => {
  expect(paths(zip({ "demo\\SKILL.md": TEXT, "demo\\references\\": "", "demo\\references\\a.md": "" }))).toEqual([
    "SKILL.md",
    "references/a.md",
  ]);
  const finder = zip({
    "demo/SKILL.md": TEXT,
    "demo/cafe\u0301 料.md": "",
    "demo/.DS_Store": "",
    "demo/Icon\r": "",
    "__MACOSX/demo/._SKILL.md": "",
  });
  const skill = open(patched(finder, (bytes, at) => bytes.writeUInt16LE(0, at + 8)));
  expect([...skill.files.keys()]).toEqual(["SKILL.md", "café 料.md"]);
  expect(skill.leftOut).toEqual([{ path: ".DS_Store", reason: "litter" }]);
  const explorer = zip({ "SKILL.md": TEXT, "cafX.md": "" });
  explorer[explorer.lastIndexOf("X.md")] = 0x82;
  expect(paths(explorer)).toEqual(["SKILL.md", "café.md"]);
  expect(open(explorer).problems).toMatchObject([{ rule: "encoding", severity: "warn" }]);
  expect(skill.problems).toEqual([]);
});

test("the skill may lie at the top or deeper, but only one", () => {
  expect(open(zip({ "./SKILL.md": TEXT })).folderName).toBe("demo");
  expect(open(zip({ "repo/README.md": "", "repo/skills/x/SKILL.md": TEXT })).folderName).toBe("x");
  expect(open(zip({ "a.txt": "" })).problems).toMatchObject([{ rule: "entry-missing" }]);
  expect(() => open(zip({ "a/SKILL.md": TEXT, "b/SKILL.md": TEXT }))).toThrow("more than one skill");
});

test.each(["../a.txt", "demo/../../a.txt", "..\\a.txt", "/a.txt", "C:\\a.txt"])("the entry %s is refused", (path) => {
  expect(() => open(zip({ "demo/SKILL.md": TEXT, [path]: "" }))).toThrow("is refused");
});

test("a link is read as its file, unless it leaves the archive", () => {
  expect(textOf(open(zip({ "demo/SKILL.md": TEXT, "demo/a/b.md": link("../SKILL.md") })).files.get("a/b.md"))).toBe(
    TEXT,
  );
  expect(() => open(zip({ "demo/SKILL.md": TEXT, "demo/b.md": link("../../b.md") }))).toThrow("b.md is a link");
});

test("a bomb is refused, whether it states its size or lies about it", () => {
  const stating = (size) =>
    patched(zip({ "SKILL.md": TEXT.repeat(1000) }), (bytes, at) => bytes.writeUInt32LE(size, at + 24));
  expect(() => open(stating(2 ** 30))).toThrow("256 MiB");
  expect(() => open(stating(10))).toThrow("damaged");
  expect(() => open(zip(Object.fromEntries(Array.from({ length: 5001 }, (_, at) => [`f${at}`, ""]))))).toThrow(
    "5,000 files",
  );
});

test("encryption and a file that is no zip are named", () => {
  expect(() => open(patched(zip({ "SKILL.md": TEXT }), (bytes, at) => bytes.writeUInt16LE(1, at + 8)))).toThrow(
    "encrypted",
  );
  expect(() => open(Buffer.from(TEXT))).toThrow("not a zip");
});
