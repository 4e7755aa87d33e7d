import { fieldOf } from "../../skill/manifest.ts";
import { nameHint, nameProblem } from "../../skill/name.ts";
import { textField, withFields } from "../manifest/fields.ts";
import { droppedFor } from "../manifest/hosts.ts";
import type { Rule } from "../rule.ts";

export const nameInvalid: Rule = {
  id: "name-invalid",
  scope: "manifest",
  severity: "error",
  essential: true,
  summary: {
    en: "The name is lower-case letters, digits and single hyphens",
    zh: "name 只能由小写字母、数字和单个连字符组成",
  },
  explanation: {
    en: "The spec allows 1 to 64 such characters, with no hyphen first or last. Copilot CLI drops a skill whose name has `é` or Chinese in it, and VS Code one with any other character. There is no fix, as people call the skill by this name.",
    zh: "规范只允许 1 到 64 个这样的字符，且不能以连字符开头或结尾。名称含有 `é` 或中文时 Copilot CLI 会丢弃该技能，含有任何其他字符时 VS Code 也会丢弃。用户通过这个名称调用技能，因此不提供自动修复。",
  },
  examples: { bad: withFields("name: Demo"), good: withFields("name: demo") },
  *check(context) {
    const name = textField(context.manifest, "name");
    const problem = name && nameProblem(name);
    if (!problem) return;
    yield {
      explains: "name-spelling",
      range: fieldOf(context.manifest, "name")?.valueRange,
      drops: droppedFor(context, ["name-invalid", "name-too-long"]),
      message: { en: `The name is not valid: ${problem.en}.`, zh: `name 无效：${problem.zh}。` },
      hint: nameHint(name),
    };
  },
};
