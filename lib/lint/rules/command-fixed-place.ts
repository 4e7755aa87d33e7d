import type { Message } from "../../core/locale.ts";
import { type CommandPath, commandPathsOf, holdsInProject, PATH_CUES } from "../commands/command-paths.ts";
import { isDisowned } from "../commands/commands.ts";
import { groupedBy, withCount } from "../commands/counted.ts";
import { withBody } from "../content/example.ts";
import type { Rule } from "../rule.ts";

const FILES = { "scripts/scale.py": "print(28)\n" };

export const commandFixedPlace: Rule = {
  id: "command-fixed-place",
  scope: "content",
  severity: "warn",
  summary: { en: "A command works wherever the skill is installed", zh: "无论技能装在哪里，命令都能运行" },
  explanation: {
    en: "`skills/demo/scripts/x.py` is found only from the root of the author's repository, and `~/.claude/skills/demo/scripts/x.py` only after one kind of install. A skill in a project's own folder, such as `.claude/skills`, is used in place and may name its files from the project's root. A skill that offers several install places gets an info.",
    zh: "`skills/demo/scripts/x.py` 只有在作者仓库的根目录下才找得到，`~/.claude/skills/demo/scripts/x.py` 只适用于一种安装方式。位于项目自身目录（如 `.claude/skills`）中的技能是就地使用的，可以从项目根目录写起。列出了多个安装位置的技能只会得到提示。",
  },
  examples: {
    bad: withBody("Run `python3 ~/.claude/skills/demo/scripts/scale.py`.", FILES),
    good: withBody("Run `python3 scripts/scale.py`.", FILES),
  },
  cues: PATH_CUES,
  *check(context) {
    const placed = commandPathsOf(context).filter(
      ({ from, target }) => (from === "above" || from === "installed") && /^(?:shipped|travels)$/.test(target.state),
    );
    // The same file in two places is a choice that the agent is given.
    const offersChoice = groupedBy(placed, ({ target }) => target.path).some(
      (same) => same.some(({ from }) => from === "installed") && same.some(({ prefix }) => prefix !== same[0].prefix),
    );
    const wrong = placed.filter(
      (path) => isNeeded(path) && !holdsInProject(context, path) && !isDisowned(path.command),
    );
    for (const group of groupedBy(wrong, ({ from }) => from)) {
      const [first] = group;
      // A script may try one place after another, so a variable alone proves nothing.
      if (group.every(({ role, command }) => role === "assigned" && command.place === "script")) continue;
      const { path } = first.target;
      yield {
        file: first.command.document.file,
        range: first.word.range,
        severity: offersChoice ? "info" : "warn",
        message: withCount(problemOf(first), group.length),
        hint:
          first.command.place === "script"
            ? {
                en: 'Start from the script\'s own folder: "$(dirname "$0")".',
                zh: '请从脚本自身的目录写起："$(dirname "$0")"。',
              }
            : path === "."
              ? {
                  en: 'Say "this skill\'s folder", which the agent knows.',
                  zh: "请写“本技能的目录”，智能体知道它在哪里。",
                }
              : { en: `Write it from the skill's folder: ${path}`, zh: `请从技能文件夹写起：${path}` },
      };
    }
  },
};

/** After a `cd`, a relative path may well be right. */
const isNeeded = ({ role, command, prefix, target }: CommandPath): boolean =>
  role !== "named" && (role !== "passed" || /\.\w+$/.test(target.path)) && (!command.afterCd || /^[~/]/.test(prefix));

function problemOf({ from, prefix }: CommandPath): Message {
  return from === "installed"
    ? {
        en: `This command works only where the skill is installed under ${prefix}.`,
        zh: `只有技能安装在 ${prefix} 下时，这条命令才能运行。`,
      }
    : {
        en: `This command works only from a folder that holds ${prefix}, and the agent works in the user's project.`,
        zh: `这条命令只能在含有 ${prefix} 的目录下运行，而智能体是在用户的项目中工作的。`,
      };
}
