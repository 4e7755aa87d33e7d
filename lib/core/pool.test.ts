import { expect, test } from "bun:test";
import { once } from "node:events";
import { mapConcurrently, mapInOrder } from "./pool.ts";

const WAITS = [9, 1, 5, 2, 3];

test("results keep the order of the items", async () => {
  const work = (wait) => Bun.sleep(wait).then(() => wait * 2);
  expect(await mapConcurrently(WAITS, work, { concurrency: 2 })).toEqual([18, 2, 10, 4, 6]);
});

test("as many items are under way as the limit allows, and no more", async () => {
  let [open, peak] = [0, 0];
  const work = async (wait) => {
    peak = Math.max(peak, ++open);
    await Bun.sleep(wait);
    open--;
  };
  await mapConcurrently(WAITS, work, { concurrency: 2 });
  expect(peak).toBe(2);
});

test("a slow item does not hold up those after it", async () => {
  const last = Promise.withResolvers();
  const work = async (item) => (item === 0 ? last.promise : item === 4 && last.resolve("released"));
  expect((await mapConcurrently([0, 1, 2, 3, 4], work, { concurrency: 2 }))[0]).toBe("released");
});

test("a throw aborts the work under way, waits for it and starts no more", async () => {
  const ended: number[] = [];
  const work = async (item, signal) => {
    if (item === 1) throw new Error("first");
    await once(signal, "abort");
    await Bun.sleep(5);
    ended.push(item);
    throw new Error("second");
  };
  await expect(mapConcurrently([0, 1, 2], work, { concurrency: 2 })).rejects.toThrow("first");
  expect(ended).toEqual([0]);
});

test("an abort is thrown even where the work ignores it", async () => {
  const controller = new AbortController();
  const work = async () => controller.abort(new Error("stopped"));
  await expect(mapConcurrently([0], work, { concurrency: 1, signal: controller.signal })).rejects.toThrow("stopped");
});

test("a slow reader keeps the work from running far ahead", async () => {
  let started = 0;
  for await (const _ of mapInOrder(Array(20).keys(), async () => started++, { concurrency: 3 })) {
    await Bun.sleep(5);
    break;
  }
  expect(started).toBe(4);
});
