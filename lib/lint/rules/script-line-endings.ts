import type { Message } from "../../core/locale.ts";
import { isShellScript } from "../commands/commands.ts";
import { groupedBy } from "../commands/counted.ts";
import { scriptCallsOf, scriptTextOf } from "../commands/script-calls.ts";
import { directRunsOf } from "../content/direct-runs.ts";
import { documentsOf } from "../content/documents.ts";
import { withBody } from "../content/example.ts";
import type { RuleContext } from "../context.ts";
import type { Finding, Rule } from "../rule.ts";

const hasCrlfMessage = (file: string): Message => ({
  en: `${file} has CRLF line ends, which break it on Linux and macOS.`,
  zh: `${file} 使用 CRLF 行尾，在 Linux 和 macOS 上无法正常运行。`,
});
const SAVE_WITH_LF: Message = {
  en: "Save it with LF, and keep it so with eol=lf in .gitattributes.",
  zh: "请以 LF 保存，并在 .gitattributes 中用 eol=lf 固定下来。",
};

const runs = (script: string) => withBody("Run `sh scripts/weigh.sh`.", { "scripts/weigh.sh": script });

export const scriptLineEndings: Rule = {
  id: "script-line-endings",
  scope: "content",
  severity: "error",
  summary: { en: "A script has no CRLF or BOM that breaks it", zh: "脚本中没有会破坏它的 CRLF 或 BOM" },
  explanation: {
    en: "A shell takes the carriage return of a CRLF line for part of the command. In a script of any language that is run directly, a carriage return or a byte order mark spoils the `#!` line, and uv ignores a PEP 723 block right after a mark. It is an error where a command runs the script, and otherwise a warning. `--fix` saves the file with LF and no mark. Git for Windows writes CRLF unless .gitattributes has `*.sh text eol=lf`.",
    zh: "shell 会把 CRLF 行尾的回车符当作命令的一部分。对于直接运行的脚本，无论何种语言，回车符或字节顺序标记都会破坏 `#!` 行；紧跟在标记之后的 PEP 723 块也会被 uv 忽略。有命令运行该脚本时属于错误，否则给出警告。`--fix` 会以 LF、无标记的形式保存文件。除非 .gitattributes 中写有 `*.sh text eol=lf`，Git for Windows 会写出 CRLF。",
  },
  examples: { bad: runs("set -eu\r\necho 250g\r\n"), good: runs("set -eu\necho 250g\n") },
  *check(context) {
    for (const document of documentsOf(context)) {
      const { file, text } = document;
      const [hasShebang, isShell] = [text.startsWith("#!"), isShellScript(document)];
      const hasBlock = file.endsWith(".py") && text.startsWith("# /// script");
      if (document.isMarkdown || (!hasShebang && !isShell && !hasBlock)) continue;
      const firstEnd = text.indexOf("\n");
      const hasCrlf = (!hasBlock && text[firstEnd - 1] === "\r") || (isShell && hasCrlfInCode(text));
      // The mark is three bytes that the text lacks.
      const hasBom = (hasShebang || hasBlock) && context.skill.files.get(file)?.size === Buffer.byteLength(text) + 3;
      if (!hasCrlf && !hasBom) continue;
      const calls = scriptCallsOf(context).filter(({ path }) => path === file);
      const isDirect =
        calls.some(({ runner }) => runner.length === 0) || directRunsOf(context).some(({ path }) => path === file);
      if (!isShell && !isDirect && !hasBlock) continue;
      const at = hasCrlf ? text.indexOf("\r\n") : 0;
      yield {
        file,
        range: [text.lastIndexOf("\n", at) + 1, hasCrlf ? at : 2],
        // Given a script with a mark, a shell complains of the first line and goes on.
        severity: isDirect || (hasCrlf && calls.length > 0) ? "error" : "warn",
        message: hasCrlf
          ? hasCrlfMessage(file)
          : {
              en: `${file} has a byte order mark, which spoils its first line.`,
              zh: `${file} 开头有字节顺序标记，第一行因此失效。`,
            },
        hint: hasCrlf ? SAVE_WITH_LF : { en: "Save it as UTF-8 without the mark.", zh: "请保存为不带该标记的 UTF-8。" },
        fix: {
          edits: hasCrlf ? [{ range: [0, text.length], text: text.replaceAll("\r\n", "\n") }] : [],
          recodeFrom: "utf-8",
        },
      };
    }
    yield* inSharedScripts(context);
  },
};

/** A script of the plugin or project is not this skill's to fix, so the finding is at the command. */
function* inSharedScripts(context: RuleContext): Generator<Finding> {
  const calls = scriptCallsOf(context).filter(({ path }) => path.startsWith("../") && path.endsWith(".sh"));
  for (const [{ path, document, script }] of groupedBy(calls, (call) => call.path)) {
    if (!hasCrlfInCode(scriptTextOf(context, path))) continue;
    yield { file: document.file, range: script.range, message: hasCrlfMessage(script.text), hint: SAVE_WITH_LF };
  }
}

/** A few carriage returns may be data, but not after a keyword or a backslash. */
const hasCrlfInCode = (text: string): boolean =>
  text.includes("\r\n") &&
  (/(?:\b(?:then|do|fi|done|esac)|\\|^set -.*)\r\n/m.test(text) ||
    2 * text.split("\r\n").length > text.split("\n").length + 1);
