import { bodyLinesOf, SPLIT_HINT, tooManyLines } from "../content/body-size.ts";
import { withBody } from "../content/example.ts";
import type { Rule } from "../rule.ts";
import { bodyLineLimit } from "./body-line-limit.ts";

export const bodyLineSoft: Rule = {
  id: "body-line-soft",
  scope: "content",
  severity: "warn",
  recommended: "off",
  summary: { en: "The body has at most 400 lines", zh: "正文不超过 400 行" },
  explanation: {
    en: "The body is nearing `body-line-limit`. An agent reads a linked file only when it needs it, so detail costs less there. `lint.bodyLinesWarn` sets the threshold.",
    zh: "正文已接近 `body-line-limit` 的上限。智能体只在需要时才读取链接的文件，细节放在那里更省上下文。可用 `lint.bodyLinesWarn` 调整阈值。",
  },
  examples: { bad: withBody(Array(401).fill("Stir.").join("\n")), good: bodyLineLimit.examples.good },
  *check(context) {
    const lines = bodyLinesOf(context);
    const limit = context.settings.bodyLinesWarn;
    if (lines > limit) yield { message: tooManyLines(lines, limit), hint: SPLIT_HINT, symptomOf: "long-body" };
  },
};
