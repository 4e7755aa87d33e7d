import { joinMessages } from "../../core/locale.ts";
import { closest, didYouMean } from "../../core/suggest.ts";
import { isDisowned } from "../commands/commands.ts";
import { groupedBy } from "../commands/counted.ts";
import { type ScriptCall, scriptCallsOf, scriptTextOf } from "../commands/script-calls.ts";
import { flagsOfScript } from "../commands/script-flags.ts";
import type { ShellWord } from "../commands/shell.ts";
import { withBody } from "../content/example.ts";
import type { Rule } from "../rule.ts";

const FLAG = /^\[?(--[a-z][\w-]*[a-z\d]|-[a-gi-z])(?:=|\]?$)/i;
// Libraries supply the first two, and the others stand for any flag.
const ANY_SCRIPT_TAKES = /^--(?:help|version|(?:flag|option|arg|param|other-\w+)s?\d?)$/;
const MAX_LISTED = 5;

const FILES = {
  "scripts/scale.py":
    'import argparse\n\nparser = argparse.ArgumentParser()\nparser.add_argument("--servings")\nprint(parser.parse_args())\n',
};

export const commandFlag: Rule = {
  id: "command-flag",
  scope: "content",
  severity: "warn",
  summary: { en: "A command passes only flags that its script has", zh: "命令只传入脚本支持的选项" },
  explanation: {
    en: "A flag that was renamed or never written makes the script stop, or is passed over in silence. Flags are held against argparse, click, Typer, a shell's `case`, and JavaScript that spells its flags out. A script that computes its flags, takes them from another file or hands them on is left alone.",
    zh: "选项被改名或从未实现时，脚本会报错退出，或悄悄忽略它。本规则对照 argparse、click、Typer、shell 的 `case` 以及明确写出选项的 JavaScript 来检查选项。动态生成选项、从其他文件获取选项或转交选项的脚本不作检查。",
  },
  examples: {
    bad: withBody("Run `python3 scripts/scale.py --portions 4`.", FILES),
    good: withBody("Run `python3 scripts/scale.py --servings 4`.", FILES),
  },
  *check(context) {
    const uses = scriptCallsOf(context).flatMap(flagsPassedBy);
    for (const group of groupedBy(uses, ({ call }) => call.path)) {
      const { path } = group[0].call;
      const flags = flagsOfScript(path, scriptTextOf(context, path));
      const lacking = group.filter(
        ({ call, flag }) =>
          (flag.length === 2 ? flags?.acceptsLetter?.(flag) : flags?.accepts(flag)) === false && !isDisowned(call),
      );
      const [first] = lacking;
      if (!flags || !first) continue;
      const names = [...new Set(lacking.map(({ flag }) => flag))];
      const listed = joinMessages(names.length > MAX_LISTED ? [...names.slice(0, MAX_LISTED), "…"] : names);
      const meant = closest(first.flag, flags.declared);
      yield {
        file: first.call.document.file,
        range: first.word.range,
        message: {
          en: `${path} has no ${names.length === 1 ? "flag" : "flags"} ${listed.en}.`,
          zh: `${path} 没有 ${listed.zh} 选项。`,
        },
        hint: meant
          ? didYouMean(meant)
          : { en: "Correct the command, or add the flag to the script.", zh: "请更正命令，或在脚本中添加该选项。" },
      };
    }
  },
};

function flagsPassedBy(call: ScriptCall): { call: ScriptCall; word: ShellWord; flag: string }[] {
  const end = call.args.findIndex(({ text }) => text === "--");
  return call.args.slice(0, end === -1 ? undefined : end).flatMap((word) => {
    const flag = FLAG.exec(word.text)?.[1];
    // In quotes, it is the value of another flag.
    const isQuoted = /["']/.test(call.document.text.charAt(word.range[0]));
    return flag && !isQuoted && !ANY_SCRIPT_TAKES.test(flag) ? { call, word, flag } : [];
  });
}
