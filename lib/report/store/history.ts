import { oneLine } from "../../core/escape.ts";
import type { Message } from "../../core/locale.ts";
import type { SkillHistory } from "../../shelf/history.ts";
import { changeRecord, versionRecord } from "../../shelf/records.ts";
import type { FileVersion, PathChange, ShelfChange } from "../../shelf/shelf.ts";
import { columns } from "../columns.ts";
import { line, type Reporter, type View } from "../reporter.ts";
import { changeHeading, localTime } from "./change.ts";

export const historyReporter: Reporter<SkillHistory> = {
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

const KINDS: Readonly<Record<PathChange["kind"], Message>> = {
  added: { en: "added", zh: "新增" },
  modified: { en: "modified", zh: "修改" },
  deleted: { en: "deleted", zh: "删除" },
};

function changeText(view: View, change: ShelfChange, replaced: ReadonlyMap<string, FileVersion>): string {
  const { paint, say } = view;
  const details = (["name", "description"] as const)
    .filter((field) => change.action === "edit" && change[field] !== undefined)
    .map((field) => [say(KINDS.modified), `(${field})`]);
  const files = change.paths.map(({ path, kind }) => {
    const number = replaced.get(`${change.revision} ${path}`)?.versionId;
    const kept = number === undefined ? "" : paint.dim(say({ en: `was version ${number}`, zh: `原为版本 ${number}` }));
    return [say(KINDS[kind]), path, kept];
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
