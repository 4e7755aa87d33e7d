import { defineCommand } from "../../cli/command.ts";
import { limitFlag, STORE_FLAG } from "../../cli/flags.ts";
import { withStore } from "../../flags/store.ts";

/** A whole store's changes would scroll the newest off the screen. */
const ROWS = 20;

export default defineCommand({
  listed: ["serve", 6],
  summary: { en: "Show who changed the store, a skill or a file", zh: "查看存储库、技能或文件的变更历史" },
  usage: "[id] [path]",
  flags: { limit: limitFlag(), store: STORE_FLAG },
  examples: [
    "skillz store history",
    "skillz store history my-skill",
    "skillz store history my-skill SKILL.md --limit 5",
  ],
  async run(context, [id, path], { limit, store: file }) {
    if (id === undefined) {
      const rows = limit ?? (context.json ? undefined : ROWS);
      const changes = await withStore(context, file, (store) => store.changes(rows && rows + 1));
      return { changes: changes.slice(0, rows), isCut: limit === undefined && changes.length > (rows ?? Infinity) };
    }
    const { readSkillHistory } = await import("../../../lib/shelf/history.ts");
    return withStore(context, file, (store) => readSkillHistory(store, { id, path, limit }));
  },
  reporter: async () => (await import("../../../lib/report/store/history.ts")).historyReporter,
});
