import type { Message } from "../../lib/core/locale.ts";
import { defineCommand } from "../cli/command.ts";

export default defineCommand({
  listed: ["serve", 20],
  summary: { en: "Show findings in an editor, as you type", zh: "在编辑器中边输入边显示问题" },
  usage: "",
  flags: {
    stdio: { description: { en: "No effect: some editors pass it", zh: "无实际作用：部分编辑器会传入它" } },
  },
  toleratesBadConfig: true,
  examples: ["skillz lsp"],
  async run({ terminal, locale }) {
    const { serveEditor } = await import("../../lib/lsp/server.ts");
    const { stdin: input, stdout: output } = process;
    if (input.isTTY) terminal.note(FOR_EDITORS);
    // English is the default, so any other locale was chosen.
    return serveEditor({ input, output, locale, followsEditorLocale: locale === "en" });
  },
});

const FOR_EDITORS: Message = {
  en: "Waiting for an editor on stdin. Add this command to your editor as a language server; Ctrl-C ends it.",
  zh: "正在标准输入上等待编辑器。请把此命令作为语言服务器添加到编辑器中；按 Ctrl-C 退出。",
};
