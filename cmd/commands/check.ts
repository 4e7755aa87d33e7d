import { defineCommand } from "../cli/command.ts";
import { withProgress } from "../cli/progress.ts";
import { REPORT_FLAGS } from "../eval-flags.ts";
import { FORMAT_FLAG, formatOf } from "../lint-report.ts";

export default defineCommand({
  listed: ["verify", 6],
  summary: {
    en: "Run every check that can run here: the one command for CI",
    zh: "运行所有可以运行的检查，CI 只需这一条命令",
  },
  usage: "[target…]",
  flags: {
    cheap: { description: { en: "Skip the tasks of run", zh: "跳过 run 的任务" } },
    strict: { description: { en: "Fail on warnings too", zh: "有警告时也算失败" } },
    model: { value: "ID", description: { en: "The model for trigger and run", zh: "trigger 和 run 使用的模型" } },
    format: FORMAT_FLAG,
    ...REPORT_FLAGS,
    reports: {
      value: "DIR",
      description: { en: "Also write the report there, in every format", zh: "同时将所有格式的报告写入该文件夹" },
    },
  },
  examples: [
    "skillz check",
    "skillz check ./my-skill --cheap --strict",
    "skillz check --format github --junit junit.xml --html report.html",
  ],
  async run(context, args, flags) {
    const { cwd, env, locale, terminal, showPath } = context;
    const format = formatOf(context, flags.format);
    const { resolveTargets } = await import("../../lib/source/targets.ts");
    const { checkSkills } = await import("../../lib/eval/check/check.ts");
    const { hasFailed } = await import("../../lib/eval/check/result.ts");
    const { printCheck, writeReports } = await import("../check-report.ts");
    const report = await checkSkills(resolveTargets(args, cwd), {
      ...{ ...flags, env, cwd, locale, showPath, warn: terminal.warn },
      watch: (label, job) => withProgress(context, { label }, job),
    });
    printCheck(context, report, format, flags.strict);
    return writeReports(context, report, "check", flags) && !report.skills.some(hasFailed);
  },
});
