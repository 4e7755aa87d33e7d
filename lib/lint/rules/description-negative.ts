import { optsOutOfModelInvocation } from "../../catalog/entries.ts";
import { fieldOf } from "../../skill/manifest.ts";
import { textField, withFields } from "../manifest/fields.ts";
import { holdsPhrase } from "../manifest/phrases.ts";
import type { Rule } from "../rule.ts";

const SAYS_WHEN_NOT =
  /(?:do|does|should) not|don['’]t|avoid|\b(?:not (?:for|when|intended|to be used)|never use|instead|skip (?:for|if|when))\b|不要|禁用|禁止|不应|不[适用]用?于|请勿/i;

export const descriptionNegative: Rule = {
  id: "description-negative",
  scope: "manifest",
  severity: "info",
  recommended: "off",
  summary: { en: "The description says when not to use the skill", zh: "description 应说明何时不该使用该技能" },
  explanation: {
    en: "A counterexample keeps a skill from firing on its neighbours' requests. The rule looks for wordings such as `do not` and `not for`, in English and Chinese; `lint.negativeHints` replaces them with your own. A skill that the model may not invoke is passed over.",
    zh: "反例可以避免技能被相近的请求误触发。此规则查找“不要”“不适用于”、`do not` 等中英文说法；可用 `lint.negativeHints` 换成你自己的词。禁止模型调用的技能不受此规则检查。",
  },
  examples: {
    bad: withFields("description: Rescales recipes."),
    good: withFields("description: Rescales recipes. Do not use for shopping lists."),
  },
  *check({ manifest, settings }) {
    const description = textField(manifest, "description");
    if (!description || optsOutOfModelInvocation({ name: "", description, metadata: manifest.data })) return;
    const { when_to_use: more } = manifest.data;
    if (holdsPhrase(`${description} ${typeof more === "string" ? more : ""}`, settings.negativeHints, SAYS_WHEN_NOT))
      return;
    yield {
      range: fieldOf(manifest, "description")?.keyRange,
      message: {
        en: "The description does not say when not to use the skill.",
        zh: "description 没有说明何时不该使用该技能。",
      },
      hint: { en: 'Consider a sentence such as "Do not use for …".', zh: "可以补充一句，例如“不要用于……”。" },
    };
  },
};
