import { errorJson } from "../../core/errors.ts";
import { joinMessages, joinSentences, type Message, plural } from "../../core/locale.ts";
import type { PathChange } from "../../shelf/shelf.ts";
import type { SyncedSkill, SyncReport } from "../../store/sync/sync.ts";
import { columns } from "../columns.ts";
import { conflictLines } from "../conflicts.ts";
import { type Line, line, type Reporter, type View } from "../reporter.ts";
import { joinAuthors, type NamedStore, PATH_CHANGE_KINDS, storeCommand } from "./change.ts";

function statusOf({
  error,
  toStore,
  toFolder,
  movedFrom,
}: SyncedSkill): "conflict" | "failed" | "synced" | "unchanged" {
  if (error) return error.code === "merge_conflict" ? "conflict" : "failed";
  return toStore.length + toFolder.length > 0 || movedFrom ? "synced" : "unchanged";
}

export const syncReporter: Reporter<SyncReport & NamedStore> = {
  json: ({ dryRun, skills }, { showPath, locale }) => ({
    dryRun,
    skills: skills.map((skill) => ({
      id: skill.id,
      path: showPath(skill.path),
      status: statusOf(skill),
      revision: skill.revision,
      toStore: skill.toStore,
      toFolder: skill.toFolder,
      deleted: skill.isDeleted ?? false,
      authors: skill.authors ?? [],
      undoneAuthors: skill.undoneAuthors ?? [],
      storeOnly: skill.storeOnly ?? [],
      conflicts: skill.conflicts ?? [],
      movedFrom: skill.movedFrom && showPath(skill.movedFrom),
      savedTo: skill.savedTo,
      error: skill.error && errorJson(skill.error, locale),
    })),
  }),
  *text(report, view) {
    if (view.quiet) return;
    for (const skill of report.skills) if (statusOf(skill) === "synced") yield* skillLines(skill, report, view);
    yield line.result(tally(report));
  },
  *notices(report, view) {
    const said = new Set<unknown>();
    for (const skill of report.skills) {
      const { id, path, conflicts = [], storeOnly = [], undoneAuthors = [], savedTo, error } = skill;
      if (undoneAuthors.length > 0) yield line.warning(undoneMessage(skill, report));
      if (storeOnly.length > 0) yield line.note(storeOnlyMessage(id, storeOnly));
      const copy = savedTo && view.homePath(savedTo);
      if (copy)
        yield line.problem({
          en: `What ${id} had in the folder is saved in ${copy}`,
          zh: `${id} 在文件夹中的原有内容已保存到 ${copy}`,
        });
      if (!error || said.has(error)) continue;
      said.add(error);
      yield* conflictLines(path, conflicts, view.say({ en: "store", zh: "存储库" }), view);
      yield line.error(error);
    }
  },
  exitCode: ({ skills }) => (skills.some(({ error }) => error) ? 1 : 0),
};

const MAX_LISTED_FILES = 10;

function* skillLines(skill: SyncedSkill, report: SyncReport & NamedStore, view: View): Generator<Line> {
  const { dryRun } = report;
  const { id, path, toStore, toFolder, isDeleted, revision, authors = [], movedFrom } = skill;
  function* block(heading: Message, changes: readonly PathChange[]): Generator<Line> {
    yield line.result(`${view.paint.bold(view.say({ en: id, zh: id }))}  ${view.say(heading)}`);
    const rows = changes
      .slice(0, MAX_LISTED_FILES)
      .map((change) => [view.say(PATH_CHANGE_KINDS[change.kind]), change.path]);
    if (rows.length > 0) yield line.result(columns(rows, "  "));
    const more = changes.length - rows.length;
    if (more > 0) yield line.result({ en: `  and ${more} more`, zh: `  另有 ${more} 个文件` });
  }
  const folder = view.homePath(path);
  if (movedFrom) {
    const old = view.homePath(movedFrom);
    yield* block({ en: `renamed: ${old} → ${folder}`, zh: `已改名：${old} → ${folder}` }, []);
  }
  if (toFolder.length > 0) {
    const who = joinAuthors(authors);
    const by = authors.length > 0 ? { en: `, by ${who.en}`, zh: `，作者：${who.zh}` } : { en: "", zh: "" };
    yield* block({ en: `store → ${folder}${by.en}`, zh: `存储库 → ${folder}${by.zh}` }, toFolder);
  }
  if (toStore.length > 0) {
    const change = dryRun ? { en: "", zh: "" } : { en: `, as change ${revision}`, zh: `，记为第 ${revision} 次变更` };
    yield* block({ en: `${folder} → store${change.en}`, zh: `${folder} → 存储库${change.zh}` }, toStore);
  }
  if (isDeleted && !dryRun) {
    const undo = storeCommand(report, "revert", id, "--to", revision - 1);
    yield line.result({ en: `  The skill is deleted. To undo: ${undo}`, zh: `  该技能已删除。如需撤销：${undo}` });
  }
}

function undoneMessage({ id, revision, undoneAuthors = [] }: SyncedSkill, report: SyncReport & NamedStore): Message {
  const who = joinAuthors(undoneAuthors);
  const undo = storeCommand(report, "revert", id, "--to", revision - 1);
  const cause = {
    en: `The folder of "${id}" went back to earlier content, so syncing it undoes what ${who.en} changed.`,
    zh: `“${id}”的文件夹回到了较早的内容，因此同步会撤销 ${who.zh} 的改动。`,
  };
  return report.dryRun ? cause : joinSentences(cause, { en: `To get that back: ${undo}`, zh: `如需找回：${undo}` });
}

function storeOnlyMessage(id: string, paths: readonly string[]): Message {
  const { en, zh } = joinMessages(paths);
  return {
    en: `${id}: only in the store, since a folder does not ship them: ${en}`,
    zh: `${id}：以下文件不会随文件夹发布，因此只保留在存储库中：${zh}`,
  };
}

function tally({ dryRun, skills }: SyncReport): Message {
  const count = (status: string): number => skills.filter((skill) => statusOf(skill) === status).length;
  const [synced, unchanged, conflicts, failed] = ["synced", "unchanged", "conflict", "failed"].map(count);
  const counts = joinMessages([
    dryRun
      ? { en: `${synced} would be synced`, zh: `将同步 ${synced} 个` }
      : { en: `${synced} synced`, zh: `已同步 ${synced} 个` },
    { en: `${unchanged} unchanged`, zh: `无变化 ${unchanged} 个` },
    ...(conflicts ? [{ en: `${conflicts} in conflict`, zh: `有冲突 ${conflicts} 个` }] : []),
    ...(failed ? [{ en: `${failed} failed`, zh: `失败 ${failed} 个` }] : []),
  ]);
  return { en: `${plural(skills.length, "skill")}: ${counts.en}.`, zh: `${skills.length} 个技能：${counts.zh}。` };
}
