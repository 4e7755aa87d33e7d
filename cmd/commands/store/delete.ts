import { defineCommand } from "../../cli/command.ts";
import { STORE_FLAG } from "../../cli/flags.ts";
import { MESSAGE_FLAG, withStore } from "../../flags/store.ts";

export default defineCommand({
  listed: ["serve", 9],
  summary: { en: "Delete a stored skill or file, reversibly", zh: "删除存储库中的技能或文件（可恢复）" },
  usage: "<id> [path]",
  flags: { message: MESSAGE_FLAG, store: STORE_FLAG },
  examples: ["skillz store delete my-skill references/old.md", "skillz store delete my-skill"],
  async run(context, [id = "", path], { message, store: storeFile }) {
    const { deleteFromShelf } = await import("../../../lib/shelf/writes.ts");
    const deleted = await withStore(context, storeFile, (store) => deleteFromShelf(store, { id, path, message }));
    return { ...deleted, path, storeFile };
  },
  reporter: async () => (await import("../../../lib/report/store/writes.ts")).deleteReporter,
});
