import { defineCommand } from "../cli/command.ts";
import { AGENT_FLAG, JUNIT_AND_HTML_FLAGS, SINCE_FLAG, terminalObserver } from "../flags/eval.ts";

export default defineCommand({
  listed: ["verify", 5],
  summary: {
    en: "Give a skill's tasks to an agent, and check the results",
    zh: "让智能体使用技能完成任务，并检查结果",
  },
  usage: "[target…]",
  flags: {
    agent: AGENT_FLAG,
    model: { value: "ID", description: { en: "The model that works and grades", zh: "执行任务并评分的模型" } },
    task: { value: "NAME", repeatable: true, description: { en: "Run only this task", zh: "只运行该任务" } },
    runs: {
      value: "N",
      count: true,
      description: {
        en: "Runs for each task (default 1; 3 with --since)",
        zh: "每个任务的运行次数（默认 1，使用 --since 时为 3）",
      },
    },
    baseline: {
      description: { en: "Also run without the skill, and compare", zh: "同时在不使用技能的情况下运行，并作比较" },
    },
    since: SINCE_FLAG,
    "no-sandbox": {
      description: {
        en: "Run the model's commands with all your permissions",
        zh: "不使用沙箱：模型的命令将拥有你的全部权限",
      },
    },
    concurrency: {
      value: "N",
      count: true,
      description: {
        en: "Runs under way at once (default 8; 4 with --agent)",
        zh: "同时进行的运行数（默认 8，使用 --agent 时为 4）",
      },
    },
    ...JUNIT_AND_HTML_FLAGS,
    cheap: { description: { en: "Only read the tasks, and run none", zh: "只读取任务，不运行" } },
  },
  examples: [
    "skillz run",
    'skillz run --agent codex --task "fills the form"',
    "skillz run ./my-skill --baseline --runs 3 --html report.html",
    "skillz run --since main",
    "skillz run --model compatible:qwen3:8b",
  ],
  async run(context, args, flags) {
    const { cwd, env, locale } = context;
    const { agent, model, concurrency, runs, baseline, since, cheap } = flags;
    const { testTasks } = await import("../../lib/eval/run/run.ts");
    return testTasks(
      args,
      {
        cwd,
        env,
        locale,
        agent,
        tasks: flags.task,
        modelSettings: { model, concurrency },
        runs,
        baseline,
        since,
        sandboxed: !flags["no-sandbox"],
        cheap,
      },
      terminalObserver(context),
    );
  },
  reporter: async () => (await import("../../lib/report/run/reporter.ts")).runReporter,
});
