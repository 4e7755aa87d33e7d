import { defineCommand } from "../cli/command.ts";
import { ownExecutable, untilInterrupted } from "../cli/watching.ts";
import { OUTPUT_FLAGS, outputOptions } from "../flags/output.ts";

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
  async run(context, words, flags) {
    const { develop } = await import("../../lib/dev/develop.ts");
    const { devNoticeLines, devReporter } = await import("../../lib/report/dev.ts");
    return untilInterrupted((signal) =>
      develop(words, {
        ...outputOptions(context, flags),
        hosts: flags.host,
        global: flags.global,
        sourceMap: !flags["no-sourcemap"],
        run: flags.run,
        skillz: ownExecutable(context),
        signal,
        onUpdate: (update) => context.show(devReporter, update),
        onNotice: (notice) => context.terminal.show(devNoticeLines(notice)),
      }),
    );
  },
});
