import { basename } from "node:path";
import { plural } from "../../core/locale.ts";
import type { ExportReport } from "../../store/export.ts";
import { line, type Reporter } from "../reporter.ts";

export const exportReporter: Reporter<ExportReport> = {
  json: ({ id, revision, path, files, changed }, { showPath }) => ({
    id,
    revision,
    path: showPath(path),
    files,
    changed,
  }),
  *text({ id, path: folder, files, changed }, { quiet, showPath }) {
    if (quiet) return;
    const path = showPath(folder);
    yield line.result(
      changed
        ? {
            en: `Exported ${id} to ${path}: ${plural(files.length, "file")}.`,
            zh: `已将 ${id} 导出到 ${path}，共 ${files.length} 个文件。`,
          }
        : { en: `${path} holds ${id} already.`, zh: `${path} 中已经是 ${id} 的内容。` },
    );
  },
  *notices({ path: folder, name, changed }, { showPath }) {
    if (!changed || basename(folder) === name) return;
    yield line.note({
      en: `${showPath(folder)} is the skill's own folder. Agents expect it to be called ${name}.`,
      zh: `${showPath(folder)} 就是该技能的文件夹。智能体要求它的名称为 ${name}。`,
    });
  },
};
