// The reports of install and uninstall.
import { diagnosticJson } from "../core/diagnostic.ts";
import { errorJson } from "../core/errors.ts";
import type { Message } from "../core/locale.ts";
import type { PlacementAction, PlacementResult } from "../install/install.ts";
import type { InstallReport } from "../install/install-many.ts";
import type { UninstallReport } from "../install/uninstall-many.ts";
import type { HostWarning } from "../install/warnings.ts";
import { findingLines } from "./folder-findings.ts";
import { leftOutLine } from "./left-out.ts";
import { type Line, line, type Reporter, type View } from "./reporter.ts";
import { skippedJson, skippedLines } from "./skipped.ts";

const DONE: Readonly<Record<PlacementAction, Message>> = {
  installed: { en: "installed", zh: "已安装" },
  updated: { en: "updated", zh: "已更新" },
  removed: { en: "removed", zh: "已移除" },
  unchanged: { en: "up to date", zh: "已是最新" },
  source: { en: "is the source, left as it is", zh: "即来源本身，保持不变" },
  linked: { en: "is a link to the other copy, left as it is", zh: "是指向另一份副本的链接，保持不变" },
};

const PLANNED: Readonly<Record<PlacementAction, Message>> = {
  ...DONE,
  installed: { en: "would be installed", zh: "将安装" },
  updated: { en: "would be updated", zh: "将更新" },
  removed: { en: "would be removed", zh: "将移除" },
};

function* placementLines({ placements }: PlacementResult, dryRun: boolean, view: View): Generator<Line> {
  for (const { path, action, savedTo } of placements) {
    if (!view.quiet) yield line.result(`${view.homePath(path)}  ${view.say((dryRun ? PLANNED : DONE)[action])}`);
    const copy = savedTo && view.homePath(savedTo);
    if (copy) yield line.problem({ en: `  What was there is saved in ${copy}`, zh: `  原有内容已保存到 ${copy}` });
  }
}

function placementsJson({ name, placements, error }: PlacementResult, { showPath, locale }: View): object {
  return {
    name,
    placements: placements.map(({ path, action, savedTo }) => ({ path: showPath(path), action, savedTo })),
    error: error && errorJson(error, locale),
  };
}

const errorLines = (skills: readonly PlacementResult[]): Line[] =>
  skills.flatMap(({ error }) => (error ? [line.error(error)] : []));
const exitCodeOf = (skills: readonly PlacementResult[]): number => (skills.some(({ error }) => error) ? 1 : 0);

function warningMessage(name: string, { hosts, cause }: HostWarning, { homePath }: View): Message {
  const { en, zh } =
    "reason" in cause
      ? cause.reason
      : { en: `it is shadowed by ${homePath(cause.shadowedBy)}`, zh: `它被 ${homePath(cause.shadowedBy)} 遮蔽` };
  return {
    en: `${hosts.join(", ")} will not load ${name}: ${en}.`,
    zh: `${hosts.join("、")} 不会加载 ${name}：${zh}。`,
  };
}

export const installReporter: Reporter<InstallReport> = {
  *text({ skills, skipped, dryRun }, view) {
    for (const skill of skills) {
      if (skill.origin.kind === "path") yield* findingLines(view, skill.origin.path, skill.diagnostics);
      yield* placementLines(skill, dryRun, view);
      // A skill that lacks its secret fails later, in the agent, so even --quiet names it.
      const missed = skill.missed.filter(({ reason }) => !view.quiet || reason === "private");
      if (missed.length > 0) yield line.problem(`  ${view.say(leftOutLine(missed))}`);
    }
    yield* skippedLines(skipped);
  },
  *notices({ skills, interrupted }, view) {
    yield* errorLines(skills);
    for (const { name, warnings } of skills)
      yield* warnings.map((warning) => line.warning(warningMessage(name, warning, view)));
    if (interrupted) yield line.error(interrupted);
  },
  json: ({ dryRun, skills, skipped, interrupted }, view) => ({
    dryRun,
    skills: skills.map((skill) => ({
      path: skill.origin.kind === "path" ? view.showPath(skill.origin.path) : `store:${skill.origin.id}`,
      ...placementsJson(skill, view),
      leftOut: skill.leftOut,
      warnings: skill.warnings.map((warning) => ({
        hosts: warning.hosts,
        message: view.say(warningMessage(skill.name, warning, view)),
      })),
      diagnostics: skill.diagnostics.map((diagnostic) => diagnosticJson(diagnostic, view.locale)),
    })),
    skipped: skippedJson(skipped, view),
    error: interrupted && errorJson(interrupted, view.locale),
  }),
  exitCode: ({ skills, interrupted }) => (interrupted ? (interrupted.exitCode ?? 1) : exitCodeOf(skills)),
};

export const uninstallReporter: Reporter<UninstallReport> = {
  text: ({ skills, dryRun }, view) => skills.flatMap((skill) => [...placementLines(skill, dryRun, view)]),
  notices: ({ skills }) => errorLines(skills),
  json: ({ dryRun, skills }, view) => ({ dryRun, skills: skills.map((skill) => placementsJson(skill, view)) }),
  exitCode: ({ skills }) => exitCodeOf(skills),
};
