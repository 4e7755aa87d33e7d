import { oneLine } from "../lib/core/escape.ts";
import { type Message, translate } from "../lib/core/locale.ts";
import { planLayer, triggerLayer } from "../lib/eval/check/layers.ts";
import { draftOf, type Report } from "../lib/eval/check/result.ts";
import type { Estimate } from "../lib/eval/trigger/estimate.ts";
import { estimateJson, triggerJson } from "../lib/eval/trigger/json.ts";
import { NO_PROMPTS, type TriggerPlan } from "../lib/eval/trigger/plan.ts";
import { estimateText, totalsText, triggerText } from "../lib/eval/trigger/text.ts";
import type { TriggerReport, TriggerResult } from "../lib/eval/trigger/trigger.ts";
import type { Model } from "../lib/model/model.ts";
import { diagnosticJson } from "../lib/report/findings.ts";
import { findingsText } from "../lib/report/text.ts";
import { openTarget } from "../lib/source/open.ts";
import type { Context } from "./cli/command.ts";

/** What `skillz trigger` found. A plan that was not ready has no entry in `byPlan`. */
export interface Findings {
  readonly plans: readonly TriggerPlan[];
  readonly byPlan: ReadonlyMap<TriggerPlan, TriggerResult | Estimate>;
  /** Absent where no model was asked. */
  readonly asked?: { readonly model: Model; readonly report: TriggerReport };
}

const ESTIMATE_NOTE: Message = {
  en: "This is an estimate from shared words. No model was asked, and a model goes by meaning.",
  zh: "这只是根据词语重合得出的估计，没有询问模型；模型依据的是语义。",
};

export function printJson({ terminal, locale, showPath }: Context, { plans, byPlan, asked }: Findings): void {
  const skills = plans.map((plan) => {
    const found = byPlan.get(plan);
    return {
      path: showPath(plan.target.path),
      name: plan.name,
      trigger: !found ? null : "recall" in found ? triggerJson(found, locale) : estimateJson(found, locale),
      skipped: plan.status === "empty" ? translate(NO_PROMPTS, locale) : undefined,
      diagnostics: plan.problems.map((problem) => diagnosticJson(problem, locale)),
    };
  });
  const spent = asked && {
    model: { provider: asked.model.provider, id: asked.model.id },
    usage: { requests: asked.report.requests, cachedRuns: asked.report.cachedRuns, tokens: asked.report.usage },
  };
  terminal.json({ skills, ...spent });
}

/** In the form that `check` writes its files from. */
export function reportOf({ showPath }: Context, { plans, asked }: Findings): Report {
  const results = new Map(asked?.report.results.map((result) => [result.plan, result]));
  const skills = plans.map((plan) => {
    const [{ target }, trigger] = [plan, results.get(plan)];
    const layers = { trigger: trigger ? triggerLayer(trigger) : planLayer(plan) };
    return { ...draftOf(showPath(target.path), target, openTarget(target), layers), trigger };
  });
  return { skills, cost: asked && { model: asked.model, usage: asked.report.usage } };
}

export function printText(context: Context, { plans, byPlan, asked }: Findings): void {
  const { terminal, quiet } = context;
  for (const plan of plans) {
    const text = skillText(context, plan, byPlan.get(plan));
    if (text) terminal.print(text);
  }
  if (quiet || byPlan.size === 0) return;
  terminal.print(`\n${asked ? totalsText(asked.report, asked.model.id, terminal) : terminal.say(ESTIMATE_NOTE)}`);
}

function skillText(context: Context, plan: TriggerPlan, found: TriggerResult | Estimate | undefined): string {
  const { terminal, quiet, showPath } = context;
  const path = showPath(plan.target.path);
  if (plan.status === "invalid") return findingsText({ path, name: plan.name, diagnostics: plan.problems }, terminal);
  if (found && "recall" in found) return triggerText(path, found, terminal, quiet);
  if (quiet) return "";
  if (found) return estimateText(path, found, terminal);
  const name = oneLine(plan.name);
  const skipped = { en: `- ${name}  skipped: ${NO_PROMPTS.en}`, zh: `- ${name}  已跳过：${NO_PROMPTS.zh}` };
  return terminal.paint.dim(terminal.say(skipped));
}
