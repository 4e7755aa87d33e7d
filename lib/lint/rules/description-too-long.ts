import { fieldOf } from "../../skill/manifest.ts";
import { textField, withFields } from "../manifest/fields.ts";
import { droppedFor } from "../manifest/hosts.ts";
import type { Rule } from "../rule.ts";

const LIMIT = 1024;

export const descriptionTooLong: Rule = {
  id: "description-too-long",
  scope: "manifest",
  severity: "error",
  essential: true,
  summary: { en: "The description has at most 1,024 characters", zh: "description 最多 1024 个字符" },
  explanation: {
    en: "That is the spec's limit, counted in code points: a Chinese character or an emoji is one. Copilot CLI drops a longer one, and counts most emoji as two, which `host-drops` reports.",
    zh: "这是规范的上限，按码点计数：一个汉字或一个 emoji 都算一个。超出时 Copilot CLI 会丢弃该技能；它还会把多数 emoji 算作两个，这种情况由 `host-drops` 报告。",
  },
  examples: {
    bad: withFields(`description: ${"Rescales recipes. ".repeat(60).trim()}`),
    good: withFields("description: Rescales recipes."),
  },
  *check(context) {
    const description = textField(context.manifest, "description") ?? "";
    const length = description.length > LIMIT ? [...description].length : 0;
    if (length <= LIMIT) return;
    yield {
      range: fieldOf(context.manifest, "description")?.valueRange,
      drops: droppedFor(context, ["description-too-long"]),
      message: {
        en: `The description has ${length} characters, over the limit of ${LIMIT}.`,
        zh: `description 有 ${length} 个字符，超过了 ${LIMIT} 的上限。`,
      },
      hint: { en: "Keep what and when; move how into the body.", zh: "只保留“做什么”和“何时用”，把“怎么做”移到正文。" },
    };
  },
};
