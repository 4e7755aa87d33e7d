import { describe, expect, test } from "bun:test";
import { chmodSync, chownSync, linkSync, readlinkSync, statSync } from "node:fs";
import { Scratch } from "../../cmd/specs/harness.ts";
import { assertFreeForReports, editFile, writeReport } from "./file.ts";
import { ignoringCase, systemError, watchWrites } from "./fixtures/disk-seam.ts";

const [BEFORE, AFTER] = ["the old and longer text\n", "new text\n"];
const fix = (s, path = "a.md", newPath = path) =>
  editFile({ path: s.path(path), newPath: s.path(newPath), before: Buffer.from(BEFORE), after: Buffer.from(AFTER) });

describe("editFile", () => {
  test("changes the text of the very same file, so its owner, mode and links stay", () => {
    const s = new Scratch({ "a.md": BEFORE, "link.md": { link: "a.md" } });
    linkSync(s.path("a.md"), s.path("twin.md"));
    chmodSync(s.path("a.md"), 0o640);
    if (process.getuid?.() === 0) chownSync(s.path("a.md"), 1234, 4321);
    const { ino, uid, gid, mode } = statSync(s.path("a.md"));
    fix(s, "link.md");
    expect(statSync(s.path("a.md"))).toMatchObject({ ino, uid, gid, mode });
    expect(s.read("twin.md")).toBe(AFTER);
    expect(readlinkSync(s.path("link.md"))).toBe("a.md");
    expect(s.list().filter((path) => path.includes("skillz"))).toEqual([]);
  });

  test("leaves a read-only file alone", () => {
    const s = new Scratch({ "a.md": BEFORE });
    chmodSync(s.path("a.md"), 0o444);
    expect(() => fix(s)).toThrow("is read-only");
    expect(s.read("a.md")).toBe(BEFORE);
  });

  test("has the old text on the disk before it writes the new", () => {
    const [s, calls] = [new Scratch({ "a.md": BEFORE }), []];
    watchWrites(
      (name) => calls.push(name),
      () => fix(s),
    );
    expect(calls.join(" ")).toMatch(/^writeFileSync (?:fsyncSync )+writeSync ftruncateSync fsyncSync unlinkSync$/);
  });

  test.each([0, 1, 2, 3, 4, 5, 6])("killed at step %d, it leaves the old text or the new", (step) => {
    const s = new Scratch({ "a.md": BEFORE });
    let calls = 0;
    const kill = () => {
      if (calls++ >= step) throw new Error("killed");
    };
    expect(() => watchWrites(kill, () => fix(s))).toThrow("killed");
    expect([BEFORE.trim(), AFTER.trim()]).toContain(s.read("a.md").trim());
  });

  test("keeps the old text beside a file that it can neither finish nor restore", () => {
    const s = new Scratch({ "a.md": BEFORE });
    const fail = (name) => {
      if (name === "writeSync") throw systemError("ENOSPC");
    };
    expect(() => watchWrites(fail, () => fix(s))).toThrow("ENOSPC");
    expect(s.read(s.list().find((path) => path.startsWith("a.md.before-fix")))).toBe(BEFORE);
  });

  test("keeps an edit that is saved meanwhile", () => {
    const s = new Scratch({ "a.md": BEFORE });
    const save = (name) => name === "fsyncSync" && s.write({ "a.md": "mine" });
    expect(() => watchWrites(save, () => fix(s))).toThrow("changed while");
    expect(s.read("a.md")).toBe("mine");
  });

  test("renames by letter case alone where case is ignored, and never onto another file", () => {
    const s = new Scratch({ "skill.md": BEFORE, "b.md": BEFORE, "c.md": "mine" });
    ignoringCase(() => fix(s, "skill.md", "SKILL.md"));
    expect(() => fix(s, "b.md", "c.md")).toThrow("exists already");
    expect(s.list()).toEqual(["SKILL.md", "b.md", "c.md"]);
    expect(s.read("b.md")).toBe(BEFORE);
  });
});

describe("a report", () => {
  const isReport = (start) => start.startsWith("report");

  test("goes through a link, dangling or not", () => {
    const s = new Scratch({ link: { link: "deep/real" } });
    for (const text of ["report, the first", "report 2"]) {
      writeReport(s.path("link"), text, isReport);
      expect(s.read("deep/real")).toBe(text);
    }
    expect(readlinkSync(s.path("link"))).toBe("deep/real");
  });

  test("does not replace a file that appeared after the first look", () => {
    const s = new Scratch();
    assertFreeForReports([s.path("out")], isReport);
    s.write({ out: "mine" });
    expect(() => writeReport(s.path("out"), "report", isReport)).toThrow("not a report");
    expect(s.read("out")).toBe("mine");
  });

  test("does not share its file with another, under any name", () => {
    const s = new Scratch({ link: { link: "out" } });
    expect(() => assertFreeForReports([s.path("out"), s.path("link")], isReport)).toThrow("Two reports");
  });
});
