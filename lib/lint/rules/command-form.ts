import type { Range } from "../../core/diagnostic.ts";
import type { Message } from "../../core/locale.ts";
import { itemAt } from "../../skill/markdown.ts";
import { isDisowned } from "../commands/commands.ts";
import { groupedBy, withCount } from "../commands/counted.ts";
import { type ScriptCall, scriptCallsOf, scriptTextOf } from "../commands/script-calls.ts";
import { withBody } from "../content/example.ts";
import type { RuleContext } from "../context.ts";
import type { Rule } from "../rule.ts";

interface Fault {
  readonly range: Range;
  readonly message: Message;
  readonly hint: Message;
}

const RETYPE: Message = { en: "Type it again in plain ASCII.", zh: "请用普通的 ASCII 字符重新输入。" };
/** What word processors, chat programs and editors make of a command. Each is looked for outside straight quotes. */
const TYPOGRAPHY: readonly (readonly [RegExp, Message, Message])[] = [
  [
    /(?<= )(?:[–—]-?|-[–—])(?=[a-z])/,
    { en: "This flag starts with a typographic dash.", zh: "这个选项以排版用的破折号开头。" },
    RETYPE,
  ],
  [
    /(?<=[ =])[“‘]/,
    { en: "A shell does not take a curly quote for a quote.", zh: "shell 不会把弯引号当作引号。" },
    RETYPE,
  ],
  [/\u00a0/, { en: "A shell does not part words at a no-break space.", zh: "shell 不会在不换行空格处分词。" }, RETYPE],
  [
    /\\[ \t]+(?=\r?\n)/,
    { en: "A space after the backslash ends the command here.", zh: "反斜杠后的空格使命令在此结束。" },
    { en: "Remove the space.", zh: "请删除该空格。" },
  ],
];

const LANGUAGES: readonly (readonly [ending: RegExp, runner: RegExp, usual: string])[] = [
  [/\.py$/, /^python[\d.]*$/, "python3"],
  [/\.[cm]?js$/, /^node$/, "node"],
  [/\.sh$/, /^(?:ba|z)?sh$/, "bash"],
];
/** Syntax at which dash, the `sh` of Debian and Ubuntu, stops. */
const NEEDS_BASH =
  /^[ \t]*(?:(?:if |while )?\[\[ |\w+=\(|function \w|source |set -\w*o pipefail)|^[^#\n]*(?:<<<|\$\{BASH_SOURCE\[)/m;

const FILES = { "scripts/scale.py": "print(28)\n" };

export const commandForm: Rule = {
  id: "command-form",
  scope: "content",
  severity: "warn",
  summary: { en: "A shell can run each command as it is written", zh: "每条命令都能按原样在 shell 中运行" },
  explanation: {
    en: "An editor may turn `--` into a dash, a quote into a curly one, or a space into a no-break space. A path with backslashes works only on Windows. And a script needs its own interpreter: `sh` does not run Bash's syntax. Only commands that start the skill's scripts are checked.",
    zh: "编辑器可能把 `--` 变成破折号、把引号变成弯引号、把空格变成不换行空格。带反斜杠的路径只在 Windows 上有效。脚本还需要合适的解释器：`sh` 无法运行 Bash 的语法。只检查启动技能脚本的命令。",
  },
  examples: {
    bad: withBody("Run `python3 scripts/scale.py —servings 4`.", FILES),
    good: withBody("Run `python3 scripts/scale.py --servings 4`.", FILES),
  },
  *check(context) {
    const faults = scriptCallsOf(context).flatMap((call) => {
      const fault = typography(call) ?? backslashes(context, call) ?? wrongInterpreter(context, call);
      return fault && !isDisowned(call) ? { ...fault, file: call.document.file } : [];
    });
    for (const group of groupedBy(faults, ({ message }) => message.en))
      yield { ...group[0], message: withCount(group[0].message, group.length) };
  },
};

function typography({ document, words }: ScriptCall): Fault | undefined {
  const [start = 0, end = 0] = [words[0]?.range[0], words.at(-1)?.range[1]];
  const code = document.text
    .slice(start, end)
    .replace(/"[^"]*"|'[^']*'|<[^<>]*>/g, (quoted) => "x".repeat(quoted.length));
  for (const [pattern, message, hint] of TYPOGRAPHY) {
    const found = pattern.exec(code);
    if (found) return { range: [start + found.index, start + found.index + found[0].length], message, hint };
  }
  return undefined;
}

function backslashes({ manifest }: RuleContext, { document, script, path }: ScriptCall): Fault | undefined {
  if (script.text.replace(/^\.\\/, "") !== path.replaceAll("/", "\\") || !script.text.includes("\\")) return undefined;
  const language = itemAt(document.markdown.codeBlocks, script.range[0])?.info ?? "";
  if (/windows|powershell|pwsh|\b(?:cmd|bat|ps1)\b/i.test(`${language} ${manifest.text} ${document.text}`))
    return undefined;
  return {
    range: script.range,
    message: { en: "A path with backslashes works only on Windows.", zh: "带反斜杠的路径只在 Windows 上有效。" },
    hint: { en: `Write ${path}, which works there too.`, zh: `请写成 ${path}，它在 Windows 上同样有效。` },
  };
}

function wrongInterpreter(context: RuleContext, { runner, path, script }: ScriptCall): Fault | undefined {
  const [name = ""] = runner;
  const [, fits, usual] = LANGUAGES.find(([ending]) => ending.test(path)) ?? [];
  if (!fits || runner.length !== 1 || !LANGUAGES.some(([, known]) => known.test(name))) return undefined;
  if (fits.test(name) && (name !== "sh" || !NEEDS_BASH.test(scriptTextOf(context, path)))) return undefined;
  return {
    range: script.range,
    message: fits.test(name)
      ? {
          en: `${path} needs Bash, and sh is another shell on Debian and Ubuntu.`,
          zh: `${path} 需要 Bash，而在 Debian 和 Ubuntu 上 sh 是另一种 shell。`,
        }
      : { en: `${name} cannot run ${path}.`, zh: `${name} 无法运行 ${path}。` },
    hint: { en: `Start it with ${usual}.`, zh: `请用 ${usual} 启动。` },
  };
}
