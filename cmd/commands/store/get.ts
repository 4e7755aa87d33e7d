import { fileOrThrow, openOrThrow } from "../../../lib/shelf/shelf.ts";
import { ENTRY_FILE, entryNameIn } from "../../../lib/skill/manifest.ts";
import { skillRecord } from "../../../lib/tools/records.ts";
import { contentAt } from "../../../lib/tools/revert.ts";
import { defineCommand } from "../../cli/command.ts";
import { STORE_FLAG } from "../../cli/flags.ts";
import { AT_FLAG, withStore } from "../../store.ts";

export default defineCommand({
  listed: ["serve", 4],
  summary: { en: "Print a stored SKILL.md, or another file", zh: "输出存储库中技能的 SKILL.md 或其他文件" },
  usage: "<id> [path]",
  flags: { at: AT_FLAG, store: STORE_FLAG },
  examples: ["skillz store get my-skill", "skillz store get my-skill references/api.md --at 2"],
  run: (context, [id = "", path], { at, store: file }) =>
    withStore(context, file, (store) => {
      const { json, terminal } = context;
      const skill = at === undefined ? openOrThrow(store, id) : { ...contentAt(store, id, at), id, revision: at };
      if (json) {
        terminal.json(skillRecord(skill, path));
        return true;
      }
      const paths = [...skill.files.keys()];
      const shown = path ?? entryNameIn(paths) ?? ENTRY_FILE;
      terminal.raw(fileOrThrow(skill, shown).read());
      const others = paths.filter((other) => other !== shown);
      if (path === undefined && others.length > 0) {
        terminal.note({ en: `\nOther files: ${others.join(", ")}`, zh: `\n其他文件：${others.join("、")}` });
      }
      return true;
    }),
});
