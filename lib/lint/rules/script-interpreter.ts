import { directRunsOf, interpreterHint } from "../content/direct-runs.ts";
import { withBody } from "../content/example.ts";
import type { Rule } from "../rule.ts";

const FILES = { "src/main.ts": '#!/usr/bin/env node\nconsole.log("250 g");\n' };

export const scriptInterpreter: Rule = {
  id: "script-interpreter",
  scope: "content",
  severity: "info",
  summary: { en: "A command names its script's interpreter", zh: "命令写明脚本的解释器" },
  explanation: {
    en: "skillz keeps a script's execute bit, but some installers drop it, and Windows has none. A command that names the interpreter works either way.",
    zh: "skillz 会保留脚本的可执行权限，但有些安装工具会丢掉它，Windows 上则根本没有该权限。写明解释器的命令在任何情况下都能运行。",
  },
  examples: {
    bad: withBody("Run `./scripts/main.mjs`.", FILES),
    good: withBody("Run `node scripts/main.mjs`.", FILES),
  },
  *check(context) {
    for (const { path, range, executable } of directRunsOf(context)) {
      if (!executable) continue;
      yield {
        range,
        message: {
          en: `${path} runs only while it keeps its execute bit, which some installers drop.`,
          zh: `${path} 只有保留可执行权限才能运行，而有些安装工具会丢掉该权限。`,
        },
        hint: interpreterHint(context, path),
      };
    }
  },
};
