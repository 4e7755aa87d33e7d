import { posix } from "node:path";
import { joinMessages, plural } from "../core/locale.ts";
import { gitPatch } from "../core/patch.ts";
import { ALL_RULES } from "../lint/all-rules.ts";
import type { LintedSkill, LintReport } from "../lint/run.ts";
import { fails, type SkillFindings, type Summary, skillJson, summarize, summaryMessage } from "./findings.ts";
import { githubAnnotations } from "./github.ts";
import { junitXml, lintSuite } from "./junit.ts";
import { reportMarkdown } from "./markdown.ts";
import {
  closingLine,
  failedFiles,
  fileFindings,
  fileSuites,
  filesAndStaleJson,
  findingBlocks,
  findingNotices,
  findingsForPeople,
  findingsForTools,
  knownCounts,
  ruleCountsText,
  staleWording,
} from "./overview.ts";
import { type Line, line, type Reporter, type View } from "./reporter.ts";
import { sarifLog } from "./sarif.ts";
import { skippedJson, skippedLines } from "./skipped.ts";

function findingsOf({ target, name, diagnostics, sourceLines }: LintedSkill, view: View): SkillFindings {
  return { path: view.showPath(target.path), name, diagnostics, sourceLines, isArchive: target.kind === "archive" };
}

function allFindings({ skills, files }: LintReport, view: View): SkillFindings[] {
  return [...files.map((file) => fileFindings(file, view)), ...skills.map((skill) => findingsOf(skill, view))];
}

const summaryOf = ({ skills, files }: LintReport): Summary => ({
  ...summarize([...skills, ...files]),
  skills: skills.length,
});

/** It applies in the current folder. */
function patchOf({ target, changes }: LintedSkill, view: View): string {
  const side = (path: string, bytes: Uint8Array) => ({ path: posix.join(view.showPath(target.path), path), bytes });
  return changes.map(({ path, newPath, before, after }) => gitPatch(side(path, before), side(newPath, after))).join("");
}

function* findingLines(report: LintReport, view: View): Generator<Line> {
  const all = allFindings(report, view);
  const shown = findingsForPeople(all, report, view);
  if (shown.length === 0 && view.quiet) return;
  const stale = view.quiet ? undefined : staleWording(report, view);
  const blocks = [
    ...findingBlocks(shown, all, view),
    stale && view.say(stale),
    ruleCountsText(shown, view),
    view.say(closingLine(summaryMessage(summaryOf(report)), all, report)),
  ];
  yield line.result(blocks.filter(Boolean).join("\n\n"));
}

function* repairLines({ skills, fix, diff }: LintReport, view: View): Generator<Line> {
  for (const { target, fixed } of fix === "write" ? skills : []) {
    const path = view.showPath(target.path);
    const rules = joinMessages([...new Set(fixed)]);
    if (fixed.length > 0) yield line.note({ en: `Fixed ${path}: ${rules.en}`, zh: `已修复 ${path}：${rules.zh}` });
    if (target.kind === "archive") {
      yield line.warning({
        en: `${path} is an archive, which --fix leaves as it is.`,
        zh: `${path} 是压缩包，--fix 不会改动它。`,
      });
    }
  }
  const all = skills.flatMap(({ diagnostics }) => diagnostics);
  const fixable = fix === "write" ? 0 : all.filter((found) => found.fix).length;
  if (fixable > 0) {
    yield line.note({ en: `--fix repairs ${plural(fixable, "finding")}.`, zh: `--fix 可以修复 ${fixable} 个问题。` });
  }
  const unseen = diff ? all.filter((found) => !found.fix && found.severity !== "info").length : 0;
  if (unseen > 0) {
    yield line.note({
      en: `Run without --diff to see ${plural(unseen, "finding")} with no fix.`,
      zh: `去掉 --diff 可查看 ${unseen} 个无法自动修复的问题。`,
    });
  }
}

export const lintReporter: Reporter<LintReport> = {
  *text(report, view) {
    if (report.diff) yield line.raw(report.skills.map((skill) => patchOf(skill, view)).join(""));
    else yield* findingLines(report, view);
    yield* repairLines(report, view);
    yield* skippedLines(report.skipped);
  },
  json: (report, view) => ({
    skills: report.skills.map((skill) => ({
      ...skillJson(findingsOf(skill, view), view.locale),
      fixed: report.fix === "write" ? skill.fixed : undefined,
      diff: report.diff ? patchOf(skill, view) : undefined,
    })),
    ...filesAndStaleJson(report, view),
    summary: { ...summaryOf(report), ...knownCounts(report.known) },
    skipped: skippedJson(report.skipped, view),
  }),
  sarif: (report, view) => sarifLog(findingsForTools(allFindings(report, view), report, view), ALL_RULES, view.locale),
  github: (report, view) => githubAnnotations(findingsForTools(allFindings(report, view), report, view), view.locale),
  markdown(report, view) {
    const all = allFindings(report, view);
    const verdict = closingLine(summaryMessage(summaryOf(report)), all, report);
    return reportMarkdown({ command: "lint", verdict, shown: findingsForPeople(all, report, view) }, report, view);
  },
  junit(report, view) {
    const options = { strict: report.strict, locale: view.locale };
    return junitXml([
      ...report.skills.map((skill) => lintSuite(findingsOf(skill, view), options)),
      ...fileSuites(report, view),
    ]);
  },
  notices: (report, view) => [
    ...report.skills.flatMap(({ failure }) => (failure ? [line.error(failure)] : [])),
    ...findingNotices(report, view),
  ],
  exitCode(report) {
    const { skills, strict, fix } = report;
    const needsWork = ({ failure, diagnostics, changes }: LintedSkill): boolean =>
      failure !== undefined ||
      diagnostics.some((found) => fails(found, strict)) ||
      (fix === "preview" && changes.length > 0);
    return skills.some(needsWork) || failedFiles(report).length > 0 ? 1 : 0;
  },
};
