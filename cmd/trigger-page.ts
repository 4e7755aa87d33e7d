import { writeAtomic } from "../lib/core/disk.ts";
import { planLayer, triggerLayer } from "../lib/eval/check/layers.ts";
import { draftOf } from "../lib/eval/check/result.ts";
import { htmlPage } from "../lib/eval/html/page.ts";
import { openTarget } from "../lib/workspace/targets.ts";
import type { Context } from "./command.ts";
import type { Findings } from "./trigger-report.ts";

export function writePage({ locale, resolvePath, showPath }: Context, { plans, asked }: Findings, file: string): void {
  const results = new Map(asked?.report.results.map((result) => [result.plan, result]));
  const skills = plans.map((plan) => {
    const [{ target }, trigger] = [plan, results.get(plan)];
    const layers = { trigger: trigger ? triggerLayer(trigger) : planLayer(plan) };
    return { ...draftOf(showPath(target.path), target, openTarget(target), layers), trigger };
  });
  const cost = asked && { model: asked.model, usage: asked.report.usage };
  writeAtomic(resolvePath(file), htmlPage({ skills, cost }, "trigger", locale));
}
