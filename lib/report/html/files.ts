import type { CheckReport } from "../../eval/check/check.ts";
import { checkVerdict } from "../check/findings.ts";
import { closingLine, failedFiles, staleWording } from "../overview.ts";
import type { View } from "../reporter.ts";
import { findingRow } from "./finding.ts";
import { html, section } from "./markup.ts";
import type { PageExtras } from "./page.ts";

/** The findings of files that belong to no skill, and what is known of the findings that do not count. */
export function checkExtras(report: CheckReport, view: View): PageExtras {
  const panels = report.files
    .filter(({ diagnostics }) => diagnostics.length > 0)
    .map(
      ({ path, diagnostics }) =>
        html`<div class="panel"><h3>${view.showPath(path)}</h3><ul class="checks">${diagnostics.map(findingRow)}</ul></div>`,
    );
  const stale = staleWording(report, view);
  return {
    // The page shows every info, so the line has none to point to.
    verdict: closingLine(checkVerdict(report), [], report),
    fails: failedFiles(report).length > 0,
    sections: [
      stale && html`<p class="aside">${stale}</p>`,
      panels.length > 0 && section("files", { en: "Other files", zh: "其他文件" }, panels),
    ],
  };
}
