import { oneLine } from "../../../lib/core/escape.ts";
import type { Message } from "../../../lib/core/locale.ts";
import { columns } from "../../../lib/report/columns.ts";
import type { Change, PathChange, Version } from "../../../lib/shelf/shelf.ts";
import { changeRecord, versionRecord } from "../../../lib/tools/records.ts";
import { historyFor } from "../../../lib/tools/revert.ts";
import { defineCommand } from "../../cli/command.ts";
import { limitFlag, STORE_FLAG } from "../../cli/flags.ts";
import type { Terminal } from "../../cli/terminal.ts";
import { changeHeading, timeOf, withStore } from "../../store.ts";

export default defineCommand({
  listed: ["serve", 5],
  summary: { en: "Show the changes to a stored skill or file", zh: "查看存储库中技能或文件的变更历史" },
  usage: "<id> [path]",
  flags: { limit: limitFlag(), store: STORE_FLAG },
  examples: ["skillz store history my-skill", "skillz store history my-skill SKILL.md --limit 5"],
  run: (context, [id = "", path], { limit, store: file }) =>
    withStore(context, file, (store) => {
      const { json, terminal } = context;
      const history = historyFor(store, id);
      const changes = history.changes(id, { path, limit });
      const versions = history.versions(id, { path });
      if (json) {
        terminal.json({
          id,
          versions: versions.slice(0, limit).map(versionRecord),
          changes: changes.map(changeRecord),
        });
        return true;
      }
      const replaced = new Map(versions.map((version) => [`${version.replacedBy} ${version.path}`, version]));
      const room = limit === undefined ? undefined : limit - changes.length;
      const imported = versions.filter(({ replacedBy }) => replacedBy === undefined).slice(0, room);
      const blocks = changes.map((change) => changeText(terminal, change, replaced));
      if (imported.length > 0) blocks.push(importedText(terminal, imported));
      if (blocks.length > 0) terminal.print(blocks.join("\n\n"));
      else terminal.note({ en: `"${id}" never had a file "${path}".`, zh: `“${id}”从未有过文件“${path}”。` });
      return true;
    }),
});

const KINDS: Readonly<Record<PathChange["kind"], Message>> = {
  added: { en: "added", zh: "新增" },
  modified: { en: "modified", zh: "修改" },
  deleted: { en: "deleted", zh: "删除" },
};

function changeText(terminal: Terminal, change: Change, replaced: ReadonlyMap<string, Version>): string {
  const { paint, say } = terminal;
  const details = (["name", "description"] as const)
    .filter((field) => change.action === "edit" && change[field] !== undefined)
    .map((field) => [say(KINDS.modified), `(${field})`]);
  const files = change.paths.map(({ path, kind }) => {
    const number = replaced.get(`${change.revision} ${path}`)?.versionId;
    const kept = number === undefined ? "" : paint.dim(say({ en: `was version ${number}`, zh: `原为版本 ${number}` }));
    return [say(KINDS[kind]), path, kept];
  });
  return `${changeHeading(terminal, change)}\n${columns([...details, ...files], "  ")}`.trimEnd();
}

function importedText({ paint, say }: Terminal, versions: readonly Version[]): string {
  const rows = versions.map(({ versionId, path, replacedAt }) => [
    say({ en: `version ${versionId}`, zh: `版本 ${versionId}` }),
    oneLine(path),
    paint.dim(timeOf(replacedAt)),
  ]);
  return `${paint.bold(say({ en: "From before skillz", zh: "迁移到 skillz 之前的版本" }))}\n${columns(rows, "  ")}`;
}
