import assert from "node:assert/strict";
import { test } from "node:test";
import { Tally } from "./tally.js";

test("a full tally goes on counting the values that it knows", () => {
  const tally = new Tally(2);
  for (const value of ["a", "b", "c", "b", "a", "b"]) tally.add(value);
  assert.deepEqual([tally.distinct, tally.overflowed], [2, true]);
  assert.deepEqual(tally.repeated(1), [{ value: "b", count: 3 }]);
});
