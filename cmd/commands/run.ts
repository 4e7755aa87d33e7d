import { defineCommand } from "../cli/command.ts";
import { withProgress } from "../cli/progress.ts";
import { assertRuns, REPORT_FLAGS } from "../eval-flags.ts";

export default defineCommand({
  listed: ["verify", 5],
  summary: {
    en: "Give a skill's tasks to an agent, and check the results",
    zh: "让智能体使用技能完成任务，并检查结果",
  },
  usage: "[target…]",
  flags: {
    model: { value: "ID", description: { en: "The model that works and grades", zh: "执行任务并评分的模型" } },
    runs: {
      value: "N",
      count: true,
      description: { en: "Runs for each task (default 1)", zh: "每个任务的运行次数（默认 1）" },
    },
    baseline: {
      description: { en: "Also run without the skill, and compare", zh: "同时在不使用技能的情况下运行，并作比较" },
    },
    "no-sandbox": {
      description: {
        en: "Let the model's commands do all that you can",
        zh: "不使用沙箱：模型的命令将拥有你的全部权限",
      },
    },
    concurrency: {
      value: "N",
      count: true,
      description: { en: "Runs under way at once (default 8)", zh: "同时进行的运行数（默认 8）" },
    },
    ...REPORT_FLAGS,
    cheap: { description: { en: "Only read the tasks, and run none", zh: "只读取任务，不运行" } },
  },
  examples: [
    "skillz run",
    "skillz run ./my-skill --baseline --runs 3 --html report.html",
    "skillz run --model compatible:qwen3:8b",
  ],
  async run(context, args, flags) {
    const { cwd, env, locale, terminal, showPath } = context;
    const { runs = 1, baseline, cheap } = flags;
    assertRuns(runs);
    const { resolveTargets } = await import("../../lib/source/targets.ts");
    const { runSkills } = await import("../../lib/eval/check/run-only.ts");
    const { hasFailed } = await import("../../lib/eval/check/result.ts");
    const targets = resolveTargets(args, cwd);
    const options = {
      env,
      cwd,
      locale,
      showPath,
      runs,
      baseline,
      cheap,
      settings: flags,
      confined: !flags["no-sandbox"],
    };
    if (!options.confined)
      terminal.warn({ en: "The model's commands run without a sandbox.", zh: "模型的命令将在没有沙箱的情况下运行。" });
    const report = await withProgress(context, { label: { en: "Task runs", zh: "任务运行" } }, (watch) =>
      runSkills(targets, { ...options, ...watch }),
    );
    (await import("../run-report.ts")).printRun(context, report);
    const written = (await import("../check-report.ts")).writeReports(context, report, "run", flags);
    return report.invalid ? 2 : written && !report.skills.some(hasFailed);
  },
});
