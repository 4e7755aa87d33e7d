import type { CheckReport } from "../../eval/check/check.ts";
import { hasFailedLayer } from "../../eval/layers.ts";
import type { SkillFindings } from "../findings.ts";
import { githubAnnotations } from "../github.ts";
import { checkExtras } from "../html/files.ts";
import { htmlPage } from "../html/page.ts";
import { failedFiles, fileSuites, findingNotices, findingsForTools } from "../overview.ts";
import { line, type Reporter, type View } from "../reporter.ts";
import { RULE_MANUAL } from "../rule-manual.ts";
import { sarifLog } from "../sarif.ts";
import { skippedLines } from "../skipped.ts";
import { checkFindings } from "./findings.ts";
import { checkJson } from "./json.ts";
import { layersJunit } from "./junit.ts";
import { checkMarkdown } from "./markdown.ts";
import { checkText } from "./text.ts";

const findings = (report: CheckReport, view: View): SkillFindings[] =>
  findingsForTools(checkFindings(report, view), report, view);

export const checkReporter: Reporter<CheckReport> = {
  text: (report, view) => [checkText(report, view)].filter(Boolean).map(line.result),
  json: checkJson,
  markdown: checkMarkdown,
  sarif: (report, view) => sarifLog(findings(report, view), RULE_MANUAL, view.locale),
  github: (report, view) => githubAnnotations(findings(report, view), view.locale),
  junit: (report, view) => layersJunit(report, view, fileSuites(report, view)),
  html: (report, view) => htmlPage(report, "check", view, checkExtras(report, view)),
  notices: (report, view) => [
    ...skippedLines(report.skipped),
    ...(report.cacheProblem ? [line.warning(report.cacheProblem)] : []),
    ...findingNotices(report, view),
  ],
  exitCode: (report) => (report.skills.some(hasFailedLayer) || failedFiles(report).length > 0 ? 1 : 0),
};
