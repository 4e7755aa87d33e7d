import type { LayersReport } from "../../eval/layers.ts";
import { triggerLayer } from "../../eval/trigger/layer.ts";
import type { TriggerReport } from "../../eval/trigger/trigger.ts";
import { layersJunit } from "../check/junit.ts";
import { htmlPage } from "../html/page.ts";
import { line, type Reporter } from "../reporter.ts";
import { skippedLines } from "../skipped.ts";
import { triggerJson } from "./json.ts";
import { triggerText } from "./text.ts";

/** The report files are those of `check`, with the one layer. */
function asLayers({ skills, skipped, cost }: TriggerReport): LayersReport {
  const layered = skills.map((skill) => ({ ...skill, layers: { trigger: triggerLayer(skill.plan, skill.result) } }));
  return { skills: layered, skipped, cost };
}

export const triggerReporter: Reporter<TriggerReport> = {
  text: (report, view) => triggerText(report, view).map(line.result),
  json: triggerJson,
  junit: (report, view) => layersJunit(asLayers(report), view),
  html: (report, view) => htmlPage(asLayers(report), "trigger", view),
  notices: ({ skipped, cacheProblem }) => [
    ...skippedLines(skipped),
    ...(cacheProblem ? [line.warning(cacheProblem)] : []),
  ],
  exitCode({ skills }) {
    if (skills.some(({ plan }) => plan.status === "invalid")) return 2;
    return skills.some(({ result }) => result && result.outcome !== "pass") ? 1 : 0;
  },
};
