import { defineCommand } from "../cli/command.ts";
import { OUTPUT_FLAGS } from "../output-flags.ts";

const DEV_FLAGS = {
  ...OUTPUT_FLAGS,
  host: {
    value: "ID",
    repeatable: true,
    description: { en: "Install it for this host on each change", zh: "每次变动后都为该宿主安装" },
  },
  global: { short: "g", description: { en: "Install it in the home folder", zh: "安装到主目录" } },
  "no-sourcemap": { description: { en: "Put no source map in the script", zh: "不在脚本中内联 source map" } },
  run: {
    value: "args",
    optionalValue: true,
    description: {
      en: "Run the script with these arguments whenever it changes",
      zh: "脚本每次变动后都用这些参数运行它",
    },
  },
} as const;

export default defineCommand({
  listed: ["author", 3],
  summary: { en: "Rebuild on each change", zh: "文件变动时重新构建" },
  usage: "[name]",
  flags: DEV_FLAGS,
  examples: [
    'skillz dev daily-report --run "hello --message hi"',
    "skillz dev daily-report --host claude-code",
    "skillz dev --out ~/.agents/skills",
  ],
  run: async (context, words, flags) => (await import("../dev-session.ts")).develop(context, words, flags),
});
