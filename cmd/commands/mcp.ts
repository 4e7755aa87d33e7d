import { UsageError } from "../../lib/core/errors.ts";
import type { Message } from "../../lib/core/locale.ts";
import type { Shelf } from "../../lib/shelf/shelf.ts";
import type { Root } from "../../lib/source/root-folders.ts";
import { type Context, defineCommand } from "../cli/command.ts";
import { STORE_FLAG } from "../cli/flags.ts";
import { checkRoots } from "../flags/installed.ts";
import { withStore } from "../flags/store.ts";

export default defineCommand({
  listed: ["serve", 12],
  summary: { en: "Serve skills to an agent over MCP", zh: "通过 MCP 向智能体提供技能" },
  usage: "",
  flags: {
    store: STORE_FLAG,
    root: {
      value: "DIR",
      repeatable: true,
      description: {
        en: "Serve this folder, read-only, instead of the store; the last root wins",
        zh: "以只读方式提供该文件夹，而不是存储库；靠后的优先",
      },
    },
    "read-only": { description: { en: "Offer no tool that writes", zh: "不提供任何写入类工具" } },
  },
  examples: ["skillz mcp", "skillz mcp --store team.db --read-only", "skillz mcp --root ./skills"],
  async run(context, _, flags) {
    if (flags.store !== undefined && flags.root.length > 0) throw new UsageError("bad_usage", ONE_SOURCE);
    const roots = checkRoots(context, flags.root);
    if (roots) await serveOnStdio(context, await shelfOver(context, roots), true);
    else await withStore(context, flags.store, (store) => serveOnStdio(context, store, flags["read-only"]));
  },
});

async function shelfOver({ terminal, view }: Context, roots: readonly Root[]): Promise<Shelf> {
  const { rootsShelf } = await import("../../lib/shelf/roots.ts");
  const { rootProblemLines } = await import("../../lib/report/unavailable.ts");
  const shelf = rootsShelf({ roots, report: (problems) => terminal.show(rootProblemLines(problems, view)) });
  shelf.refresh();
  if (shelf.list().length === 0) terminal.warn(NO_SKILLS);
  return shelf;
}

async function serveOnStdio({ terminal, locale }: Context, shelf: Shelf, readOnly: boolean): Promise<void> {
  const { serveShelf } = await import("../../lib/mcp/serve.ts");
  const { stdin: input, stdout: output } = process;
  if (input.isTTY) terminal.note(FOR_CLIENTS);
  await serveShelf(shelf, { readOnly, locale, input, output, warn: (message) => terminal.warn(message) });
}

const ONE_SOURCE: Message = {
  en: "One server takes --store or --root, not both.",
  zh: "同一个服务只能使用 --store 或 --root 之一。",
};
const NO_SKILLS: Message = {
  en: "No skill found yet. A root holds skills in folders of their own: <root>/<name>/SKILL.md.",
  zh: "暂未找到技能。根目录下的每个技能应有自己的文件夹：<root>/<name>/SKILL.md。",
};
const FOR_CLIENTS: Message = {
  en: "Waiting for an MCP client on stdin. Add this command to your agent, which will start it; Ctrl-C ends it.",
  zh: "正在标准输入上等待 MCP 客户端。请把此命令添加到智能体中，由它来启动；按 Ctrl-C 退出。",
};
