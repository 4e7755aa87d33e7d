import { directRunsOf, interpreterHint } from "../content/direct-runs.ts";
import { withBody } from "../content/example.ts";
import type { Rule } from "../rule.ts";

const FILES = { "scripts/weigh.sh": "#!/bin/sh\necho 250g\n" };

export const scriptNotExecutable: Rule = {
  id: "script-not-executable",
  scope: "content",
  severity: "warn",
  summary: { en: "A script that is run directly is executable", zh: "直接运行的脚本必须可执行" },
  explanation: {
    en: 'Without its execute bit, the command fails with "Permission denied". `chmod +x` mends that. Naming the interpreter is better, since some installers drop the bit.',
    zh: "缺少可执行权限时，命令会以“Permission denied”失败。`chmod +x` 可以解决；写明解释器则更好，因为有些安装工具会丢掉该权限。",
  },
  examples: { bad: withBody("Run `./scripts/weigh.sh`.", FILES), good: withBody("Run `sh scripts/weigh.sh`.", FILES) },
  *check(context) {
    for (const { path, range, executable } of directRunsOf(context)) {
      if (executable) continue;
      yield {
        range,
        message: {
          en: `${path} is run directly, but is not executable.`,
          zh: `${path} 被直接运行，但没有可执行权限。`,
        },
        hint: interpreterHint(context, path),
      };
    }
  },
};
