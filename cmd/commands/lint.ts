import { defineCommand } from "../cli/command.ts";
import { FORMAT_FLAG, REPORT_FILE_FLAGS } from "../cli/flags.ts";
import { CACHE_FLAGS, cacheOptions } from "../flags/cache.ts";
import { excludeEachOther, FINDING_FLAGS, findingOptions } from "../flags/findings.ts";

export default defineCommand({
  listed: ["verify", 1],
  summary: { en: "Find what would break a skill in an agent", zh: "找出会让技能在智能体中失效的问题" },
  usage: "[target…]",
  flags: {
    ...FINDING_FLAGS,
    fix: { description: { en: "Repair what has one meaning", zh: "修复含义明确的问题" } },
    diff: {
      description: {
        en: "Print the repairs as a patch; write them only with --fix",
        zh: "以补丁形式输出修复；加上 --fix 才会写入",
      },
    },
    ...CACHE_FLAGS,
    format: FORMAT_FLAG,
    junit: REPORT_FILE_FLAGS.junit,
    // skill-test takes these on every command, so its users' scripts pass them here too.
    cheap: { description: { en: "No effect here: it makes check skip run", zh: "在此无效：它让 check 跳过 run" } },
    model: { value: "ID", description: { en: "No effect here: lint asks no model", zh: "在此无效：lint 不使用模型" } },
  },
  examples: [
    "skillz lint",
    "skillz lint ./my-skill --fix",
    "skillz lint --since origin/main",
    "skillz lint my-skill.zip --host claude-ai",
    "skillz lint .agents/skills --strict --format github --junit lint.xml",
  ],
  async run(context, args, flags) {
    const { fix, diff, accept, format = "text" } = flags;
    if (diff && format !== "text" && format !== "json") throw excludeEachOther("--diff", `--format ${format}`);
    if (diff && accept) throw excludeEachOther("--diff", "--accept");
    const { runLint } = await import("../../lib/lint/run.ts");
    const repairs = fix ? "write" : diff ? "preview" : undefined;
    return runLint(args, {
      ...findingOptions(context, flags),
      fix: repairs,
      diff,
      cache: cacheOptions(context, flags),
      showPath: context.view.showPath,
    });
  },
  reporter: async () => (await import("../../lib/report/lint.ts")).lintReporter,
});
