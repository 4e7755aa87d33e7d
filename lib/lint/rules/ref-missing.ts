import type { Message } from "../../core/locale.ts";
import { nameOf } from "../../core/paths.ts";
import { closest } from "../../core/suggest.ts";
import { withBody } from "../content/example.ts";
import { inventoryOf } from "../content/inventory.ts";
import { leavesFolder } from "../content/links.ts";
import { pathsOf } from "../content/paths.ts";
import { brokenReferencesOf, leadsIntoUnknown } from "../content/references.ts";
import type { RuleContext } from "../context.ts";
import type { Rule } from "../rule.ts";

// Each suggestion is a search through all the files.
const MAX_SUGGESTIONS = 50;

export const refMissing: Rule = {
  id: "ref-missing",
  scope: "content",
  severity: "error",
  summary: { en: "The files that the skill refers to exist", zh: "技能引用的文件必须存在" },
  explanation: {
    en: "An agent that is sent to a missing file stops, or guesses what it held. Links of every form are checked, inside the skill and outside, and so are the skill's own paths in code spans, lists and commands. A path that could be the user's is a warning, and a link marked \"(if any)\" is an info. Under `recommended`, so is a path that is neither linked nor run, if it stands in another page than SKILL.md or under a scripts/ that the skill lacks. Links in code blocks are examples, and are not checked.",
    zh: "智能体被指向不存在的文件时，要么停下，要么凭空猜测其内容。本规则检查技能内外各种形式的链接，以及行内代码、列表和命令中属于技能自身的路径。可能属于用户项目的路径只给出警告，标有“（如有）”的链接只给出提示。在 `recommended` 预设下，既非链接也未被运行的路径，如果出现在 SKILL.md 以外的页面，或位于技能并没有的 scripts/ 之下，同样只给出提示。代码块中的链接视为示例，不作检查。",
  },
  examples: {
    bad: withBody("See [the units](references/unit.md).", { "references/units.md": "Grams.\n" }),
    good: withBody("See [the units](references/units.md).", { "references/units.md": "Grams.\n" }),
  },
  *check(context) {
    let count = 0;
    for (const { file, range, written, target, severity, isGuess } of brokenReferencesOf(context)) {
      if (target.state !== "missing" || leadsIntoUnknown(context, target)) continue;
      const isOutside = leavesFolder(target.path);
      yield {
        file,
        range,
        severity: isGuess && context.settings.preset === "recommended" ? "info" : severity,
        message: isOutside
          ? { en: `${written} does not exist.`, zh: `${written} 不存在。` }
          : { en: `${written} does not exist in the skill.`, zh: `技能中不存在 ${written}。` },
        hint: (count++ < MAX_SUGGESTIONS && suggestion(context, target.path, written)) || {
          en: "Add the file, or correct the path. If it belongs to the user's project, say so.",
          zh: "请添加该文件或更正路径。如果它属于用户的项目，请在文中说明。",
        },
      };
    }
  },
};

function suggestion(context: RuleContext, path: string, written: string): Message | undefined {
  const inventory = inventoryOf(context);
  // The commonest slip above a skill is one `..` too few or too many.
  const above = pathsOf(context).resolveFromAbove(written.replace(/^(?:\.\.?\/)+/, ""))?.path;
  const alike = leavesFolder(path) ? undefined : closest(path, inventory.files);
  const meant = alike ?? (path.endsWith("SKILL.md") ? undefined : inventory.named(nameOf(path))) ?? above;
  return meant ? { en: `Did you mean ${meant}?`, zh: `是否想写 ${meant}？` } : undefined;
}
