import { oneLine } from "../../core/escape.ts";
import type { SkillHistory } from "../../shelf/history.ts";
import { changeRecord, versionRecord } from "../../shelf/records.ts";
import type { FileVersion, ShelfChange } from "../../shelf/shelf.ts";
import type { StoreChange } from "../../store/reads.ts";
import { columns } from "../columns.ts";
import { line, type Reporter, type View } from "../reporter.ts";
import { changeHeading, localTime, PATH_CHANGE_KINDS } from "./change.ts";

export interface StoreHistory {
  readonly changes: readonly StoreChange[];
  /** Whether older changes were left out that the user did not ask to be. */
  readonly isCut: boolean;
}

export const historyReporter: Reporter<SkillHistory | StoreHistory> = {
  json: (report, view) => ("id" in report ? ofSkill.json(report, view) : ofStore.json(report, view)),
  text: (report, view) => ("id" in report ? ofSkill.text(report, view) : ofStore.text(report, view)),
};

const ofStore: Reporter<StoreHistory> = {
  json: ({ changes }) => ({ changes: changes.map((change) => ({ id: change.id, ...changeRecord(change) })) }),
  *text({ changes, isCut }, view) {
    const blocks = changes.map(
      (change) => `${view.paint.bold(oneLine(change.id))}  ${changeText(view, change, new Map())}`,
    );
    if (blocks.length > 0) yield line.result(blocks.join("\n\n"));
    else yield line.note({ en: "The store has no changes yet.", zh: "存储库中还没有任何变更。" });
    if (isCut)
      yield line.note({ en: "There are older changes: raise --limit.", zh: "还有更早的变更，可调大 --limit 查看。" });
  },
};

const ofSkill: Reporter<SkillHistory> = {
  json: ({ id, limit, versions, changes }) => ({
    id,
    versions: versions.slice(0, limit).map(versionRecord),
    changes: changes.map(changeRecord),
  }),
  *text({ id, path, limit, versions, changes }, view) {
    const replaced = new Map(versions.map((version) => [`${version.replacedBy} ${version.path}`, version]));
    const remaining = limit === undefined ? undefined : limit - changes.length;
    const imported = versions.filter(({ replacedBy }) => replacedBy === undefined).slice(0, remaining);
    const blocks = changes.map((change) => changeText(view, change, replaced));
    if (imported.length > 0) blocks.push(importedText(view, imported));
    if (blocks.length > 0) yield line.result(blocks.join("\n\n"));
    else yield line.note({ en: `"${id}" never had a file "${path}".`, zh: `“${id}”从未有过文件“${path}”。` });
  },
};

function changeText(view: View, change: ShelfChange, replaced: ReadonlyMap<string, FileVersion>): string {
  const { paint, say } = view;
  const details = (["name", "description"] as const)
    .filter((field) => change.action === "edit" && change[field] !== undefined)
    .map((field) => [say(PATH_CHANGE_KINDS.modified), `(${field})`]);
  const files = change.paths.map(({ path, kind }) => {
    const number = replaced.get(`${change.revision} ${path}`)?.versionId;
    const kept = number === undefined ? "" : paint.dim(say({ en: `was version ${number}`, zh: `原为版本 ${number}` }));
    return [say(PATH_CHANGE_KINDS[kind]), path, kept];
  });
  return `${changeHeading(view, change)}\n${columns([...details, ...files], "  ")}`.trimEnd();
}

function importedText({ paint, say }: View, versions: readonly FileVersion[]): string {
  const rows = versions.map(({ versionId, path, replacedAt }) => [
    say({ en: `version ${versionId}`, zh: `版本 ${versionId}` }),
    oneLine(path),
    paint.dim(localTime(replacedAt)),
  ]);
  return `${paint.bold(say({ en: "From before skillz", zh: "迁移到 skillz 之前的版本" }))}\n${columns(rows, "  ")}`;
}
