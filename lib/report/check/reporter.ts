import type { CheckReport } from "../../eval/check/check.ts";
import { hasFailedLayer } from "../../eval/layers.ts";
import type { SkillFindings } from "../findings.ts";
import { githubAnnotations } from "../github.ts";
import { htmlPage } from "../html/page.ts";
import { line, type Reporter, type View } from "../reporter.ts";
import { RULE_MANUAL } from "../rule-manual.ts";
import { sarifLog } from "../sarif.ts";
import { skippedLines } from "../skipped.ts";
import { checkJson } from "./json.ts";
import { layersJunit } from "./junit.ts";
import { checkMarkdown } from "./markdown.ts";
import { checkText, shownFindings } from "./text.ts";

const findings = ({ skills, strict }: CheckReport, view: View): SkillFindings[] =>
  skills.map((skill) => shownFindings(skill, strict, view));

export const checkReporter: Reporter<CheckReport> = {
  text: (report, view) => [checkText(report, view)].filter(Boolean).map(line.result),
  json: checkJson,
  markdown: checkMarkdown,
  sarif: (report, view) => sarifLog(findings(report, view), RULE_MANUAL, view.locale),
  github: (report, view) => githubAnnotations(findings(report, view), view.locale),
  junit: layersJunit,
  html: (report, view) => htmlPage(report, "check", view),
  notices: ({ skipped, cacheProblem }) => [
    ...skippedLines(skipped),
    ...(cacheProblem ? [line.warning(cacheProblem)] : []),
  ],
  exitCode: ({ skills }) => (skills.some(hasFailedLayer) ? 1 : 0),
};
