import { replacedFolder } from "../../../lib/core/platform.ts";
import { defineCommand } from "../../cli/command.ts";
import { STORE_FLAG } from "../../cli/flags.ts";
import { PLACEMENT_FLAGS } from "../../flags/install.ts";
import { MESSAGE_FLAG, withStore } from "../../flags/store.ts";

export default defineCommand({
  listed: ["serve", 2],
  summary: { en: "Merge a folder of skills and the store, both ways", zh: "双向合并技能文件夹与存储库" },
  usage: "<dir>",
  flags: {
    "dry-run": PLACEMENT_FLAGS["dry-run"],
    prefer: {
      value: "SIDE",
      choices: ["folder", "store"],
      description: { en: "Let this side win where the two conflict", zh: "出现冲突时以这一方为准" },
    },
    message: MESSAGE_FLAG,
    store: STORE_FLAG,
  },
  examples: ["skillz store sync skills", "skillz store sync skills/my-skill --prefer folder"],
  async run(context, [dir = ""], { "dry-run": dryRun, prefer, message, store: file }) {
    const { syncFolder } = await import("../../../lib/store/sync/sync.ts");
    const { lazyBundler: bundler } = await import("../../../lib/build/build.ts");
    const [folder, keepIn] = [context.resolvePath(dir), replacedFolder(context.env)];
    const options = { folder, dryRun, prefer, message, keepIn, bundler };
    return { ...(await withStore(context, file, (store) => syncFolder(store, options))), storeFile: file };
  },
  reporter: async () => (await import("../../../lib/report/store/sync.ts")).syncReporter,
});
