import { LAYER_IDS, type LayerId } from "../../lib/eval/layer-ids.ts";
import { defineCommand } from "../cli/command.ts";
import { FORMAT_FLAG, REPORT_FILE_FLAGS } from "../cli/flags.ts";
import { AGENT_FLAG, terminalObserver } from "../flags/eval.ts";
import { FINDING_FLAGS, findingOptions } from "../flags/findings.ts";

export default defineCommand({
  listed: ["verify", 6],
  summary: {
    en: "Run every check that can run here: the one command for CI",
    zh: "运行所有可以运行的检查，CI 只需这一条命令",
  },
  usage: "[target…]",
  flags: {
    cheap: { description: { en: "Skip the tasks of run", zh: "跳过 run 的任务" } },
    ...FINDING_FLAGS,
    require: {
      value: "LAYER",
      repeatable: true,
      choices: LAYER_IDS,
      description: { en: "Fail where this layer would be skipped", zh: "该层被跳过时也算失败" },
    },
    agent: AGENT_FLAG,
    model: { value: "ID", description: { en: "The model for trigger and run", zh: "trigger 和 run 使用的模型" } },
    format: FORMAT_FLAG,
    ...REPORT_FILE_FLAGS,
  },
  examples: [
    "skillz check",
    "skillz check ./my-skill --cheap --strict",
    "skillz check --since origin/main --require trigger",
    "skillz check --format github --junit junit.xml --html report.html",
  ],
  async run(context, args, flags) {
    const { agent, model, cheap } = flags;
    const settings = {
      ...findingOptions(context, flags),
      locale: context.locale,
      agent,
      model,
      cheap,
      require: flags.require as LayerId[],
    };
    const { checkSkills } = await import("../../lib/eval/check/check.ts");
    return checkSkills(args, settings, terminalObserver(context));
  },
  reporter: async () => (await import("../../lib/report/check/reporter.ts")).checkReporter,
});
