import { UsageError } from "../../lib/core/errors.ts";
import { cacheFolder } from "../../lib/core/platform.ts";
import type { TriggerPlan } from "../../lib/eval/trigger/plan.ts";
import { parseHostIds } from "../../lib/hosts/table.ts";
import { settingsFor } from "../../lib/model/settings.ts";
import { resolveTargets } from "../../lib/source/targets.ts";
import { type Context, defineCommand, type Flags, type FlagValues } from "../cli/command.ts";
import { withProgress } from "../cli/progress.ts";
import { assertRuns, REPORT_FLAGS } from "../eval-flags.ts";
import type { Findings } from "../trigger-report.ts";

const FLAGS = {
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
  ...REPORT_FLAGS,
  cheap: { description: { en: "No effect here: it makes check skip run", zh: "在此无效：它让 check 跳过 run" } },
} as const satisfies Flags;

export default defineCommand({
  listed: ["verify", 4],
  summary: {
    en: "Measure whether a model loads a skill for the right prompts",
    zh: "测量模型是否在该加载时才加载技能",
  },
  usage: "[target…]",
  flags: FLAGS,
  examples: [
    "skillz trigger",
    "skillz trigger ./my-skill --rivals ~/.claude/skills --host claude-code",
    "skillz trigger --model openai:gpt-6-luna --runs 5",
    "skillz trigger --offline",
  ],
  async run(context, args, flags) {
    const plans = await plan(context, args, flags);
    const ready = plans.filter(({ status }) => status === "ready");
    const findings = flags.offline || ready.length === 0 ? await estimate(plans) : await ask(context, plans, flags);
    const { printJson, printText, reportOf } = await import("../trigger-report.ts");
    (context.json ? printJson : printText)(context, findings);
    const { writeReports } = await import("../check-report.ts");
    const written =
      !(flags.junit || flags.html) || writeReports(context, reportOf(context, findings), "trigger", flags);
    if (plans.some(({ status }) => status === "invalid")) return 2;
    return written && !findings.asked?.report.results.some(({ failed, errors }) => failed + errors > 0);
  },
});

async function plan(
  { cwd, resolvePath }: Context,
  args: readonly string[],
  flags: FlagValues<typeof FLAGS>,
): Promise<TriggerPlan[]> {
  const [host] = parseHostIds(flags.host ? [flags.host] : []);
  assertRuns(flags.runs);
  const rivals = flags.rivals.flatMap((folder) => resolveTargets([resolvePath(folder)], cwd));
  const { planTriggers } = await import("../../lib/eval/trigger/plan.ts");
  const plans = planTriggers(resolveTargets(args, cwd), { rivals, host });
  if (plans.some(({ status }) => status !== "empty")) return plans;
  throw new UsageError(
    "no_spec",
    { en: "No trigger prompts found.", zh: "没有找到触发提示词。" },
    {
      hint: {
        en: "Put a SKILL.test.yaml beside SKILL.md, with the lists should_activate and should_not_activate under triggering.",
        zh: "请在 SKILL.md 旁添加 SKILL.test.yaml，并在 triggering 下写出 should_activate 和 should_not_activate 两个列表。",
      },
    },
  );
}

async function estimate(plans: readonly TriggerPlan[]): Promise<Findings> {
  const { estimateTriggers } = await import("../../lib/eval/trigger/estimate.ts");
  return { plans, byPlan: new Map(estimateTriggers(plans).map((found) => [found.plan, found])) };
}

async function ask(
  context: Context,
  plans: readonly TriggerPlan[],
  flags: FlagValues<typeof FLAGS>,
): Promise<Findings> {
  const { connectModel } = await import("../../lib/model/connect.ts");
  const { runTriggers } = await import("../../lib/eval/trigger/trigger.ts");
  const configs = plans.filter(({ status }) => status === "ready").map(({ target }) => target.config);
  const model = offeringOffline(() => connectModel(settingsFor(configs, flags), context.env));
  const cache = flags["no-cache"] ? undefined : cacheFolder(context.env);
  const resumeHint = {
    en: "Finished runs are cached: run it again to resume.",
    zh: "已完成的运行已缓存，再次运行即可继续。",
  };
  const report = await withProgress(
    context,
    { label: { en: "Trigger runs", zh: "触发测试" }, resumeHint: cache ? resumeHint : undefined },
    (watch) => runTriggers(plans, { model, runs: flags.runs, cacheFolder: cache, ...watch }),
  );
  if (report.cacheProblem) context.terminal.warn(report.cacheProblem);
  return { plans, byPlan: new Map(report.results.map((result) => [result.plan, result])), asked: { model, report } };
}

function offeringOffline<T>(connect: () => T): T {
  try {
    return connect();
  } catch (error) {
    if (!(error instanceof UsageError && error.code === "no_key" && error.hint)) throw error;
    const { en, zh } = error.hint;
    const hint = {
      en: `${en} --offline gives an estimate with no model.`,
      zh: `${zh}--offline 无需模型即可给出估计。`,
    };
    throw new UsageError(error.code, error.wording, { hint });
  }
}
