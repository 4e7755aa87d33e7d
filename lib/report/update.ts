// The report of update.
import { diagnosticJson } from "../core/diagnostic.ts";
import { errorJson } from "../core/errors.ts";
import type { Message } from "../core/locale.ts";
import { gitPatch } from "../core/patch.ts";
import type { UpdateReport, UpdateResult } from "../install/update.ts";
import type { ChangedSkillFile, VerdictChange } from "../install/version-changes.ts";
import { shortVersion } from "../place/pin.ts";
import { fetchedFindingLines, noteLines } from "./install.ts";
import { failureLines, placementExitCode, placementLines, placementsJson } from "./placements.ts";
import { type Line, line, type Reporter, type View } from "./reporter.ts";

const KINDS: Readonly<Record<ChangedSkillFile["kind"], Message>> = {
  added: { en: "added  ", zh: "新增" },
  changed: { en: "changed", zh: "修改" },
  removed: { en: "removed", zh: "删除" },
};

function patchOf({ name, files }: UpdateResult): string {
  return files
    .map(({ path, before, after }) => {
      const place = { path: `${name}/${path}` };
      return gitPatch(before && { ...place, ...before }, after && { ...place, ...after });
    })
    .join("");
}

function verdictMessage(name: string, { host, dropReason }: VerdictChange): Message {
  return dropReason
    ? {
        en: `${host} will no longer load ${name}: ${dropReason.en}.`,
        zh: `${host} 将不再加载 ${name}：${dropReason.zh}。`,
      }
    : { en: `${host} dropped ${name}, and will now load it.`, zh: `${host} 此前会丢弃 ${name}，现在将加载它。` };
}

function* changeLines(skill: UpdateResult, { dryRun, diff }: UpdateReport, view: View): Generator<Line> {
  const { name, from, to, files, placements } = skill;
  const written = placements.filter(({ action }) => action !== "unchanged" && action !== "linked");
  if (to && !view.quiet) {
    const edits = placements.some(({ hasEdits }) => hasEdits)
      ? { en: ", with your edits", zh: "，保留了本地改动" }
      : { en: "", zh: "" };
    const step = `${shortVersion(from)} → ${shortVersion(to)}`;
    // A tag never moves, so newer versions may well exist.
    const ref = to.ref === undefined ? { en: "", zh: "" } : { en: ` with #${to.ref}`, zh: `（跟随 #${to.ref}）` };
    const current = view.say({ en: `up to date${ref.en}${edits.en}`, zh: `已是最新${ref.zh}${edits.zh}` });
    yield line.result(`${view.paint.bold(name)}  ${to.digest === from.digest ? current : step}`);
    if (to.path !== from.path)
      yield line.result({ en: `  moved from ${from.path} to ${to.path}`, zh: `  已从 ${from.path} 移到 ${to.path}` });
    for (const { path, kind, isNewScript } of files) {
      const mark = isNewScript ? `  ${view.paint.yellow(view.say({ en: "new script", zh: "新脚本" }))}` : "";
      yield line.result(`  ${view.say(KINDS[kind])}  ${path}${mark}`);
    }
  }
  if (diff && files.length > 0) yield line.raw(patchOf(skill));
  yield* fetchedFindingLines(name, skill.findings, view);
  yield* noteLines(name, skill.notes);
  for (const change of skill.verdicts)
    yield (change.dropReason ? line.warning : line.note)(verdictMessage(name, change));
  yield* placementLines(written, dryRun, view);
}

export const updateReporter: Reporter<UpdateReport> = {
  text: (report, view) => report.skills.flatMap((skill) => [...changeLines(skill, report, view)]),
  *notices({ skills, interrupted }, view) {
    yield* failureLines(skills, view);
    if (interrupted) yield line.error(interrupted);
  },
  json: ({ dryRun, diff, skills, interrupted }, view) => ({
    dryRun,
    skills: skills.map((skill) => ({
      ...placementsJson(skill, view),
      status: skill.status,
      from: skill.from,
      to: skill.to,
      renamedTo: skill.renamedTo,
      files: skill.files.map(({ path, kind }) => ({ path, kind })),
      newScripts: skill.files.filter(({ isNewScript }) => isNewScript).map(({ path }) => path),
      newFindings: skill.findings.diagnostics.map((diagnostic) => diagnosticJson(diagnostic, view.locale)),
      verdicts: skill.verdicts.map(({ host, dropReason }) => ({
        host,
        loads: !dropReason,
        reason: dropReason && view.say(dropReason),
      })),
      notes: skill.notes.map((note) => view.say(note)),
      diff: diff ? patchOf(skill) : undefined,
    })),
    error: interrupted && errorJson(interrupted, view.locale),
  }),
  exitCode: ({ skills, interrupted }) => (interrupted ? (interrupted.exitCode ?? 1) : placementExitCode(skills)),
};
