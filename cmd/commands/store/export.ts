import { basename } from "node:path";
import { plural } from "../../../lib/core/locale.ts";
import { openOrThrow } from "../../../lib/shelf/shelf.ts";
import { contentAt } from "../../../lib/tools/revert.ts";
import { defineCommand } from "../../cli/command.ts";
import { STORE_FLAG } from "../../cli/flags.ts";
import { AT_FLAG, confirm, withStore } from "../../store.ts";

export default defineCommand({
  listed: ["serve", 9],
  summary: { en: "Write a stored skill out as a folder", zh: "把存储库中的技能导出为文件夹" },
  usage: "<id> <dir>",
  flags: { at: AT_FLAG, store: STORE_FLAG },
  examples: [
    "skillz store export my-skill ./my-skill",
    "skillz store export my-skill .agents/skills",
    "skillz store export my-skill old/my-skill --at 2",
  ],
  run: (context, [id = "", dir = ""], { at, store: file }) =>
    withStore(context, file, async (store) => {
      const { exportSkill } = await import("../../../lib/store/export.ts");
      const skill = at === undefined ? openOrThrow(store, id) : { ...contentAt(store, id, at), revision: at };
      const { path: folder, name, changed } = exportSkill(id, skill, context.resolvePath(dir));
      const [path, files] = [context.showPath(folder), [...skill.files.keys()]];
      const line = changed
        ? {
            en: `Exported ${id} to ${path}: ${plural(files.length, "file")}.`,
            zh: `已将 ${id} 导出到 ${path}，共 ${files.length} 个文件。`,
          }
        : { en: `${path} holds ${id} already.`, zh: `${path} 中已经是 ${id} 的内容。` };
      if (changed && basename(folder) !== name) {
        context.terminal.note({
          en: `${path} is the skill's own folder. Agents expect it to be called ${name}.`,
          zh: `${path} 就是该技能的文件夹。智能体要求它的名称为 ${name}。`,
        });
      }
      return confirm(context, { id, revision: skill.revision, path, files, changed }, line);
    }),
});
