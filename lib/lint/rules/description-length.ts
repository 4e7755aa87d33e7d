import { optsOutOfModelInvocation } from "../../catalog/entries.ts";
import { plural } from "../../core/locale.ts";
import { fieldOf } from "../../skill/manifest.ts";
import { textField, withFields } from "../manifest/fields.ts";
import type { Rule } from "../rule.ts";

const DENSE = /[\u3040-\u9fff\uac00-\ud7a3]/g;

export const descriptionLength: Rule = {
  id: "description-length",
  scope: "manifest",
  severity: "warn",
  recommended: "info",
  summary: { en: "The description is long enough to trigger", zh: "description 应有足够的长度以便触发" },
  explanation: {
    en: "A few words give the model little to match a request against. The least length is `lint.descriptionMinChars`, 80 by default. Chinese, Japanese and Korean say more in as many characters: where counting each of theirs as two reaches the length, this is an info. A skill that the model may not invoke is passed over.",
    zh: "寥寥几个词很难让模型把技能与请求对应起来。最小长度由 `lint.descriptionMinChars` 设定，默认为 80。中日韩文字的信息密度更高：如果每字按两个字符计即可达标，则只给出提示。禁止模型调用的技能不受此规则检查。",
  },
  examples: {
    bad: withFields("description: Rescales recipes."),
    good: withFields(
      "description: Rescales recipes and converts their units. Use when a cook asks for more or fewer servings.",
    ),
  },
  *check(context) {
    const { manifest, settings } = context;
    const least = settings.descriptionMinChars;
    const description = textField(manifest, "description");
    if (description === undefined || description.length >= 2 * least) return;
    const { length } = [...description];
    if (length >= least || optsOutOfModelInvocation({ name: "", description, metadata: manifest.data })) return;
    const weight = length + (description.match(DENSE)?.length ?? 0);
    const isDense = weight >= least;
    yield {
      explains: "thin-description",
      symptomOf: settings.preset === "recommended" ? "cut-description" : undefined,
      severity: isDense ? "info" : "warn",
      range: fieldOf(manifest, "description")?.valueRange,
      message: {
        en: `The description has ${plural(length, "character")}, fewer than ${least}.`,
        zh: `description 只有 ${length} 个字符，少于 ${least} 个。`,
      },
      hint: { en: "Add the requests that should bring the skill in.", zh: "请补充哪些请求应当触发该技能。" },
    };
  },
};
