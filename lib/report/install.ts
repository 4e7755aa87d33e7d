// The reports of install and uninstall.
import { type Diagnostic, diagnosticJson } from "../core/diagnostic.ts";
import { errorJson } from "../core/errors.ts";
import { joinSentences, type Message, plural } from "../core/locale.ts";
import type { InstallReport, InstallResult } from "../install/install-many.ts";
import { type Findings, isRisk, type SkillReview } from "../install/review.ts";
import type { UninstallReport } from "../install/uninstall-many.ts";
import type { HostWarning } from "../install/warnings.ts";
import { findingLines } from "./folder-findings.ts";
import { leftOutLine } from "./left-out.ts";
import { failureLines, placementExitCode, placementLines, placementsJson } from "./placements.ts";
import { type Line, line, type Reporter, type View } from "./reporter.ts";
import { skippedJson, skippedLines } from "./skipped.ts";
import { findingsText } from "./text.ts";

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

/** The first finding of a rule stands for its others. */
function summaryOf([first, ...others]: readonly Diagnostic[]): Diagnostic[] {
  if (!first || others.length === 0) return first ? [first] : [];
  const more = { en: `(${others.length} more like it.)`, zh: `（另有 ${others.length} 处类似问题。）` };
  return [{ ...first, message: joinSentences(first.message, more) }];
}

/**
 * The findings of a fetched skill, for somebody who has to decide on it and cannot mend it. Each risk is shown with
 * its text, even under --quiet. The rest gets a line for each rule, so that it does not bury the risks.
 */
export function fetchedFindingLines(name: string, findings: Findings, view: View): Line[] {
  const risks = findings.diagnostics.filter(isRisk);
  const faults = findings.diagnostics.filter((found) => !isRisk(found) && (found.severity === "error" || !view.quiet));
  const summaries = [...Map.groupBy(faults, ({ rule, severity }) => `${rule} ${severity}`).values()].flatMap(summaryOf);
  const texts = [
    { diagnostics: summaries, sourceLines: {} },
    { diagnostics: risks, sourceLines: findings.sourceLines },
  ].map(({ diagnostics, sourceLines }) => {
    const withoutHints = diagnostics.map((found) => ({ ...found, hint: undefined }));
    return findingsText({ path: name, name, diagnostics: withoutHints, sourceLines }, view);
  });
  return texts.filter(Boolean).map(line.problem);
}

export const noteLines = (name: string, notes: readonly Message[]): Line[] =>
  notes.map(({ en, zh }) => line.warning({ en: `${name}: ${en}`, zh: `${name}：${zh}` }));

function reviewFindingLines(review: SkillReview, view: View): Line[] {
  const { name, origin, diagnostics, notes } = review;
  const findings =
    origin.kind === "path" ? findingLines(view, origin.path, diagnostics) : fetchedFindingLines(name, review, view);
  return [...findings, ...noteLines(name, notes)];
}

/** What is shown of a skill before it is written. */
export function reviewLines(review: SkillReview, view: View): Line[] {
  const warnings = review.warnings.map((warning) => line.warning(warningMessage(review.name, warning, view)));
  return [...reviewFindingLines(review, view), ...warnings];
}

function* warningLines(
  { name, warnings, shown, placements }: InstallResult,
  dryRun: boolean,
  view: View,
): Generator<Line> {
  const said = new Set(shown?.warnings.flatMap(({ hosts }) => hosts));
  for (const warning of warnings) {
    if (!warning.hosts.every((host) => said.has(host))) yield line.warning(warningMessage(name, warning, view));
  }
  const replaced = placements.find(({ replaces }) => replaces !== undefined)?.replaces;
  if (replaced === undefined) return;
  const from = replaced ? { en: replaced, zh: ` ${replaced} ` } : { en: "a local source", zh: "本地来源" };
  yield line.warning({
    en: `${name} ${dryRun ? "would take" : "takes"} the place of another skill of that name, from ${from.en}.`,
    zh: `${name} ${dryRun ? "将取代" : "取代了"}来自${from.zh}的同名技能。`,
  });
}

function pinnedLine(skills: readonly InstallResult[], lock: string): Line {
  const count = skills.filter(({ pin }) => pin).length;
  return line.result({
    en: `Pinned ${plural(count, "skill")} in ${lock}.`,
    zh: `已在 ${lock} 中锁定 ${count} 个技能。`,
  });
}

