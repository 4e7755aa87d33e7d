import { expect, test } from "bun:test";
import fc from "fast-check";
import { descriptionSimilar } from "../rules/description-similar.ts";
import { nearCopies } from "./similar.ts";

test("the index finds what comparing every pair finds", () => {
  const words = fc.subarray([..."abcdefg"], { minLength: 1 });
  fc.assert(
    fc.property(fc.array(words, { maxLength: 12 }), (sets) => {
      const share = (a, b) => a.filter((word) => b.includes(word)).length / new Set([...a, ...b]).size;
      const originals = [];
      const copies = sets.flatMap((set, index) => {
        if (originals.some((other) => share(set, other) >= 0.75)) return [index];
        originals.push(set);
        return [];
      });
      const texts = sets.map((set) => set.join(" "));
      expect([...nearCopies(texts, 0.75)].map(([copy]) => copy)).toEqual(copies);
    }),
    { numRuns: 500, seed: 1 },
  );
});

test("Chinese is compared by character, and empty texts are not alike", () => {
  const texts = [
    "换算食谱中的单位，在厨师要求调整份量时使用",
    "换算食谱里的单位，在厨师要求调整份量时使用",
    "整理周报",
    "",
    "",
  ];
  expect([...nearCopies(texts, 0.85)]).toEqual([[1, 0]]);
});

test("near copies are not reported where each has the word that sets its name apart", () => {
  const common =
    "review of the current workload and its architecture, with findings and issues for every improvement that a team could make now";
  const check = (first, second) => {
    const skills = [
      { name: "aws-review", description: `${first} ${common}` },
      { name: "azure-review", description: `${second} ${common}` },
    ];
    return [...descriptionSimilar.checkRoot({ path: "/skills", skills })];
  };
  expect(check("AWS", "Azure")).toEqual([]);
  expect(check("Full", "Quick")).toHaveLength(1);
});
