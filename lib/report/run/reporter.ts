import { hasFailedLayer } from "../../eval/layers.ts";
import type { RunReport } from "../../eval/run/run.ts";
import { costAndSkippedJson, layersJson } from "../check/json.ts";
import { layersJunit } from "../check/junit.ts";
import { htmlPage } from "../html/page.ts";
import { line, type Reporter } from "../reporter.ts";
import { skippedLines } from "../skipped.ts";
import { runText } from "./text.ts";

export const runReporter: Reporter<RunReport> = {
  text: (report, view) => [runText(report, view)].filter(Boolean).map(line.result),
  json: (report, view) => ({
    skills: report.skills.map((skill) => ({
      path: view.showPath(skill.path),
      name: skill.name,
      ...layersJson(skill, view),
    })),
    ...costAndSkippedJson(report, view),
  }),
  junit: layersJunit,
  html: (report, view) => htmlPage(report, "run", view),
  notices: ({ skipped }) => skippedLines(skipped),
  exitCode: ({ skills, hasInvalidTasks }) => (hasInvalidTasks ? 2 : skills.some(hasFailedLayer) ? 1 : 0),
};
