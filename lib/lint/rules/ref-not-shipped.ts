import { BUNDLE_FILE, LEFT_OUT_REASONS } from "../../skill/shipping.ts";
import { withBody } from "../content/example.ts";
import { brokenReferencesOf } from "../content/references.ts";
import type { Rule } from "../rule.ts";

export const refNotShipped: Rule = {
  id: "ref-not-shipped",
  scope: "content",
  severity: "error",
  summary: { en: "The files that the skill refers to are shipped", zh: "技能引用的文件必须随技能发布" },
  explanation: {
    en: "Sources, tests and private files are left out when a skill is built, packed or installed. A reference to one works in your folder and nowhere else.",
    zh: "构建、打包或安装技能时，源码、测试和私密文件都会被排除。对它们的引用只在你自己的文件夹里有效。",
  },
  examples: {
    bad: withBody("Compare with [the cases](evals/cases.md).", { "evals/cases.md": "Two cups.\n" }),
    good: withBody("Compare with [the cases](references/cases.md).", { "references/cases.md": "Two cups.\n" }),
  },
  *check(context) {
    for (const { file, range, written, presence, severity } of brokenReferencesOf(context)) {
      if (presence.state !== "left-out") continue;
      const { path, reason } = presence.leftOut;
      const { en, zh } = LEFT_OUT_REASONS[reason];
      yield {
        file,
        range,
        // A placeholder had nothing to tell the agent.
        severity: reason === "litter" && severity === "error" ? "warn" : severity,
        message: { en: `${written} is not shipped (${en}).`, zh: `${written} 不会随技能发布（${zh}）。` },
        hint:
          reason === "source"
            ? { en: `Refer to the bundle, ${BUNDLE_FILE}.`, zh: `请改为引用打包产物 ${BUNDLE_FILE}。` }
            : {
                en: `Move what the agent needs, or list ${path} under build.include in .skillkitrc.json.`,
                zh: `请移出智能体需要的内容，或在 .skillkitrc.json 的 build.include 中列出 ${path}。`,
              },
      };
    }
  },
};
