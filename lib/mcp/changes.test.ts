import { afterEach, expect, jest, test } from "bun:test";
import { writeShelfFile } from "../shelf/writes.ts";
import { freshPath } from "../store/fixtures/stores.ts";
import { storeAt } from "../store/store.ts";
import { pollChanges } from "./changes.ts";

afterEach(() => jest.useRealTimers());

function polledStore() {
  const served = storeAt(freshPath());
  const other = storeAt(served.path);
  let announced = 0;
  jest.useFakeTimers();
  const rethrow = (error) => {
    throw error;
  };
  return {
    stop: pollChanges(
      () => served,
      () => announced++,
      rethrow,
    ),
    save: (content) => writeShelfFile(other, { id: "a", path: "SKILL.md", content, name: "a", description: "A." }),
    announcedSoon() {
      announced = 0;
      jest.advanceTimersByTime(10_000);
      return announced;
    },
  };
}

test("a change is announced once, and a store that is missing or idle never", () => {
  const { save, announcedSoon } = polledStore();
  expect(announcedSoon()).toBe(0);
  save("One.");
  expect(announcedSoon()).toBe(1);
  expect(announcedSoon()).toBe(0);
  save("Two.");
  expect(announcedSoon()).toBe(1);
});

test("nothing is announced once polling has stopped", () => {
  const { save, stop, announcedSoon } = polledStore();
  stop();
  save("One.");
  expect(announcedSoon()).toBe(0);
});
