import { joinSentences } from "../../core/locale.ts";
import { bodyLinesOf, excessTokensOf, SPLIT_HINT, tooManyLines, tooManyTokens } from "../content/body-size.ts";
import { withBody } from "../content/example.ts";
import type { Rule } from "../rule.ts";

export const bodyLineLimit: Rule = {
  id: "body-line-limit",
  scope: "content",
  severity: "error",
  recommended: "warn",
  summary: { en: "The body has at most 500 lines", zh: "正文不超过 500 行" },
  explanation: {
    en: "The whole body enters the context each time the skill is used, and the spec advises staying under 500 lines. `lint.bodyLinesFail` sets the limit. Under `recommended` it is a warning where the body is also over 5,000 tokens, and stands for `body-tokens` too; many short lines are an info.",
    zh: "每次使用技能时，整个正文都会进入上下文，规范建议控制在 500 行以内。可用 `lint.bodyLinesFail` 调整上限。在 `recommended` 预设下，正文同时超过 5000 个 token 时为警告，且不再另报 `body-tokens`；只是短行较多时为提示。",
  },
  examples: {
    bad: withBody(Array(501).fill("Stir.").join("\n")),
    good: withBody("Follow [the steps](references/steps.md).", { "references/steps.md": "Stir.\n" }),
  },
  *check(context) {
    const lines = bodyLinesOf(context);
    const limit = context.settings.bodyLinesFail;
    if (lines <= limit) return;
    const finding = { message: tooManyLines(lines, limit), hint: SPLIT_HINT, explains: "long-body" } as const;
    const tokens = excessTokensOf(context);
    if (context.settings.preset === "authoring") yield finding;
    else if (tokens === undefined) yield { ...finding, severity: "info" };
    else yield { ...finding, message: joinSentences(finding.message, tooManyTokens(tokens, context)) };
  },
};
