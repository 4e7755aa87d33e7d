import { defineCommand } from "../cli/command.ts";
import { JUNIT_AND_HTML_FLAGS, terminalObserver } from "../flags/eval.ts";

export default defineCommand({
  listed: ["verify", 4],
  summary: {
    en: "Measure whether a model loads a skill for the right prompts",
    zh: "测量模型是否在该加载时才加载技能",
  },
  usage: "[target…]",
  flags: {
    model: { value: "ID", description: { en: "The model that decides", zh: "做出判断的模型" } },
    runs: {
      value: "N",
      count: true,
      description: { en: "Runs for each prompt (default 3)", zh: "每条提示词的运行次数（默认 3）" },
    },
    rivals: {
      value: "DIR",
      repeatable: true,
      description: { en: "More skills that compete for the prompts", zh: "参与竞争的其他技能" },
    },
    host: {
      value: "ID",
      description: { en: "Use this host's catalog format and budget", zh: "使用该宿主的目录格式和预算" },
    },
    offline: { description: { en: "Estimate from shared words, with no model", zh: "不使用模型，根据词语重合来估计" } },
    "no-cache": { description: { en: "Neither read nor write the cache", zh: "不读取也不写入缓存" } },
    concurrency: {
      value: "N",
      count: true,
      description: { en: "Requests under way at once (default 8)", zh: "同时进行的请求数（默认 8）" },
    },
    ...JUNIT_AND_HTML_FLAGS,
    cheap: { description: { en: "No effect here: it makes check skip run", zh: "在此无效：它让 check 跳过 run" } },
  },
  examples: [
    "skillz trigger",
    "skillz trigger ./my-skill --rivals ~/.claude/skills --host claude-code",
    "skillz trigger --model openai:gpt-6-luna --runs 5",
    "skillz trigger --offline",
  ],
  async run(context, args, flags) {
    const { cwd, env } = context;
    const { model, concurrency, runs, host, offline } = flags;
    const rivals = flags.rivals.map(context.resolvePath);
    const { testTriggers } = await import("../../lib/eval/trigger/trigger.ts");
    return testTriggers(
      args,
      { cwd, env, modelSettings: { model, concurrency }, runs, rivals, host, offline, useCache: !flags["no-cache"] },
      terminalObserver(context),
    );
  },
  reporter: async () => (await import("../../lib/report/trigger/reporter.ts")).triggerReporter,
});
