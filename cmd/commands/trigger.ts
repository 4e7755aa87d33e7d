import { defineCommand } from "../cli/command.ts";
import { JUNIT_AND_HTML_FLAGS, SINCE_FLAG, TRIGGER_FLAGS, terminalObserver, triggerSettings } from "../flags/eval.ts";

export default defineCommand({
  listed: ["verify", 4],
  summary: {
    en: "Measure whether a model loads a skill for the right prompts",
    zh: "测量模型是否在该加载时才加载技能",
  },
  usage: "[target…]",
  flags: {
    ...TRIGGER_FLAGS,
    prompt: {
      value: "TEXT",
      description: { en: "Try only this prompt, listed in a file or not", zh: "只测试这一条提示词，不必事先写入文件" },
    },
    since: SINCE_FLAG,
    offline: { description: { en: "Estimate from shared words, with no model", zh: "不使用模型，根据词语重合来估计" } },
    ...JUNIT_AND_HTML_FLAGS,
    cheap: { description: { en: "No effect here: it makes check skip run", zh: "在此无效：它让 check 跳过 run" } },
  },
  examples: [
    "skillz trigger",
    'skillz trigger ./my-skill --agent claude-code --prompt "fill in this form"',
    "skillz trigger ./my-skill --rivals ~/.claude/skills --host claude-code",
    "skillz trigger --model openai:gpt-6-luna --runs 5",
    "skillz trigger --since main",
    "skillz trigger --offline",
  ],
  async run(context, args, flags) {
    const { offline, since, prompt } = flags;
    const { testTriggers } = await import("../../lib/eval/trigger/trigger.ts");
    return testTriggers(
      args,
      { ...triggerSettings(context, flags), offline, since, prompt },
      terminalObserver(context),
    );
  },
  reporter: async () => (await import("../../lib/report/trigger/reporter.ts")).triggerReporter,
});
