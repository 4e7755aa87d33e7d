import { posix } from "node:path";
import type { Diagnostic } from "../core/diagnostic.ts";
import { joinMessages, plural } from "../core/locale.ts";
import { gitPatch } from "../core/patch.ts";
import { ALL_RULES } from "../lint/all-rules.ts";
import type { LintedSkill, LintReport } from "../lint/run.ts";
import { fails, type SkillFindings, skillJson, summarize, summaryMessage } from "./findings.ts";
import { githubAnnotations } from "./github.ts";
import { junitXml, lintSuite } from "./junit.ts";
import { findingsMarkdown } from "./markdown.ts";
import { type Line, line, type Reporter, type View } from "./reporter.ts";
import { sarifLog } from "./sarif.ts";
import { skippedJson, skippedLines } from "./skipped.ts";
import { findingsText } from "./text.ts";

function findingsOf({ target, name, diagnostics, sourceLines }: LintedSkill, view: View): SkillFindings {
  return { path: view.showPath(target.path), name, diagnostics, sourceLines, isArchive: target.kind === "archive" };
}

/** Under --quiet, only what fails. */
function shownFindings({ skills, strict }: LintReport, view: View): SkillFindings[] {
  const isShown = (found: Diagnostic): boolean => !view.quiet || fails(found, strict);
  return skills.map((skill) => findingsOf({ ...skill, diagnostics: skill.diagnostics.filter(isShown) }, view));
}

/** It applies in the current folder. */
function patchOf({ target, changes }: LintedSkill, view: View): string {
  const side = (path: string, bytes: Uint8Array) => ({ path: posix.join(view.showPath(target.path), path), bytes });
  return changes.map(({ path, newPath, before, after }) => gitPatch(side(path, before), side(newPath, after))).join("");
}

function* findingLines(report: LintReport, view: View): Generator<Line> {
  const shown = shownFindings(report, view).filter(({ diagnostics }) => diagnostics.length > 0);
  if (shown.length > 0) yield line.result(shown.map((skill) => `${findingsText(skill, view)}\n`).join("\n"));
  if (shown.length > 0 || !view.quiet) yield line.result(summaryMessage(summarize(report.skills)));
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
  json: ({ skills, skipped, fix, diff }, view) => ({
    skills: skills.map((skill) => ({
      ...skillJson(findingsOf(skill, view), view.locale),
      fixed: fix === "write" ? skill.fixed : undefined,
      diff: diff ? patchOf(skill, view) : undefined,
    })),
    summary: summarize(skills),
    skipped: skippedJson(skipped, view),
  }),
  sarif: (report, view) => sarifLog(shownFindings(report, view), ALL_RULES, view.locale),
  github: (report, view) => githubAnnotations(shownFindings(report, view), view.locale),
  markdown(report, view) {
    const summary = view.say(summaryMessage(summarize(report.skills)));
    return `## skillz lint\n\n${summary}\n\n${findingsMarkdown(shownFindings(report, view), view.locale)}`;
  },
  junit: ({ skills, strict }, view) =>
    junitXml(skills.map((skill) => lintSuite(findingsOf(skill, view), { strict, locale: view.locale }))),
  notices: ({ skills }) => skills.flatMap(({ failure }) => (failure ? [line.error(failure)] : [])),
  exitCode({ skills, strict, fix }) {
    const needsWork = ({ failure, diagnostics, changes }: LintedSkill): boolean =>
      failure !== undefined ||
      diagnostics.some((found) => fails(found, strict)) ||
      (fix === "preview" && changes.length > 0);
    return skills.some(needsWork) ? 1 : 0;
  },
};
