import { expect, test } from "bun:test";
import { once } from "node:events";
import { mapBounded } from "./pool.ts";

test("keeps the order and the limit", async () => {
  let [open, peak] = [0, 0];
  const doubled = await mapBounded([9, 1, 5, 2, 3], 2, async (wait) => {
    peak = Math.max(peak, ++open);
    await Bun.sleep(wait);
    open--;
    return wait * 2;
  });
  expect([doubled, peak]).toEqual([[18, 2, 10, 4, 6], 2]);
});

test("a throw aborts the work under way, waits for it and starts no more", async () => {
  const ended: number[] = [];
  const all = mapBounded([0, 1, 2], 2, async (item, signal) => {
    if (item === 1) throw new Error("first");
    await once(signal, "abort");
    await Bun.sleep(5);
    ended.push(item);
    throw new Error("second");
  });
  await expect(all).rejects.toThrow("first");
  expect(ended).toEqual([0]);
});
