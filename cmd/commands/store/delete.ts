import { quoteShell } from "../../../lib/core/escape.ts";
import { deleteFrom } from "../../../lib/tools/writes.ts";
import { defineCommand } from "../../cli/command.ts";
import { STORE_FLAG } from "../../cli/flags.ts";
import { confirm, MESSAGE_FLAG, withStore } from "../../store.ts";

export default defineCommand({
  listed: ["serve", 8],
  summary: { en: "Delete a stored skill or file, reversibly", zh: "删除存储库中的技能或文件（可恢复）" },
  usage: "<id> [path]",
  flags: { message: MESSAGE_FLAG, store: STORE_FLAG },
  examples: ["skillz store delete my-skill references/old.md", "skillz store delete my-skill"],
  run: (context, [id = "", path], { message, store: file }) =>
    withStore(context, file, (store) => {
      const outcome = deleteFrom(store, { id, path, message });
      const what = path === undefined ? id : `${id}/${path}`;
      const words = [id, "--to", `${outcome.revision - 1}`, ...(file === undefined ? [] : ["--store", file])];
      const undo = `skillz store revert ${words.map(quoteShell).join(" ")}`;
      const line = { en: `Deleted ${what}. To undo: ${undo}`, zh: `已删除 ${what}。如需撤销：${undo}` };
      return confirm(context, { id, path, ...outcome }, line);
    }),
});
