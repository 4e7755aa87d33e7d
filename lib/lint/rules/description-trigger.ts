import { optsOutOfModelInvocation } from "../../catalog/entries.ts";
import { fieldOf } from "../../skill/manifest.ts";
import { textField, withFields } from "../manifest/fields.ts";
import { saysWhenToUse } from "../manifest/says-when.ts";
import type { Rule } from "../rule.ts";

export const descriptionTrigger: Rule = {
  id: "description-trigger",
  scope: "manifest",
  severity: "info",
  summary: { en: "The description says when to use the skill", zh: "description 应说明何时使用该技能" },
  explanation: {
    en: "The model chooses by the description alone. The rule looks for wordings such as `use when`, `use for` and `trigger`, in English and Chinese; `lint.triggerHints` replaces them with your own. A skill with `when_to_use`, or one that the model may not invoke, is passed over.",
    zh: "模型只根据 description 做选择。此规则查找“何时”“触发”“用于”、`use when` 等中英文说法；可用 `lint.triggerHints` 换成你自己的词。写了 `when_to_use` 或禁止模型调用的技能不受此规则检查。",
  },
  examples: {
    bad: withFields("description: Rescales recipes."),
    good: withFields("description: Rescales recipes. Use when a cook asks for more servings."),
  },
  *check(context) {
    const { manifest, settings } = context;
    const description = textField(manifest, "description");
    if (!description || saysWhenToUse(description, context)) return;
    if (optsOutOfModelInvocation({ name: "", description, metadata: manifest.data })) return;
    yield {
      symptomOf: settings.preset === "recommended" ? "thin-description" : undefined,
      range: fieldOf(manifest, "description")?.keyRange,
      message: {
        en: "The description does not say when to use the skill.",
        zh: "description 没有说明何时使用该技能。",
      },
      hint: {
        en: 'Add a sentence such as "Use when the user asks to …".',
        zh: "请补充一句，例如“当用户要求……时使用”。",
      },
    };
  },
};
