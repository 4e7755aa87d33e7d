import { withBody } from "../content/example.ts";
import { entryLinksOf, leavesFolder } from "../content/links.ts";
import type { Rule } from "../rule.ts";

export const refDepth: Rule = {
  id: "ref-depth",
  scope: "content",
  severity: "error",
  summary: { en: "Links stay inside the skill, one folder deep", zh: "链接不超出技能，且最多深入一层目录" },
  explanation: {
    en: "A skill is packed and installed alone, so a link that leaves its folder is an error. A link more than one folder deep works, but departs from the spec's advice, and is a warning.",
    zh: "技能是单独打包和安装的，因此指向其文件夹之外的链接是错误。超过一层目录的链接可以使用，但不符合规范的建议，因此给出警告。",
  },
  examples: {
    bad: withBody("See [the units](../shared/units.md)."),
    good: withBody("See [the units](references/units.md).", { "references/units.md": "Grams.\n" }),
  },
  *check(context) {
    for (const { absolute, path, written, pathRange } of entryLinksOf(context)) {
      if (absolute) continue;
      const depth = path.split("/").length - 1;
      if (leavesFolder(path)) {
        yield {
          range: pathRange,
          message: { en: `The link to ${written} leaves the skill.`, zh: `链接 ${written} 指向了技能之外。` },
          hint: {
            en: "Copy the file into the skill. For another skill, give its name instead of a link.",
            zh: "请把该文件复制到技能内。若要指向另一个技能，请写出它的名称而不是链接。",
          },
        };
      } else if (depth > 1) {
        yield {
          range: pathRange,
          severity: "warn",
          message: { en: `${written} is ${depth} folders deep.`, zh: `${written} 位于第 ${depth} 层目录。` },
          hint: {
            en: "Keep linked files one folder deep, as in references/api.md.",
            zh: "请把链接的文件放在一层目录内，如 references/api.md。",
          },
        };
      }
    }
  },
};
