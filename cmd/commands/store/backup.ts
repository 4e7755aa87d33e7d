import { defineCommand } from "../../cli/command.ts";
import { STORE_FLAG } from "../../cli/flags.ts";
import { withStore } from "../../flags/store.ts";

export default defineCommand({
  listed: ["serve", 11],
  summary: { en: "Copy the store and check it, also while it is in use", zh: "复制并校验存储库（使用中也可进行）" },
  usage: "<file>",
  flags: { store: STORE_FLAG },
  examples: ["skillz store backup backups/monday.db"],
  async run(context, [file = ""], flags) {
    const { backUpStore } = await import("../../../lib/store/backup.ts");
    return withStore(context, flags.store, (store) => backUpStore(store.path, context.resolvePath(file)));
  },
  reporter: async () => (await import("../../../lib/report/store/backup.ts")).backupReporter,
});
