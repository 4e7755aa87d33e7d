// What `check`, `trigger`, `run` and `optimize` share.
import type { EvalObserver } from "../../lib/eval/progress.ts";
import type { Context, Flag, Flags, FlagValues } from "../cli/command.ts";
import { REPORT_FILE_FLAGS } from "../cli/flags.ts";
import { withProgress } from "../cli/progress.ts";

export const JUNIT_AND_HTML_FLAGS = {
  junit: REPORT_FILE_FLAGS.junit,
  html: REPORT_FILE_FLAGS.html,
} as const satisfies Flags;

export const SINCE_FLAG = {
  value: "REF",
  description: { en: "Also run that Git revision, and say what changed", zh: "同时运行该 Git 版本，并报告变化" },
} as const satisfies Flag;

export const AGENT_FLAG = {
  value: "ID",
  description: {
    en: "Run this installed agent, with your login: claude-code, codex, gemini, copilot, opencode or pi",
    zh: "用你的账号运行这个已安装的智能体：claude-code、codex、gemini、copilot、opencode 或 pi",
  },
} as const satisfies Flag;

/** How prompts are put to a model. */
export const TRIGGER_FLAGS = {
  agent: AGENT_FLAG,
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
    description: {
      en: "Predict with this host's catalog format and budget, without starting it",
      zh: "按该宿主的目录格式和预算来预测，不启动宿主",
    },
  },
  "no-cache": { description: { en: "Neither read nor write the cache", zh: "不读取也不写入缓存" } },
  concurrency: {
    value: "N",
    count: true,
    description: {
      en: "Requests under way at once (default 8; 4 with --agent)",
      zh: "同时进行的请求数（默认 8，使用 --agent 时为 4）",
    },
  },
} as const satisfies Flags;

export function triggerSettings({ cwd, env, resolvePath }: Context, flags: FlagValues<typeof TRIGGER_FLAGS>) {
  const { agent, model, concurrency, runs, host } = flags;
  const rivals = flags.rivals.map(resolvePath);
  return { cwd, env, agent, modelSettings: { model, concurrency }, runs, rivals, host, useCache: !flags["no-cache"] };
}

export function terminalObserver(context: Context): EvalObserver {
  return { step: (step, job) => withProgress(context, step, job), warn: context.terminal.warn };
}
