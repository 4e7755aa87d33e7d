import { locator } from "../../core/diagnostic.ts";
import type { Message } from "../../core/locale.ts";
import { guidesOf } from "../content/documents.ts";
import { withBody } from "../content/example.ts";
import type { Rule } from "../rule.ts";

/** A heading or a link, which shows that the block has taken in more than code. */
const PROSE = /(?:^|\n)\r?\n#{2,6} \S|\[[^\]\n]{1,200}\]\([^)\s]{1,200}\.md\b/;

export const fenceUnclosed: Rule = {
  id: "fence-unclosed",
  scope: "content",
  severity: "warn",
  summary: { en: "Every code block is closed", zh: "每个代码块都必须闭合" },
  explanation: {
    en: "What follows an unclosed fence reads as code, so instructions look like an example. It is an info where no instruction is taken in. The other rules take the block to end at its first empty line, so it hides no finding.",
    zh: "未闭合的代码围栏之后的内容都会被当作代码，指令看起来就像示例。没有指令被卷入时只给出提示。其他规则会认为该代码块在第一个空行处结束，因此不会漏报。",
  },
  examples: {
    bad: withBody("```sh\necho weigh\n\n## Next\n\nBake."),
    good: withBody("```sh\necho weigh\n```\n\n## Next\n\nBake."),
  },
  *check(context) {
    for (const { file, text, unclosedFences } of guidesOf(context)) {
      if (unclosedFences.length === 0) continue;
      const locate = locator(text);
      for (const { range, swallowed, runsInto, endedEarly } of unclosedFences) {
        const matters = file === context.manifest.file ? swallowed.trim() !== "" : PROSE.test(swallowed);
        yield {
          file,
          range,
          severity: matters ? "warn" : "info",
          message: runsInto === undefined ? NEVER_CLOSED : notClosedBefore(locate(runsInto).line),
          hint: endedEarly === undefined ? CLOSE_IT : lengthenFence(locate(endedEarly).line),
        };
      }
    }
  },
};

const NEVER_CLOSED: Message = {
  en: "This code block is never closed, so the rest of the file reads as code.",
  zh: "此代码块没有闭合，文件的其余部分都会被当作代码。",
};
const CLOSE_IT: Message = {
  en: "Add the closing fence. If this line was meant to close a block, add the opening one.",
  zh: "请补上结束围栏。如果这一行本意是结束代码块，请补上开始围栏。",
};
const notClosedBefore = (line: number): Message => ({
  en: `This code block is not closed before the next one opens on line ${line}, so the text between them reads as code.`,
  zh: `此代码块在第 ${line} 行的下一个代码块开始之前没有闭合，两者之间的文字会被当作代码。`,
});
const lengthenFence = (line: number): Message => ({
  en: `The block on line ${line} holds another, whose fence ends it early. Give the outer block a fence of four backticks.`,
  zh: `第 ${line} 行的代码块内还有一个代码块，内层的围栏使它提前结束。请给外层代码块使用四个反引号。`,
});
