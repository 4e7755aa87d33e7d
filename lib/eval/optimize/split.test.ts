import { expect, test } from "bun:test";
import fc from "fast-check";
import { ENOUGH_PROMPTS, FEWEST_HELD_OUT, splitPrompts } from "./split.ts";

const labelled = (texts, positives) => texts.map((prompt, index) => ({ prompt, expected: index < positives }));

test("enough prompts hold out enough of each label, whatever their order", () => {
  const numbers = fc.uniqueArray(fc.nat(), { minLength: ENOUGH_PROMPTS, maxLength: 40 });
  const holds = (ids, positives) => {
    const prompts = labelled(ids.map(String), positives);
    const { training, heldOut } = splitPrompts(prompts);
    expect(heldOut.length).toBeGreaterThanOrEqual(FEWEST_HELD_OUT);
    expect(training).toEqual(prompts.filter((prompt) => !heldOut.includes(prompt)));
    expect(heldOut.filter(({ expected }) => expected)).toHaveLength(Math.round(0.4 * positives));
    expect(splitPrompts(prompts.toReversed()).heldOut).toEqual(heldOut.toReversed());
  };
  fc.assert(fc.property(numbers, fc.nat(ENOUGH_PROMPTS), holds), { seed: 1, numRuns: 50 });
});

test("a prompt and its twin in other letter case or punctuation stay together", () => {
  const texts = [..."abcdefghij"].flatMap((letter) => [`fill form ${letter}`, `Fill  form ${letter}!`]);
  const { heldOut } = splitPrompts(labelled(texts, 20));
  expect(heldOut).toHaveLength(8);
  expect(new Set(heldOut.map(({ prompt }) => prompt[prompt.search(/\w!?$/)])).size).toBe(4);
});
