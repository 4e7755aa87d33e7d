// What users stored with a release opens whole today: the store, the receipts and earlier reports.
import { describe, expect, test } from "bun:test";
import { Scratch, skillText } from "../harness.ts";
import { RELEASES, readRecord, recordIfAsked, recordPath } from "./records.ts";

const STORE = ["--store", "team.db"];
const READS = ["list", "list --deleted", "get demo", "get demo --at 1", "history demo", "history gone", "diff demo 2"];
const readStore = (s) => READS.map((read) => s.run(["store", ...read.split(" "), ...STORE, "--json"]).json);

function mustRun(s, line) {
  const result = s.run(line.split(" "));
  if (result.code !== 0) throw new Error(`skillz ${line} exited ${result.code}:\n${result.output}`);
  return result;
}

// Runs only to make a new release's record, with that release's binary.
if (process.env.SKILLZ_TEST_RECORD) {
  const s = new Scratch({
    "demo/SKILL.md": skillText("demo"),
    "demo/scripts/weigh.sh": { executable: "#!/bin/sh\necho 250\n" },
    "demo/assets/dot.bin": new Uint8Array([0, 255, 128]),
    "gone/SKILL.md": skillText("gone"),
  });
  mustRun(s, "store save demo gone --store team.db -m first");
  s.write({ "demo/references/单位.md": "克\r\n" }).remove("gone");
  for (const line of ["save demo", "delete gone", "export demo exported/demo"])
    mustRun(s, `store ${line} --store team.db`);
  for (const line of ["install demo", "build demo --out built", "check demo --reports reports"]) mustRun(s, line);
  recordIfAsked("store.txt", `${JSON.stringify(readStore(s))}\n`);
  s.exec("tar", ["-czf", "../stored.tgz", "--owner=0", "--group=0", "--numeric-owner", "."]);
  recordIfAsked("stored.tar.gz", s.bytes("../stored.tgz"));
}

describe.each(RELEASES)("what %s wrote", (release) => {
  function restored() {
    const s = new Scratch();
    expect(s.exec("tar", ["-xzf", recordPath(release, "stored.tar.gz")]).code).toBe(0);
    return s;
  }
  const withEdit = () => restored().write({ "demo/SKILL.md": skillText("demo", "Sift the flour.\n") });

  test("the store reads as it did, before a write and after one", () => {
    const s = restored().write({ "other/SKILL.md": skillText("other") });
    const [list, ...rest] = JSON.parse(readRecord(release, "store.txt"));
    expect(readStore(s)).toMatchObject([list, ...rest]);
    mustRun(s, "store save other --store team.db");
    expect(readStore(s).slice(2)).toMatchObject(rest.slice(1));
  });

  test("receipts let an install, a build and an export be replaced without --force", () => {
    const s = withEdit();
    for (const line of ["install demo", "build demo --out built"]) mustRun(s, line);
    for (const line of ["save demo", "export demo exported/demo"]) mustRun(s, `store ${line} --store team.db`);
    for (const folder of [".agents/skills", ".claude/skills", "built", "exported"]) {
      expect(s.read(`${folder}/demo/SKILL.md`)).toContain("Sift the flour.");
    }
  });

  test("receipts still tell a user's edit", () => {
    const s = withEdit().write({ ".agents/skills/demo/scripts/weigh.sh": "echo 300\n" });
    expect(s.run(["install", "demo", "--json"]).json.skills[0].error.code).toBe("destination_edited");
  });

  test("a report of every format is replaced by the next", () => {
    const s = restored().write({ "added/SKILL.md": skillText("added") });
    mustRun(s, "check added --reports reports");
    expect(s.read("reports/skillz.junit.xml")).toContain("added");
  });
});
