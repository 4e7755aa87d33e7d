import { describe, expect, test } from "bun:test";
import { chmodSync, lstatSync, readdirSync } from "node:fs";
import { fileOf } from "../../lib/core/files.ts";
import { watchWrites } from "../../lib/place/fixtures/disk-seam.ts";
import { folderShelf } from "../../lib/shelf/folder.ts";
import { withFile } from "../../lib/shelf/shelf.ts";
import { BINARY, Scratch, skillText } from "./harness.ts";

const twoSkills = () => new Scratch({ "a/SKILL.md": skillText("a"), "b/SKILL.md": skillText("b") });
const onLinux = test.if(process.platform === "linux");
const shell = (scratch, script) => scratch.exec("sh", ["-c", script, BINARY]);

describe("a report file", () => {
  test.each([
    ["lint", "--junit", "a/SKILL.md", "b/SKILL.md"],
    ["check", "a", "--html", "a/SKILL.md"],
  ])("never replaces a user's file: %s %s %s %s", (...args) => {
    const scratch = twoSkills();
    expect(scratch.run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining("not a report") });
    expect(scratch.read("a/SKILL.md")).toBe(skillText("a"));
  });

  test.each([
    ["skillz.json", '{"version": 1, "skills": ["a"]}', ["--reports", "."]],
    ["skillz.md", "## skillz check\n\nRun it on Fridays.\n", ["--reports", "."]],
    ["notes.md", "## skillz lint\n\n1 skill: 0 errors, as I remember\n", ["--junit", "notes.md"]],
  ])("never replaces a %s that only starts like a report", (name, text, flags) => {
    const scratch = twoSkills().write({ [name]: text });
    expect(scratch.run(["check", "a", ...flags]).code).toBe(2);
    expect(scratch.read(name)).toBe(text);
  });

  test.each(["en_US", "zh_CN"])("replaces an earlier report in every format, in %s", (language) => {
    const scratch = twoSkills().write({ "a/SKILL.md": "---\nname: a\ndescription: Short.\n---\nWeigh it.\n" });
    scratch.run(["check", "a", "--reports", "out"], { env: { LC_ALL: language } });
    expect(scratch.run(["check", "b", "--reports", "out"]).code).toBe(0);
  });

  test("replaces an earlier report", () => {
    const scratch = twoSkills();
    scratch.run(["lint", "a", "b", "--junit", "out.xml"]);
    expect(scratch.run(["lint", "b", "--junit", "out.xml"]).code).toBe(0);
    expect(scratch.read("out.xml")).toMatch(/^(?!.*"a").*<\/testsuites>\n?$/s);
  });

  onLinux("goes through a pipe, which stays one", () => {
    const scratch = twoSkills();
    expect(shell(scratch, 'mkfifo pipe; timeout 60 cat pipe > got & "$0" lint a --junit pipe; wait').code).toBe(0);
    expect(scratch.read("got")).toContain("<testsuites");
    expect(lstatSync(scratch.path("pipe")).isFIFO()).toBe(true);
  });

  // The link is what /dev/stdout is.
  onLinux("goes to the command's own output, wherever that leads", () => {
    const scratch = twoSkills().write({ stdout: { link: "/proc/self/fd/1" }, log: "earlier lines\n" });
    expect(scratch.run(["lint", "a", "--junit", "stdout"]).stdout).toContain("<testsuites");
    expect(shell(scratch, '"$0" lint a --junit stdout >> log').code).toBe(0);
    expect(scratch.read("log")).toMatch(/^earlier lines\n.+<testsuites/s);
  });
});

test("--fix says that it leaves a read-only file alone", () => {
  const scratch = new Scratch({ "a/SKILL.md": `\ufeff${skillText("a")}` });
  chmodSync(scratch.path("a/SKILL.md"), 0o444);
  expect(scratch.run(["lint", "a", "--fix"]).output).toContain("is read-only");
  expect(scratch.bytes("a/SKILL.md")[0]).toBe(0xef);
});

test("exports that run at once, or were killed, leave a folder that the next export takes", async () => {
  const scratch = new Scratch({ "demo/SKILL.md": skillText("demo", "One.\n") });
  for (let n = 0; n < 100; n++) scratch.write({ [`demo/references/${n}.md`]: "one" });
  scratch.run(["store", "save", "demo"]);
  for (let n = 0; n < 100; n++) scratch.write({ [`demo/references/${n}.md`]: "two" });
  scratch.run(["store", "save", "demo"]);
  const start = (at) => scratch.start(["store", "export", "demo", "out/demo", "--at", at]);
  for (const { code } of await Promise.all(["1", "2", "1"].map((at) => start(at).done))) expect(code).toBe(0);
  const killed = start(scratch.read("out/demo/references/0.md") === "one" ? "2" : "1");
  while (killed.child.exitCode === null && !scratch.exists("out/.demo.pending.skillz.json")) await Bun.sleep(0);
  killed.child.kill("SIGKILL");
  await killed.done;
  expect((await start("2").done).code).toBe(0);
  expect(readdirSync(scratch.path("out")).sort()).toEqual([".demo.skillz.json", "demo"]);
  expect(scratch.list("out/demo")).toEqual(scratch.list("demo"));
});

describe("a shelf of folders", () => {
  function shelfIn(scratch) {
    const shelf = folderShelf(scratch.path("skills"), undefined, scratch.path("kept"));
    const setFiles = (change) => shelf.update("demo", (old) => ({ ...old, files: change(old.files) }));
    return { shelf, setFiles, write: (text) => setFiles((files) => withFile(files, "references/a.md", fileOf(text))) };
  }
  const handWritten = () =>
    new Scratch({ "skills/demo/SKILL.md": skillText("demo"), "skills/demo/references/a.md": "mine" });
  const kept = (scratch) =>
    scratch
      .list("kept")
      .map((path) => scratch.read(`kept/${path}`))
      .sort();

  test("saves what somebody else wrote before it replaces it, but not what it wrote itself", () => {
    const scratch = handWritten();
    const { write } = shelfIn(scratch);
    write("first");
    write("second");
    scratch.write({ "skills/demo/references/a.md": "mine again" });
    write("third");
    expect(kept(scratch)).toEqual(["mine", "mine again"]);
  });

  test("saves a file before it deletes it", () => {
    const scratch = handWritten();
    const { shelf, setFiles } = shelfIn(scratch);
    setFiles((files) => new Map([["SKILL.md", files.get("SKILL.md")]]));
    expect(scratch.list("skills")).toEqual(["demo/SKILL.md"]);
    expect(scratch.read(`${shelf.savedCopy("demo")}/references/a.md`)).toBe("mine");
  });

  test("has the skill again after a kill in the middle of a change", () => {
    const scratch = handWritten();
    const next = (files) => withFile(files, "SKILL.md", fileOf(skillText("demo", "New.\n")));
    const kill = () => {
      if (!scratch.exists("skills/demo/SKILL.md")) throw new Error("killed");
    };
    expect(() => watchWrites(kill, () => shelfIn(scratch).setFiles(next))).toThrow("killed");
    const { shelf } = shelfIn(scratch);
    shelf.refresh(true);
    expect(shelf.open("demo")).toBeDefined();
    expect(scratch.list("skills")).toEqual(["demo/SKILL.md", "demo/references/a.md"]);
  });

  test("changes nothing where no copy can be saved", () => {
    const scratch = handWritten().write({ kept: "a file" });
    expect(() => shelfIn(scratch).write("new")).toThrow("no copy of it could be kept");
    expect(scratch.read("skills/demo/references/a.md")).toBe("mine");
  });
});
