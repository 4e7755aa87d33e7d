import { excessTokensOf, SPLIT_HINT, tooManyTokens } from "../content/body-size.ts";
import { withBody } from "../content/example.ts";
import type { Rule } from "../rule.ts";

// Past this, no error of the estimate explains the excess.
const SURELY_OVER = 7500;

export const bodyTokens: Rule = {
  id: "body-tokens",
  scope: "content",
  severity: "warn",
  summary: { en: "The body is under about 5,000 tokens", zh: "正文不超过约 5000 个 token" },
  explanation: {
    en: "The spec advises under 5,000 tokens, and after compacting a conversation Claude Code keeps only that much of a skill. The estimate is four bytes of UTF-8 to a token. It is an info from 5,000, and a warning from 7,500.",
    zh: "规范建议正文少于 5000 个 token；Claude Code 压缩对话后，每个技能也只保留这么多。估算方法是每 4 个 UTF-8 字节算 1 个 token。超过 5000 给出提示，超过 7500 给出警告。",
  },
  examples: {
    bad: withBody(
      Array(350)
        .fill("Weigh the flour, sift it twice, and fold it into the eggs a third at a time, without beating.")
        .join("\n"),
    ),
    good: withBody("Follow [the steps](references/steps.md).", { "references/steps.md": "Stir.\n" }),
  },
  *check(context) {
    const tokens = excessTokensOf(context);
    if (tokens === undefined) return;
    yield {
      severity: tokens > SURELY_OVER ? "warn" : "info",
      symptomOf: context.settings.preset === "recommended" ? "long-body" : undefined,
      message: tooManyTokens(tokens, context),
      hint: SPLIT_HINT,
    };
  },
};
