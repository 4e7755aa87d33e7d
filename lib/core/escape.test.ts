import { expect, test } from "bun:test";
import fc from "fast-check";
import { shorten } from "./escape.ts";

test("shorten keeps what fits, and splits no character of what does not", () => {
  const texts = fc.string({ unit: fc.constantFrom("a", "字", "😀"), maxLength: 12 });
  const property = fc.property(texts, fc.integer({ min: 1, max: 8 }), (text, most) => {
    const characters = [...text];
    expect(shorten(text, most)).toBe(characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
