import { diagnosticJson, hasErrors } from "../../core/diagnostic.ts";
import { type Message, plural } from "../../core/locale.ts";
import type { ImportedSkill, ImportReport } from "../../store/import.ts";
import type { Overwritten } from "../../store/overwritten.ts";
import { framedFindings } from "../folder-findings.ts";
import { leftOutLine } from "../left-out.ts";
import { type Line, line, type Reporter, type View } from "../reporter.ts";
import { skippedJson, skippedLines } from "../skipped.ts";
import { joinAuthors, type NamedStore, storeCommand } from "./change.ts";

export const saveReporter: Reporter<ImportReport & NamedStore> = {
  json: ({ skills, skipped }, view) => ({
    skills: skills.map((skill) => skillJson(skill, view)),
    skipped: skippedJson(skipped, view),
  }),
  *text({ skills, skipped }, view) {
    for (const skill of skills) yield* skillLines(skill, skills.length === 1, view);
    if (skills.length > 1 && !view.quiet) yield line.result(tally(skills));
    yield* skippedLines(skipped);
  },
  *notices({ skills, storeFile }, view) {
    for (const skill of skills) {
      if (skill.replaces) yield line.warning(sameId(view, skill, skill.replaces));
      if (skill.overwritten) yield line.warning(overwrittenMessage(skill, skill.overwritten, { storeFile }));
    }
  },
  exitCode: ({ skills }) => (skills.every(({ result }) => result) ? 0 : 1),
};

function skillJson(
  { path, id, name, result, leftOut, diagnostics, overwritten }: ImportedSkill,
  { showPath, locale }: View,
): object {
  return {
    path: showPath(path),
    id: id ?? null,
    name,
    saved: result !== undefined,
    changed: result?.changed ?? false,
    revision: result?.revision ?? null,
    overwritten: overwritten ?? null,
    leftOut,
    // The first release spelt it this way, here alone.
    left_out: leftOut,
    diagnostics: diagnostics.map((diagnostic) => diagnosticJson(diagnostic, locale)),
  };
}

/** Warnings are shown for a single skill only. */
function* skillLines(
  { path, id, result, leftOut, diagnostics }: ImportedSkill,
  isAlone: boolean,
  view: View,
): Generator<Line> {
  if (result && view.quiet) return;
  const shown = diagnostics.filter(({ severity }) => severity === "error" || (isAlone && severity === "warn"));
  const findings = shown.length > 0 ? framedFindings(view, path, shown) : "";
  if (!result) {
    yield line.problem(findings);
    yield line.problem({ en: `${view.showPath(path)} was not saved.`, zh: `${view.showPath(path)} 未保存。` });
    return;
  }
  const { changed, revision } = result;
  yield line.result(
    changed
      ? { en: `Saved ${id} as change ${revision}.`, zh: `已保存 ${id}，记为第 ${revision} 次变更。` }
      : { en: `${id} is unchanged since change ${revision}.`, zh: `${id} 自第 ${revision} 次变更以来没有变化。` },
  );
  if (leftOut.length > 0) yield line.result(`  ${view.paint.dim(view.say(leftOutLine(leftOut)))}`);
  if (findings) yield line.result(findings);
}

function sameId({ showPath }: View, { path, id }: ImportedSkill, earlier: string): Message {
  const [first, second] = [showPath(earlier), showPath(path)];
  return {
    en: `${first} and ${second} are both "${id}". The second is now current, and the first is in its history. To keep them apart, save one with --id.`,
    zh: `${first} 和 ${second} 的 id 都是“${id}”。后者成为当前内容，前者保留在历史中。如需分开保存，请对其中一个使用 --id。`,
  };
}

function overwrittenMessage({ id = "" }: ImportedSkill, overwritten: Overwritten, store: NamedStore): Message {
  const { revision, isDeletion, authors } = overwritten;
  const who = joinAuthors(authors);
  if (isDeletion) {
    const again = storeCommand(store, "delete", id);
    return {
      en: `This save brought back "${id}", which ${who.en} had deleted or renamed. To undo: ${again}`,
      zh: `此次保存恢复了已被 ${who.zh} 删除或改名的“${id}”。如需撤销：${again}`,
    };
  }
  const undo = storeCommand(store, "revert", id, "--to", revision);
  // A store of the first release names no authors, so the change may well be the user's own.
  if (authors.length === 0) {
    return {
      en: `This save replaced change ${revision} of "${id}", whose author is not known. To undo: ${undo}`,
      zh: `此次保存覆盖了“${id}”的第 ${revision} 次变更，其作者未知。如需撤销：${undo}`,
    };
  }
  return {
    en: `This save replaced what ${who.en} changed in "${id}". Next time, use skillz store sync, which merges. To undo: ${undo}`,
    zh: `此次保存覆盖了 ${who.zh} 对“${id}”的改动。下次可改用会合并改动的 skillz store sync。如需撤销：${undo}`,
  };
}

function tally(skills: readonly ImportedSkill[]): Message {
  const saved = skills.filter(({ result }) => result?.changed).length;
  const failed = skills.filter(({ result }) => !result).length;
  const unchanged = skills.length - saved - failed;
  const faulty = skills.filter(({ result, diagnostics }) => result && hasErrors(diagnostics)).length;
  return {
    en: `${plural(skills.length, "skill")}: ${saved} saved, ${unchanged} unchanged, ${failed} failed.${faulty ? ` Lint found errors in ${faulty}: see skillz lint.` : ""}`,
    zh: `${skills.length} 个技能：已保存 ${saved} 个，无变化 ${unchanged} 个，失败 ${failed} 个。${faulty ? `其中 ${faulty} 个有 lint 错误，详见 skillz lint。` : ""}`,
  };
}
