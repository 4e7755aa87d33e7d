import { type Message, plural } from "../../core/locale.ts";
import type { BackupReport, DamagedPart } from "../../store/backup.ts";
import { line, type Reporter } from "../reporter.ts";

export const backupReporter: Reporter<BackupReport> = {
  json: (report, { showPath }) => ({ ...report, path: showPath(report.path) }),
  *text({ path, skills, changes, damaged }, { quiet, homePath }) {
    if (!quiet) {
      yield line.result({
        en: `Backed up ${plural(skills, "skill")} and ${plural(changes, "change")} to ${homePath(path)}.`,
        zh: `已将 ${skills} 个技能和 ${changes} 次变更备份到 ${homePath(path)}。`,
      });
    }
    if (damaged.length === 0) return;
    yield line.problem({
      en: "These are damaged in the store, and so in the copy. Keep your earlier backups.",
      zh: "以下内容在存储库中已损坏，副本中也是如此。请保留之前的备份。",
    });
    for (const part of damaged) yield line.problem(partName(part));
  },
  exitCode: ({ damaged }) => (damaged.length > 0 ? 1 : 0),
};

function partName({ id, path, versionId }: DamagedPart): Message {
  const name = path === undefined ? `  ${id}` : `  ${id}/${path}`;
  if (versionId === undefined) return { en: name, zh: name };
  return { en: `${name}, version ${versionId}`, zh: `${name}，版本 ${versionId}` };
}
