import { oneLine, shorten } from "../../core/escape.ts";
import { itemAt } from "../../skill/markdown.ts";
import { withCount } from "../commands/counted.ts";
import { entryOf } from "../content/documents.ts";
import { withBody } from "../content/example.ts";
import type { Finding, Rule } from "../rule.ts";

const COMMAND = /(?<!\S)!`([^`]+)`|```!\s([\s\S]*?)(?:```|$)/g;
const MAX_SHOWN = 80;

export const claudeCommand: Rule = {
  id: "claude-command",
  scope: "content",
  severity: "warn",
  onlyFor: "claude-code",
  summary: { en: "No example is run as a command in Claude Code", zh: "避免示例在 Claude Code 中被当作命令执行" },
  explanation: {
    en: "As it loads a skill, Claude Code runs what stands between backticks after a space and a `!`, and each block whose fence ends in `!`. It does so inside examples too, and a command that fails stops the skill from loading. A use that looks intended is an info. skillz runs none of them.",
    zh: "加载技能时，Claude Code 会执行空白加 `!` 之后反引号内的内容，以及围栏以 `!` 结尾的代码块。示例中的也会被执行，而且命令一旦失败，技能就无法加载。看起来是有意为之的用法只给出提示。skillz 不会执行其中任何命令。",
  },
  examples: {
    bad: withBody("Type `done !` and then `exit`."),
    good: withBody('Type "done !" and then `exit`.'),
    hosts: ["claude-code"],
  },
  *check(context) {
    const { body, bodyStart } = context.manifest;
    if (!body.includes("!`") && !body.includes("`!")) return;
    const { codeBlocks, codeSpanAt } = entryOf(context).markdown;
    // Such a block is there to hold the command's output.
    const isAllOfBlock = (start: number, found: string): boolean => {
      const block = itemAt(codeBlocks, start);
      const isData = /^(?:json|ya?ml|diff)$/.test(block?.info ?? "");
      return block !== undefined && isData && context.manifest.text.slice(...block.content).trim() === found;
    };
    const accidents: Finding[] = [];
    for (const { 0: found, 1: inline, 2: fenced = "", index } of body.matchAll(COMMAND)) {
      const [start, end] = [bodyStart + index, bodyStart + index + found.length];
      const command = oneLine(inline ?? fenced);
      if (command === "") continue;
      const shown = shorten(command, MAX_SHOWN);
      const intended = inline
        ? codeSpanAt(start + 1)?.range[0] === start + 1 || isAllOfBlock(start, found)
        : itemAt(codeBlocks, start)?.range[0] === start;
      const finding: Finding = {
        range: [start, end],
        severity: intended ? "info" : "warn",
        message: {
          en: `Claude Code runs this as a command when it loads the skill: ${shown}`,
          zh: `Claude Code 加载技能时会把这段文字当作命令执行：${shown}`,
        },
        hint: intended
          ? { en: "Other hosts show it as text.", zh: "其他宿主只会把它当作文字显示。" }
          : {
              en: "Keep the ! away from the backtick, or move the example to a file under references/.",
              zh: "请不要让 ! 紧挨反引号，或把示例移到 references/ 下的文件中。",
            },
      };
      if (intended || context.settings.preset === "authoring") yield finding;
      else accidents.push(finding);
    }
    // The message ends in a command, so the count goes with the hint.
    const [first] = accidents;
    if (first?.hint) yield { ...first, hint: withCount(first.hint, accidents.length) };
  },
};
