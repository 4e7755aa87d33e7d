import { describe, expect, test } from "bun:test";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { openStore } from "../../lib/entries/store.ts";
import { databaseOf, dumpOfFormat, query } from "../../lib/store/fixtures/stores.ts";
import { BINARY, nodeOfVersion, PROJECT, Scratch, skillText, waitFor } from "./harness.ts";

const IMPORT = `import * as store from ${JSON.stringify(join(PROJECT, "dist/library/lib/entries/store.js"))};`;
const ENV = { SKILLZ_STORE: "store.db" };
/** Bun and Node each bring their own SQLite. */
const RUNTIMES = [process.execPath, nodeOfVersion(22) ?? process.execPath];
const SOUND = [{ integrity_check: "ok" }];

test("every acknowledged save survives kill -9, and no change is left half made", async () => {
  const scratch = new Scratch({
    "writer.mjs": `${IMPORT}
      import { writeSync } from "node:fs";
      const { shelf } = store.openStore();
      for (;;) {
        const { revision } = shelf.update("log", (old) => {
          const bytes = Buffer.from(\`\${(old?.revision ?? 0) + 1} \`.repeat(20000));
          const file = { size: bytes.length, executable: false, read: () => bytes };
          return { name: "log", description: "Counts.", files: new Map([["SKILL.md", file], ["twin.md", file]]) };
        });
        writeSync(1, revision + "\\n");
      }`,
  });
  for (const [round, runtime] of [...RUNTIMES, ...RUNTIMES].entries()) {
    const writer = scratch.start(["writer.mjs"], { env: ENV }, runtime);
    await waitFor(writer.output, () => writer.output().match(/^\d+$/gm)?.length > 5 * round);
    const acknowledged = Number((await writer.stop("SIGKILL")).stdout.trim().split("\n").at(-1));
    expect(scratch.exists("store.db-wal")).toBe(true);
    const { revision, files } = scratch.run(["store", "get", "log", "--json"], { env: ENV }).json;
    expect([acknowledged, acknowledged + 1]).toContain(revision);
    expect(files.map(({ content }) => content === `${revision} `.repeat(20000))).toEqual([true, true]);
    expect(query(scratch.path("store.db"), "SELECT count(*) AS n FROM skill_versions")).toEqual([
      { n: 2 * (revision - 1) },
    ]);
  }
  expect(query(scratch.path("store.db"), "PRAGMA integrity_check")).toEqual(SOUND);
}, 120_000);

test.each(["creating", "migrating"])(
  "eight processes, all %s the store at once, lose no update",
  async (situation) => {
    const scratch = new Scratch({
      "writer.mjs": `${IMPORT}
      import { existsSync } from "node:fs";
      const me = process.argv[2];
      console.log("ready");
      while (!existsSync("go")) await new Promise((resolve) => setTimeout(resolve, 1));
      await store.skillList();
      await store.skillSave({ id: "shared", path: me, content: me, name: "shared", description: "Is shared." });
      for (let added = 0; added < 5; ) {
        const { revision, files } = await store.skillGet({ id: "shared" });
        const content = (files.find(({ path }) => path === "tally")?.content ?? "") + me;
        try {
          await store.skillSave({ id: "shared", path: "tally", content, base_revision: revision });
          added++;
        } catch (error) {
          if (error.code !== "stale_revision") throw error;
        }
      }`,
    });
    if (situation === "migrating") databaseOf(dumpOfFormat(0), scratch.path("store.db"));
    const names = [..."abcdefgh"];
    const writers = names.map((name, index) => scratch.start(["writer.mjs", name], { env: ENV }, RUNTIMES[index % 2]));
    await waitFor("all to start", () => writers.every((writer) => writer.output().includes("ready")));
    scratch.write({ go: "" });
    for (const { code, output } of await Promise.all(writers.map(({ done }) => done))) expect(code, output).toBe(0);
    const { revision, files } = await openStore(scratch.path("store.db")).skillGet({ id: "shared" });
    expect(revision).toBe(48);
    expect([...files.at(-1).content].sort()).toEqual(names.flatMap((name) => Array(5).fill(name)));
    expect(query(scratch.path("store.db"), "PRAGMA integrity_check")).toEqual(SOUND);
  },
  120_000,
);

describe("a disk with no room", () => {
  const create = () =>
    new Scratch({
      "small/SKILL.md": skillText("bread"),
      "large/SKILL.md": skillText("bread", "Changed.\n"),
      "large/assets/photo.bin": randomBytes(3_000_000),
      "disk/.keep": "",
    });
  const shell = (script) => ["sh", "-c", `s() { "$0" store "$@" --store disk/store.db; }; ${script}`, BINARY];
  const ROOT = ["--dev-bind", "/", "/"];
  const hasBwrap = Bun.which("bwrap") && Bun.spawnSync(["bwrap", ...ROOT, "true"]).success;

  test.skipIf(!hasBwrap)("refuses the save, leaves the store as it was, and can still be read when brim full", () => {
    const scratch = create();
    const script = `
      s save small -q; cp disk/store.db before.db
      s save large --json > refused.json; cmp disk/store.db before.db || exit 9
      cat /dev/zero > disk/filler 2> /dev/null
      s get bread > read.md; s delete bread 2> brim.txt
      rm disk/filler; s delete bread --json > after.json`;
    const { code, output } = scratch.exec("bwrap", [
      ...ROOT,
      "--size",
      "1000000",
      "--tmpfs",
      scratch.path("disk"),
      ...shell(script),
    ]);
    expect(code, output).toBe(0);
    expect(JSON.parse(scratch.read("refused.json")).error).toMatchObject({
      code: "disk_full",
      hint: "Free some space and try again.",
    });
    expect(scratch.read("read.md")).toBe(skillText("bread"));
    expect(scratch.read("brim.txt")).toContain("full");
    expect(JSON.parse(scratch.read("after.json")).revision).toBe(2);
  });

  test.skipIf(!hasBwrap)("is read where it is mounted read-only", () => {
    const scratch = create();
    scratch.run(["store", "save", "small", "--store", "disk/store.db"]);
    const disk = scratch.path("disk");
    const result = scratch.exec("bwrap", [...ROOT, "--ro-bind", disk, disk, ...shell("s get bread && s delete bread")]);
    expect(result).toMatchObject({ code: 1, stdout: skillText("bread"), stderr: expect.stringContaining("read-only") });
  });

  test("a limit on the size of files is met in the same way", () => {
    const scratch = create();
    const [program, ...args] = shell(
      `s save small -q; cp disk/store.db before.db; trap "" XFSZ; ulimit -f 1000; s save large`,
    );
    expect(scratch.exec(program, args)).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining("size limit"),
    });
    expect(scratch.bytes("disk/store.db")).toEqual(scratch.bytes("before.db"));
  });
});
