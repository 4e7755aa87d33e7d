import { defineCommand } from "../../cli/command.ts";
import { limitFlag, STORE_FLAG } from "../../cli/flags.ts";
import { withStore } from "../../flags/store.ts";

export default defineCommand({
  listed: ["serve", 5],
  summary: { en: "Show the changes to a stored skill or file", zh: "查看存储库中技能或文件的变更历史" },
  usage: "<id> [path]",
  flags: { limit: limitFlag(), store: STORE_FLAG },
  examples: ["skillz store history my-skill", "skillz store history my-skill SKILL.md --limit 5"],
  async run(context, [id = "", path], { limit, store: file }) {
    const { readSkillHistory } = await import("../../../lib/shelf/history.ts");
    return withStore(context, file, (store) => readSkillHistory(store, { id, path, limit }));
  },
  reporter: async () => (await import("../../../lib/report/store/history.ts")).historyReporter,
});
