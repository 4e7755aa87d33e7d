import { fieldOf } from "../../skill/manifest.ts";
import { withFields } from "../manifest/fields.ts";
import type { Rule } from "../rule.ts";

/** What the descriptions of all templates have in common, in each language. */
const TEMPLATE_WORDS = /when the user asks to try the \S+ skill|当用户要求试用 \S+ 技能/;

export const descriptionPlaceholder: Rule = {
  id: "description-placeholder",
  scope: "manifest",
  severity: "info",
  summary: { en: "The description is no longer the template's", zh: "description 不应仍是模板中的内容" },
  explanation: {
    en: "A new skill passes every check, so that you start from a working one. An agent chooses it by its description, which must be your own before you ship it. Set this rule to `error` to make sure.",
    zh: "新建的技能能通过所有检查，让你从可用的状态开始。智能体根据 description 选择技能，发布之前必须改成你自己的内容。把此规则设为 `error` 可以确保这一点。",
  },
  examples: {
    bad: withFields("description: Echoes a message. Use when the user asks to try the demo skill."),
    good: withFields("description: Rescales recipes. Use when a cook changes the number of servings."),
  },
  *check({ manifest }) {
    if (!TEMPLATE_WORDS.test(manifest.description ?? "")) return;
    yield {
      range: fieldOf(manifest, "description")?.valueRange,
      message: {
        en: "The description is still the one that skillz new wrote.",
        zh: "description 仍是 skillz new 生成的内容。",
      },
      hint: { en: "Say what your skill does, and when to use it.", zh: "请写明你的技能做什么、何时使用。" },
    };
  },
};
