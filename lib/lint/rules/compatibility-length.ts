import { fieldOf } from "../../skill/manifest.ts";
import { withFields } from "../manifest/fields.ts";
import type { Rule } from "../rule.ts";

const LIMIT = 500;

export const compatibilityLength: Rule = {
  id: "compatibility-length",
  scope: "manifest",
  severity: "warn",
  summary: { en: "compatibility has 1 to 500 characters", zh: "compatibility 应为 1 到 500 个字符" },
  explanation: {
    en: "That is the spec's rule. No measured host minds, but the spec's validator refuses a longer one.",
    zh: "这是规范的要求。实测的宿主都不在意，但规范自带的校验器会拒绝过长的值。",
  },
  examples: { bad: withFields('compatibility: ""'), good: withFields("compatibility: Needs Python 3.11") },
  *check({ manifest }) {
    const field = fieldOf(manifest, "compatibility");
    if (typeof field?.value !== "string") return;
    const { length } = [...field.value.trim()];
    if (length > 0 && length <= LIMIT) return;
    yield {
      range: field.valueRange,
      message: {
        en: `compatibility has ${length} characters; the spec allows 1 to ${LIMIT}.`,
        zh: `compatibility 有 ${length} 个字符，规范只允许 1 到 ${LIMIT} 个。`,
      },
      hint: {
        en: "Name what the skill needs in a sentence, or remove the key.",
        zh: "请用一句话说明技能的运行条件，或删除该键。",
      },
    };
  },
};
