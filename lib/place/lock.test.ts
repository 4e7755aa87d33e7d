import { expect, test } from "bun:test";
import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { Scratch, waitFor } from "../../cmd/specs/harness.ts";
import { systemError, watchWrites } from "./fixtures/disk-seam.ts";
import { thisProcess } from "./holder.ts";
import { withLocks } from "./lock.ts";

const LOCK = ".demo.lock.skillz-tmp";
const LONG_AGO = new Date(2001, 0, 1);
/** Gives up at the first sight of a holder, so a test that passes has not waited. */
const take = (s) => withLocks([s.path("demo")], () => "taken", 0);
const inChild = (s, code) =>
  Bun.spawn(
    [
      process.execPath,
      "-e",
      `import * as fs from "node:fs"; import { withLocks } from ${JSON.stringify(join(import.meta.dir, "lock.ts"))};
       const locked = (job) => withLocks([${JSON.stringify(s.path("demo"))}], job); ${code}`,
    ],
    { env: s.env, cwd: s.dir },
  );

test("a live lock is never taken, however old, and costs no wait once its holder is killed", async () => {
  const s = new Scratch();
  const holder = inChild(s, 'locked(() => { fs.writeFileSync("held", ""); Bun.sleepSync(120_000); })');
  try {
    await waitFor("the lock", () => s.exists("held"));
    for (const path of [LOCK, ...s.list(LOCK).map((name) => `${LOCK}/${name}`)])
      utimesSync(s.path(path), LONG_AGO, LONG_AGO);
    expect(() => take(s)).toThrow("Another run of skillz is still writing");
  } finally {
    holder.kill("SIGKILL");
    await holder.exited;
  }
  expect(take(s)).toBe("taken");
  expect(readdirSync(s.dir)).toEqual(["held"]);
});

test("a claim whose process id now belongs to another process costs no wait", () => {
  expect(take(new Scratch({ [`${LOCK}/${process.ppid}-1-${thisProcess().machine}-x.claim`]: "" }))).toBe("taken");
});

test("a claim from another machine is left, and named", () => {
  const s = new Scratch({ [`${LOCK}/999999-1-elsewhere-x.claim`]: "" });
  expect(() => take(s)).toThrow(
    expect.objectContaining({ hint: expect.objectContaining({ en: expect.stringContaining("elsewhere-x.claim") }) }),
  );
});

test("the lock file of an earlier release is respected while its process runs", () => {
  const s = new Scratch({ [LOCK]: `${process.ppid}` });
  expect(() => take(s)).toThrow("Another run");
  // Older than the process, which therefore is another one.
  utimesSync(s.path(LOCK), LONG_AGO, LONG_AGO);
  expect(take(s)).toBe("taken");
});

test.each(["", "garbage", "999999999"])("an earlier release's lock file that holds %j costs no wait", (text) => {
  expect(take(new Scratch({ [LOCK]: text }))).toBe("taken");
});

test("a link in the lock's place is not followed", () => {
  const s = new Scratch({ "mine/a.work-notes": "mine", [LOCK]: { link: "mine" } });
  expect(withLocks([s.path("demo")], ([lock]) => lock.leftovers)).toEqual([]);
});

test("a zip shares its folder's lock, and each is given its own leftovers", () => {
  const s = new Scratch({ [`${LOCK}/a.work-old-0`]: "", [`${LOCK}/b.zip.work-old-1`]: "" });
  const leftovers = withLocks([s.path("demo"), s.path("demo.zip")], (locks) => locks.map((lock) => lock.leftovers));
  expect(leftovers).toEqual([[s.path(LOCK, "a.work-")], [s.path(LOCK, "b.zip.work-")]]);
});

test("a lock whose deletion is pending, as Windows reports it, is tried again", () => {
  let refusals = 2;
  const pending = (name) => {
    if (name === "mkdirSync" && refusals-- > 0) throw systemError("EPERM");
  };
  const s = new Scratch();
  expect(watchWrites(pending, () => take(s))).toBe("taken");
});

test("waiters that race for a dead lock still go one at a time", async () => {
  const s = new Scratch({ count: "0", [LOCK]: "" });
  const dead = `${LOCK}/999999999-1-${thisProcess().machine}-x.claim`;
  const code = `for (let turn = 0; turn < 60; turn++) locked(() => {
    const count = Number(fs.readFileSync("count", "utf8"));
    Bun.sleepSync(1);
    fs.writeFileSync("count", String(count + 1));
    fs.writeFileSync(${JSON.stringify(dead)}, "");
  })`;
  expect(await Promise.all([1, 2, 3, 4].map(() => inChild(s, code).exited))).toEqual([0, 0, 0, 0]);
  expect(s.read("count")).toBe("240");
});
