import { defineCommand } from "../../cli/command.ts";
import { STORE_FLAG } from "../../cli/flags.ts";
import { AT_FLAG, withStore } from "../../flags/store.ts";

export default defineCommand({
  listed: ["serve", 10],
  summary: { en: "Write a stored skill out as a folder", zh: "把存储库中的技能导出为文件夹" },
  usage: "<id> <dir>",
  flags: { at: AT_FLAG, store: STORE_FLAG },
  examples: [
    "skillz store export my-skill ./my-skill",
    "skillz store export my-skill .agents/skills",
    "skillz store export my-skill old/my-skill --at 2",
  ],
  async run(context, [id = "", dir = ""], { at, store: file }) {
    const { exportStored } = await import("../../../lib/store/export.ts");
    return withStore(context, file, (store) => exportStored(store, { id, at, destination: context.resolvePath(dir) }));
  },
  reporter: async () => (await import("../../../lib/report/store/export.ts")).exportReporter,
});
