import { bodyLinesOf, tooManyLines } from "../content/body-size.ts";
import { withBody } from "../content/example.ts";
import type { Rule } from "../rule.ts";

export const bodyLineLimit: Rule = {
  id: "body-line-limit",
  scope: "content",
  severity: "error",
  summary: { en: "The body has at most 500 lines", zh: "正文不超过 500 行" },
  explanation: {
    en: "The whole body enters the context each time the skill is used, and the spec advises staying under 500 lines. `lint.bodyLinesFail` sets the limit.",
    zh: "每次使用技能时，整个正文都会进入上下文，规范建议控制在 500 行以内。可用 `lint.bodyLinesFail` 调整上限。",
  },
  examples: {
    bad: withBody(Array(501).fill("Stir.").join("\n")),
    good: withBody("Follow [the steps](references/steps.md).", { "references/steps.md": "Stir.\n" }),
  },
  *check(context) {
    const lines = bodyLinesOf(context);
    const limit = context.settings.bodyLinesFail;
    if (lines > limit) yield { ...tooManyLines(context.manifest, lines, limit), explains: "long-body" };
  },
};
