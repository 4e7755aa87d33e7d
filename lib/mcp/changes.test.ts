import { expect, jest, test } from "bun:test";
import { Scratch } from "../../cmd/specs/harness.ts";
import { storeAt } from "../store/store.ts";
import { writeFile } from "../tools/writes.ts";
import { pollChanges } from "./changes.ts";

test("a change is announced once, and a store that is missing or idle never", () => {
  const path = new Scratch().path("a.db");
  const [served, other] = [storeAt(path), storeAt(path)];
  const [changed, failed] = [jest.fn(), jest.fn()];
  jest.useFakeTimers();
  try {
    const stop = pollChanges(served, changed, failed);
    const counts = [undefined, "One.", undefined, "Two."].map((content) => {
      if (content) writeFile(other, { id: "a", path: "SKILL.md", content, name: "a", description: "A." });
      jest.advanceTimersByTime(10_000);
      return changed.mock.calls.length;
    });
    stop();
    expect([counts, failed.mock.calls, jest.getTimerCount()]).toEqual([[0, 1, 1, 2], [], 0]);
  } finally {
    jest.useRealTimers();
  }
});