/** With several skills, the findings have scrolled away by the end. */
function riskReminder(skills: readonly InstallResult[]): Line[] {
  const names = skills.filter(({ pin, diagnostics }) => pin && diagnostics.some(isRisk)).map(({ name }) => name);
  if (skills.length < 2 || names.length === 0) return [];
  return [
    line.warning({
      en: `Read the risks that were found in ${names.join(", ")} before an agent uses them.`,
      zh: `请在智能体使用 ${names.join("、")} 之前，先查看其中发现的风险。`,
    }),
  ];
}

function originJson({ origin, pin }: InstallResult, { showPath }: View): object {
  if (origin.kind === "remote") {
    const { source, path, ref, commit } = origin;
    return { source, path, ref, commit, digest: pin?.digest };
  }
  return { path: origin.kind === "path" ? showPath(origin.path) : `store:${origin.id}` };
}

export const installReporter: Reporter<InstallReport> = {
  *text({ skills, removed, skipped, dryRun, pinnedIn }, view) {
    for (const skill of skills) {
      if (!skill.shown) yield* reviewFindingLines(skill, view);
      yield* placementLines(skill.placements, dryRun, view, skill.pin);
      // A skill that lacks its secret fails later, in the agent, so even --quiet names it.
      const missed = skill.missed.filter(({ reason }) => !view.quiet || reason === "private");
      if (missed.length > 0) yield line.problem(`  ${view.say(leftOutLine(missed))}`);
    }
    for (const { placements } of removed) yield* placementLines(placements, dryRun, view);
    yield* skippedLines(skipped);
    if (pinnedIn !== undefined && !view.quiet) yield pinnedLine(skills, view.homePath(pinnedIn));
  },
  *notices({ skills, removed, notes, dryRun, interrupted }, view) {
    yield* failureLines([...skills, ...removed], view);
    for (const skill of skills) yield* warningLines(skill, dryRun, view);
    yield* riskReminder(skills);
    yield* notes.map(line.note);
    if (interrupted) yield line.error(interrupted);
  },
  json: ({ dryRun, skills, removed, skipped, interrupted }, view) => ({
    dryRun,
    skills: skills.map((skill) => ({
      ...originJson(skill, view),
      ...placementsJson(skill, view),
      leftOut: skill.leftOut,
      warnings: [
        ...skill.warnings.map((warning) => ({
          hosts: warning.hosts,
          message: view.say(warningMessage(skill.name, warning, view)),
        })),
        ...skill.notes.map((note) => ({ hosts: [], message: view.say(note) })),
      ],
      diagnostics: skill.diagnostics.map((diagnostic) => diagnosticJson(diagnostic, view.locale)),
    })),
    removed: removed.map((skill) => placementsJson(skill, view)),
    skipped: skippedJson(skipped, view),
    error: interrupted && errorJson(interrupted, view.locale),
  }),
  exitCode: ({ skills, removed, interrupted }) =>
    interrupted ? (interrupted.exitCode ?? 1) : placementExitCode([...skills, ...removed]),
};

export const uninstallReporter: Reporter<UninstallReport> = {
  *text({ skills, dryRun }, view) {
    for (const { name, placements, isUnlocked } of skills) {
      yield* placementLines(placements, dryRun, view);
      if (isUnlocked && placements.length === 0)
        yield line.note({ en: `${name} was only in the lock.`, zh: `${name} 只存在于锁文件中。` });
    }
  },
  *notices({ skills }, view) {
    yield* failureLines(skills, view);
    for (const { name, alsoFrom, stillListedIn } of skills) {
      if (alsoFrom.length > 0) {
        yield line.warning({
          en: `${alsoFrom.join(", ")} read the same folder, and lose ${name} too.`,
          zh: `${alsoFrom.join("、")} 读取同一个文件夹，因此也会失去 ${name}。`,
        });
      }
      if (stillListedIn === undefined) continue;
      yield line.warning({
        en: `${view.homePath(stillListedIn)} still lists ${name}, so \`npx skills\` may bring it back.`,
        zh: `${view.homePath(stillListedIn)} 中仍列有 ${name}，\`npx skills\` 可能会把它装回来。`,
      });
    }
  },
  json: ({ dryRun, skills }, view) => ({
    dryRun,
    skills: skills.map((skill) => ({ ...placementsJson(skill, view), alsoFrom: skill.alsoFrom })),
  }),
  exitCode: ({ skills }) => placementExitCode(skills),
};
