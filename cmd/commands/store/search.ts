import { defineCommand } from "../../cli/command.ts";
import { limitFlag, STORE_FLAG } from "../../cli/flags.ts";
import { withStore } from "../../flags/store.ts";

/** A request in a whole sentence matches most skills, and the best would scroll off the screen. */
const ROWS = 20;

export default defineCommand({
  listed: ["serve", 4],
  summary: { en: "Find stored skills for a task, best first", zh: "按相关度查找存储库中适合某项任务的技能" },
  usage: "<query…>",
  flags: { limit: limitFlag(ROWS), store: STORE_FLAG },
  examples: ["skillz store search pdf", 'skillz store search "halve this bread recipe" --limit 3'],
  async run(context, words, { limit, store: file }) {
    const { searchShelf } = await import("../../../lib/shelf/search.ts");
    const query = words.join(" ");
    const found = await withStore(context, file, (store) => searchShelf(store, query, limit));
    return { query, found, rows: limit ?? ROWS };
  },
  reporter: async () => (await import("../../../lib/report/store/search.ts")).storeSearchReporter,
});
