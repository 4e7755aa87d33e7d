import { expect, test } from "bun:test";
import fc from "fast-check";
import { compareCases } from "./changes.ts";
import { isBeyondNoise, pairedGain } from "./statistics.ts";

const tally = (right, runs = 3) => ({ right, runs });
const times = (count, pair) => Array.from({ length: count }, () => pair);

// The comments give Fisher's one-sided p, worked out from the hypergeometric distribution.
test.each([
  [0, 3, 3, true], // 1/20
  [1, 3, 3, false], // 1/5
  [0, 2, 2, false], // 1/6
  [1, 5, 5, true], // 6/252
  [1, 4, 5, false], // 26/252
  [50, 60, 100, false], // 0.10
  [50, 65, 100, true], // 0.02
])("%i against %i right of %i is beyond noise: %p", (a, b, runs, beyond) => {
  expect(isBeyondNoise(tally(a, runs), tally(b, runs))).toBe(beyond);
  expect(isBeyondNoise(tally(b, runs), tally(a, runs))).toBe(beyond);
});

test("prompts that all agree still leave an interval, and unjudged ones do not count", () => {
  const same = pairedGain([...times(6, [tally(3), tally(3)]), [tally(0, 0), tally(3)]]);
  expect(same).toEqual({ cases: 6, before: 1, after: 1, gain: 0, low: -0.3465, high: 0.3465 });
  expect(pairedGain([[tally(1), tally(0, 0)]])).toBeUndefined();
  expect(
    pairedGain([
      [tally(0), tally(1)],
      [tally(3), tally(2)],
    ]).gain,
  ).toBe(0);
});

test.each([
  [6, 0, 0],
  [8, 0.5, 0.5],
  [8, 0.4, 0.05],
  [40, 0.2, 0.1],
])("the interval over %i prompts holds the true gain, where %p get fixed and %p break", (count, fixed, broken) => {
  const draws = fc.sample(fc.noBias(fc.integer({ min: 0, max: 999 })), { seed: 1, numRuns: 500 * count });
  const pairOf = (draw) => (draw < 1000 * fixed ? [0, 3] : draw < 1000 * (fixed + broken) ? [3, 0] : [3, 3]);
  const covered = Array.from({ length: 500 }, () => {
    const { low, high } = pairedGain(draws.splice(0, count).map((draw) => pairOf(draw).map((right) => tally(right))));
    return low <= fixed - broken && fixed - broken <= high;
  });
  expect(covered.filter(Boolean).length / 500).toBeGreaterThan(0.9);
});

function changesOf(...rows) {
  const judged = (right, runs) => ({
    right,
    runs,
    outcome: runs === 0 ? "error" : 2 * right >= runs ? "pass" : "fail",
  });
  const cases = rows.map(([a, b, runs = 3, earlierRuns = runs]) => ({
    before: judged(a, earlierRuns),
    after: judged(b, runs),
  }));
  return compareCases("main", cases).cases.map(({ change, isRegression }) => change + (isRegression ? "!" : ""));
}

test("only a failure that is new, and that noise cannot be shown to explain, is a regression", () => {
  expect(changesOf([0, 3], [3, 0], [3, 1], [0, 0], [0, 0, 3, 0])).toEqual([
    "fixed",
    "broke!",
    "noise",
    "same",
    "error!",
  ]);
  expect(changesOf([9, 0, 20], [11, 20, 20])).toEqual(["worse!", "better"]);
  expect(changesOf([1, 0, 1])).toEqual(["noise!"]);
  expect(changesOf(...times(8, [3, 1]))).toEqual(times(8, "noise!"));
});
