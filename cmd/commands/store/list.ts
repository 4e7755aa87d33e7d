import { plural } from "../../../lib/core/locale.ts";
import { columns, descriptionCell } from "../../../lib/report/columns.ts";
import { entryRecord } from "../../../lib/tools/records.ts";
import { defineCommand } from "../../cli/command.ts";
import { STORE_FLAG } from "../../cli/flags.ts";
import { timeOf, withStore } from "../../store.ts";

export default defineCommand({
  listed: ["serve", 2],
  summary: { en: "List the stored skills", zh: "列出存储库中的技能" },
  usage: "",
  flags: {
    deleted: {
      description: { en: "List the deleted ones, which can be brought back", zh: "列出已删除、可找回的技能" },
    },
    store: STORE_FLAG,
  },
  examples: ["skillz store list", "skillz store list --deleted", "skillz store list --store team.db --json"],
  run: (context, _args, flags) =>
    withStore(context, flags.store, (store) => {
      const { json, terminal } = context;
      const { paint, say } = terminal;
      if (flags.deleted) {
        const deleted = store.deleted();
        if (json) terminal.json({ deleted: deleted.map(({ id, deletedAt }) => ({ id, deleted_at: deletedAt })) });
        else if (deleted.length === 0) terminal.note({ en: "No skill was deleted.", zh: "没有已删除的技能。" });
        else
          terminal.print(columns(deleted.map(({ id, deletedAt }) => [paint.bold(id), paint.dim(timeOf(deletedAt))])));
        return true;
      }
      const entries = store.list();
      if (json)
        terminal.json({ skills: entries.map((entry) => ({ ...entryRecord(entry), revision: entry.revision })) });
      else if (entries.length === 0) {
        terminal.note({
          en: `There are no skills in ${store.path}. Add one with: skillz store save <target>`,
          zh: `${store.path} 中没有技能。可运行 skillz store save <target> 添加。`,
        });
      } else {
        const rows = entries.map(({ id, paths, updatedAt, description }) => [
          paint.bold(id),
          say({ en: plural(paths.length, "file"), zh: `${paths.length} 个文件` }),
          paint.dim(timeOf(updatedAt)),
          descriptionCell(description),
        ]);
        terminal.print(columns(rows));
      }
      return true;
    }),
});
