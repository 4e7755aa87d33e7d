import { entryFile } from "../content/example.ts";
import { nearCopies } from "../manifest/similar.ts";
import type { RootRule, SiblingSkill } from "../rule.ts";

const SHARE = 0.85;

const BREAD = entryFile("bread", "Rescales a recipe. Use when a cook asks for more servings.");

const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[a-z\d]+/g));

function namesOnlyItself({ name, description }: SiblingSkill, other: SiblingSkill): boolean {
  const words = description.split(/[^\w-]+/);
  if (words.includes(name) && !words.includes(other.name)) return true;
  // The word that sets the names apart, as in aws-review and azure-review, sets the descriptions apart too.
  const [own, others] = [wordsOf(description), wordsOf(`${other.name} ${other.description}`)];
  return [...wordsOf(name)].some((word) => own.has(word) && !others.has(word));
}

export const descriptionSimilar: RootRule = {
  id: "description-similar",
  severity: "warn",
  recommended: "info",
  summary: { en: "Skills in one root have distinct descriptions", zh: "同一根目录下的技能应有可区分的 description" },
  explanation: {
    en: "The model tells skills apart by their descriptions. This rule reports two that have at least 85% of their words in common, unless each has its own name, or the word that sets that name apart. `skillz trigger` measures whether they are really confused.",
    zh: "模型靠 description 区分技能。两个 description 至少有 85% 的词相同时，此规则就会报告，除非两者各自写明了自己的技能名或其中起区分作用的词。`skillz trigger` 可以实测它们是否真的会被混淆。",
  },
  examples: {
    bad: {
      "bread/SKILL.md": BREAD,
      "soup/SKILL.md": entryFile("soup", "Rescales a recipe. Use when a cook asks for more servings!"),
    },
    good: {
      "bread/SKILL.md": BREAD,
      "soup/SKILL.md": entryFile("soup", "Thickens a soup. Use when a broth is too thin."),
    },
  },
  field: "description",
  *checkRoot({ skills }) {
    const descriptions = skills.map(({ description }) => description);
    for (const [copy, original] of nearCopies(descriptions, SHARE)) {
      const [skill, other] = [skills[copy], skills[original]];
      if (!skill || !other || skill.name === other.name) continue;
      if (namesOnlyItself(skill, other) && namesOnlyItself(other, skill)) continue;
      yield {
        skill,
        message: {
          en: `The description is nearly the same as that of ${other.shownPath}.`,
          zh: `description 与 ${other.shownPath} 的几乎相同。`,
        },
        hint: { en: "Say in each what it is for, and the other is not.", zh: "请在两者中分别写明各自独有的用途。" },
      };
    }
  },
};
