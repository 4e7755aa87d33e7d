import { expect, test } from "bun:test";
import { verbatim } from "../../core/locale.ts";
import { type PromptRun, scorePrompt, totalScores } from "./score.ts";

const RUNS: Record<string, PromptRun> = {
  h: { loaded: ["demo"] },
  m: { loaded: [] },
  e: { error: { code: "http", message: verbatim("Failed.") } },
};

function caseOf(expected: boolean, letters: string, threshold = 0.5) {
  const runs = [...letters].flatMap((letter) => RUNS[letter] ?? []);
  return scorePrompt({ prompt: "p", expected, file: "f", line: 1 }, runs, "demo", threshold);
}

test.each([
  [true, "hm", 0.5, "pass", 0.5],
  [false, "hm", 0.5, "fail", 0.5],
  [false, "hmm", 0.5, "pass", 1 / 3],
  [true, "hhm", 1, "fail", 2 / 3],
  [true, "hhe", 0.5, "error", 1],
  [false, "mme", 0.5, "error", 0],
])("expected %p with runs %s and threshold %p is a %s", (expected, letters, threshold, outcome, rate) => {
  expect(caseOf(expected, letters, threshold)).toMatchObject({ outcome, rate });
});

test("scores count prompts, and leave out those with an error", () => {
  const cases = [...[..."hmme"].map((run) => caseOf(true, run)), ...[..."hmme"].map((run) => caseOf(false, run))];
  expect(totalScores(cases)).toEqual({ precision: 1 / 2, recall: 1 / 3, f1: 0.4, passed: 3, failed: 3, errors: 2 });
});
