import { existsSync } from "node:fs";
import { UsageError } from "../../lib/core/errors.ts";
import type { Message } from "../../lib/core/locale.ts";
import type { ServiceOptions } from "../../lib/mcp/service.ts";
import type { Shelf } from "../../lib/shelf/shelf.ts";
import type { Root } from "../../lib/source/root-folders.ts";
import type { Store } from "../../lib/store/store.ts";
import { type Context, defineCommand } from "../cli/command.ts";
import { STORE_FLAG } from "../cli/flags.ts";
import { untilInterrupted } from "../cli/watching.ts";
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
    http: {
      value: "[HOST:]PORT",
      description: {
        en: "Serve over HTTP, on loopback unless HOST is given; the token is SKILLZ_MCP_TOKEN",
        zh: "通过 HTTP 提供服务，未指定 HOST 时只监听本机；令牌取自 SKILLZ_MCP_TOKEN",
      },
    },
    "allow-host": {
      value: "NAME",
      repeatable: true,
      description: {
        en: "With --http, a further name that clients reach it by",
        zh: "配合 --http：客户端访问本服务时使用的其他主机名",
      },
    },
  },
  examples: [
    "skillz mcp",
    "skillz mcp --store team.db --read-only",
    "skillz mcp --root ./skills",
    "skillz mcp --http 7300",
  ],
  async run(context, _, flags) {
    if (flags.store !== undefined && flags.root.length > 0) throw new UsageError("bad_usage", ONE_SOURCE);
    if (flags.http === undefined && flags["allow-host"].length > 0) throw new UsageError("bad_usage", NEEDS_HTTP);
    const { terminal, locale } = context;
    const roots = checkRoots(context, flags.root);
    const readOnly = roots !== undefined || flags["read-only"];
    const options: ServiceOptions = {
      readOnly,
      locale,
      warn: (message) => terminal.warn(message),
    };
    const serve = (shelf: Shelf): Promise<void> =>
      flags.http === undefined
        ? overStdio(context, shelf, options)
        : overHttp(context, shelf, options, flags.http, flags["allow-host"]);
    if (roots) return serve(await shelfOver(context, roots));
    function serveStore(store: Store): Promise<void> {
      if (readOnly && !existsSync(store.path)) terminal.warn(noStoreYet(context.showPath(store.path)));
      return serve(store);
    }
    // The server waits for a lock by itself: see lib/mcp/unlocked.ts.
    await withStore(context, flags.store, serveStore, { busyMs: 0 });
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

async function overStdio({ terminal }: Context, shelf: Shelf, options: ServiceOptions): Promise<void> {
  const { serveOnStdio } = await import("../../lib/mcp/serve.ts");
  const { stdin: input, stdout: output } = process;
  if (input.isTTY) terminal.note(FOR_CLIENTS);
  await serveOnStdio(shelf, { ...options, input, output });
}

async function overHttp(
  { terminal, env }: Context,
  shelf: Shelf,
  options: ServiceOptions,
  address: string,
  allowedHosts: readonly string[],
): Promise<void> {
  const { serveOnHttp } = await import("../../lib/mcp/http.ts");
  const { parseAddress } = await import("../../lib/mcp/http-access.ts");
  await untilInterrupted((signal) =>
    serveOnHttp(shelf, {
      ...options,
      address: parseAddress(address),
      allowedHosts,
      token: env.SKILLZ_MCP_TOKEN?.trim(),
      readToken: env.SKILLZ_MCP_READ_TOKEN?.trim(),
      signal,
      onListening: (url) =>
        terminal.note({ en: `Serving MCP at ${url} until Ctrl-C.`, zh: `正在 ${url} 提供 MCP 服务，按 Ctrl-C 退出。` }),
    }),
  );
}

const noStoreYet = (path: string): Message => ({
  en: `There is no store at ${path}, so no skills are served. Check the path, or fill it with: skillz store save`,
  zh: `${path} 处没有存储库，因此没有可提供的技能。请检查路径，或运行 skillz store save 存入技能`,
});
const NEEDS_HTTP: Message = { en: "--allow-host needs --http.", zh: "--allow-host 需要与 --http 一起使用。" };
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
